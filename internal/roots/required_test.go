package roots

import (
	"strings"
	"testing"
)

func TestEachToolHasItsOwnRequiredVersions(t *testing.T) {
	requires := func(constraint string) string { return `terraform { required_version = "` + constraint + `" }` }
	for name, c := range map[string]struct {
		files           map[string]string
		terraform, tofu string
	}{
		"two files":              {map[string]string{"a.tf": requires("1"), "b.tf": requires("2")}, "1 2", "1 2"},
		"a twin":                 {map[string]string{"a.tf": requires("1"), "a.tofu": requires("2")}, "1", "2"},
		"a twin that has none":   {map[string]string{"a.tf": requires("1"), "a.tofu": "\n"}, "1", ""},
		"OpenTofu's, beside":     {map[string]string{"a.tf": requires("1"), "b.tofu": requires("2")}, "1", "1 2"},
		"JSON is no twin of HCL": {map[string]string{"a.tf": requires("1"), "a.tofu.json": "{}"}, "1", "1"},
		"an override":            {map[string]string{"override.tf": requires("1"), "versions.tf": requires("2")}, "1", "1"},
	} {
		module := treeOf(c.files).Module(".")
		terraform := strings.Join(module.RequiredVersions(false), " ")
		tofu := strings.Join(module.RequiredVersions(true), " ")
		if terraform != c.terraform || tofu != c.tofu {
			t.Errorf("%s: got %q and %q", name, terraform, tofu)
		}
	}
}
