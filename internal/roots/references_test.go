package roots

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestDataSources(t *testing.T) {
	const sources = `data "x_y" "a" {}
data "x_y" "b" { from = [data.x_y.a.json] }
data "x_y" "loop" { from = local.loop }
locals {
  a     = data.x_y.a[0].json
  again = "${local.a}!"
  loop  = data.x_y.loop.json
}
resource "x_y" "other" { v = data.x_y.a.json }
`
	for name, c := range map[string]struct{ file, text, want string }{
		"none":                  {"r.tf", `resource "x_y" "r" { v = [var.a, data.x_y, data.x_y[0], data.x_y.gone] }`, ""},
		"directly, twice":       {"r.tf", `resource "x_y" "r" { v = [data.x_y.a.json, data.x_y.a.id] }`, "data.x_y.a"},
		"through another":       {"r.tf", `resource "x_y" "r" { v = data.x_y.b[each.key].json }`, "data.x_y.a data.x_y.b"},
		"through locals":        {"r.tf", `resource "x_y" "r" { v = local.again }`, "data.x_y.a"},
		"in a cycle":            {"r.tf", `resource "x_y" "r" { v = local.loop }`, "data.x_y.loop"},
		"beside a block":        {"r.tf", "resource \"x_y\" \"r\" {\nv = local.a\nb {}\n}", "data.x_y.a"},
		"in a nested block":     {"r.tf", "resource \"x_y\" \"r\" {\nb {\nc { v = local.a }\n}\n}", "data.x_y.a"},
		"in JSON":               {"r.tf.json", `{"resource": {"x_y": {"r": {"b": [{"v": "${data.x_y.a.json}"}]}}}}`, "data.x_y.a"},
		"in depends_on":         {"r.tf", `resource "x_y" "r" { depends_on = [data.x_y.a] }`, ""},
		"not through resources": {"r.tf", `resource "x_y" "r" { v = x_y.other.v }`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			tree := NewTree(fstest.MapFS{"m/data.tf": {Data: []byte(sources)}, "m/" + c.file: {Data: []byte(c.text)}}, EitherTool)
			var names []string
			for _, block := range tree.Blocks().DataSources(tree.Blocks().Named("m", "x_y.r")[0]) {
				names = append(names, block.name)
			}
			slices.Sort(names)
			testkit.Equal(t, strings.Join(names, " "), c.want)
		})
	}
}
