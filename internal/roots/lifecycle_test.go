package roots

import (
	"fmt"
	"testing"
)

func TestIgnoreChanges(t *testing.T) {
	resource := func(name, entries string) string {
		return fmt.Sprintf("resource \"x_y\" %q {\n  lifecycle {\n    ignore_changes = %s\n  }\n}\n", name, entries)
	}
	tree := treeOf(map[string]string{
		"app/main.tf": resource("all", "all") +
			resource("paths", `[metadata, spec[0].template, tags["Owner"]]`) +
			resource("overridden", "all") +
			resource("wrong", "var.names") +
			"resource \"x_y\" \"plain\" {}\n" +
			"module \"near\" { source = \"../near\" }\n" +
			"module \"far\" { source = \"acme/vpc/aws\" }\n",
		"app/override.tf":  resource("overridden", "[tags]"),
		"app/more.tf.json": `{"resource": {"x_y": {"json": {"lifecycle": {"ignore_changes": ["spec[0]"]}}}}}`,
		"near/main.tf":     resource("inner", "all"),
	})
	for instance, want := range map[string]string{
		"x_y.all[2]":            "app/main.tf:1 [all]",
		"x_y.paths":             "app/main.tf:6 [metadata spec.template]",
		"x_y.overridden":        "app/override.tf:1 [tags]",
		"x_y.wrong":             "app/main.tf:16 []",
		"x_y.plain":             "app/main.tf:21 []",
		"x_y.json":              "app/more.tf.json:1 [spec]",
		"module.near.x_y.inner": "near/main.tf:1 [all]",
		"module.far.x_y.inner":  "app/main.tf:23 []",
		"x_y.removed":           ":0 []",
	} {
		block, entries := tree.Blocks().Trail("app", instance, nil).IgnoreChanges()
		if got := fmt.Sprintf("%s:%d %v", block.File, block.Line, entries); got != want {
			t.Errorf("%s: got %s, want %s", instance, got, want)
		}
	}
}
