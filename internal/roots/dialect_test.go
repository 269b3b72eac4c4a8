package roots

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestABackendIsReadFromTheFilesInForce(t *testing.T) {
	backend := func(key string) string { return "terraform {\n backend \"s3\" { key = " + key + " }\n}\n" }
	variable := func(text string) string { return fmt.Sprintf(`variable "v" { default = %q }`, text) }
	local := func(text string) string { return fmt.Sprintf(`locals { l = %q }`, text) }
	for name, c := range map[string]struct {
		files           map[string]string
		terraform, tofu string
	}{
		"twins":                {map[string]string{"a.tf": backend(`"1"`), "a.tofu": backend(`"2"`)}, "1", "2"},
		"a twin that has none": {map[string]string{"a.tf": backend(`"1"`), "a.tofu": "\n"}, "1", ""},
		"only OpenTofu's":      {map[string]string{"a.tofu": backend(`"2"`)}, "", "2"},
		"an override's twin":   {map[string]string{"z.tf": backend(`"1"`), "override.tf": backend(`"2"`), "override.tofu": "\n"}, "2", "1"},
		"a variable's twin":    {map[string]string{"a.tf": backend("var.v"), "v.tf": variable("1"), "v.tofu": variable("2")}, "1", "2"},
		"a variable overridden": {
			map[string]string{"a.tf": backend("var.v"), "override.tf": variable("2"), "v.tf": variable("1")}, "2", "2",
		},
		"an override that keeps the default": {
			map[string]string{"a.tf": backend("var.v"), "a_override.tf": `variable "v" { sensitive = true }`, "v.tf": variable("1")}, "1", "1",
		},
		"a local overridden": {
			map[string]string{"a.tf": backend("local.l"), "override.tf": local("2"), "z.tf": local("1")}, "2", "2",
		},
	} {
		fsys := fstest.MapFS{}
		for file, text := range c.files {
			fsys[file] = &fstest.MapFile{Data: []byte(text)}
		}
		for dialect, want := range map[Dialect]string{OnlyTerraform: c.terraform, EitherTool: c.tofu} {
			got := ""
			if key, isSet := NewTree(fsys, dialect).Evaluator().Backend(New(config.Root{Path: "."}), nil).Settings["key"]; isSet {
				got = key.AsString()
			}
			if got != want {
				t.Errorf("%s, in dialect %d: got %q, want %q", name, dialect, got, want)
			}
		}
	}
}

func TestAFileThatOpenTofuPassesOverKeepsItsSecrets(t *testing.T) {
	tree := treeOf(map[string]string{"a.tf": "variable \"v\" {\n default = \"hunter2\"\n sensitive = true\n}", "a.tofu": "\n"})
	testkit.Equal(t, len(tree.Module(".").Variables), 0)
	testkit.Equal(t, tree.Evaluator().Values(".", Given{}).Sensitive[0].Text, "hunter2")
}

func TestAValueGivenToAVariableOfSuchAFileIsSecretToo(t *testing.T) {
	tree := treeOf(map[string]string{"a.tf": `variable "v" { ephemeral = true }`, "a.tofu": `variable "v" {}`})
	values := tree.Evaluator().Values(".", Given{Sources: []Source{{Pair: "v=hunter2"}}})
	testkit.Equal(t, len(values.Sensitive), 1)
	testkit.Equal(t, len(values.Others), 0)
}
