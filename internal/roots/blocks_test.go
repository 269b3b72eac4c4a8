package roots

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func blocksTree() *Tree {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"app/main.tf": `resource "x_y" "a" {
  nested {
  }
}
data "x_y" "read" {}
module "m" { source = "../outer" }
module "far" { source = "acme/vpc/aws" }
module "swapped" { source = "../outer" }
module "sent" { source = "../outer" }
module "made" { source = "${local.modules}/inner" }
module "fetched" { source = var.url }
module "unknown" { source = var.url }
module "deep" { source = "../computing" }
`,
		"app/a_override.tf":      `resource "x_y" "a" {}`,
		"app/my.tls_override.tf": `resource "x_y" "a" {}`,
		"app/override.tf":        `module "swapped" { source = "../inner" }`,
		"app/sent_override.tf":   `module "sent" { source = "acme/vpc/aws" }`,
		"computing/main.tf.json": `{"module": {"m": {"source": "${var.modules}/inner"}}}`,
		"app/both.tf":            `resource "x_y" "both" {}`,
		"app/both.tofu":          `resource "x_y" "both" {}`,
		"app/made.tf.json":       "{\"resource\": {\"x_y\": {\n\"json\": {\n\"k\": 1\n}\n}}}",
		"outer/main.tf":          calls("../inner"),
		"inner/main.tf":          "\nresource \"x_y\" \"a\" {}",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return NewTree(files, EitherTool)
}

func spellBlocks(blocks []Block) string {
	var texts []string
	for _, b := range blocks {
		text := fmt.Sprintf("%s:%d-%d", b.File, b.Line, b.EndLine)
		if b.IsCall {
			text = "call " + text
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", ")
}

func spellTrail(trail Trail) string {
	var texts []string
	for _, definitions := range trail.Steps {
		texts = append(texts, spellBlocks(definitions[:1]))
	}
	for _, name := range trail.Missing {
		texts = append(texts, "no "+name)
	}
	return strings.Join(texts, ", ")
}

func TestTrail(t *testing.T) {
	tree := blocksTree()
	installed := ReadInstalled([]byte(`{"Modules": [{"Key": "made", "Source": "../inner"}, {"Key": "deep.m", "Source": "../inner"},
		{"Key": "fetched", "Source": "git::https://git.test/m"}, {"Key": "far", "Source": "../inner"}]}`))
	for instance, want := range map[string]string{
		"x_y.a":                             "app/main.tf:1-4",
		`x_y.a["module.m"]`:                 "app/main.tf:1-4",
		"x_y.json":                          "app/made.tf.json:2-4",
		"x_y.both":                          "app/both.tofu:1-1",
		"x_y.gone":                          "no x_y.gone",
		"data.x_y.read":                     "app/main.tf:5-5",
		`module.m["a.b"].module.m[0].x_y.a`: "call app/main.tf:6-6, call outer/main.tf:1-1, inner/main.tf:2-2",
		"module.m.x_y.gone":                 "call app/main.tf:6-6, no x_y.gone",
		"module.far.x_y.a":                  "call app/main.tf:7-7",
		"module.swapped.x_y.a":              "call app/main.tf:8-8, inner/main.tf:2-2",
		"module.sent.x_y.a":                 "call app/main.tf:9-9",
		"module.made.x_y.a":                 "call app/main.tf:10-10, inner/main.tf:2-2",
		"module.fetched.x_y.a":              "call app/main.tf:11-11",
		"module.unknown.x_y.a":              "call app/main.tf:12-12, no x_y.a",
		"module.deep[0].module.m.x_y.a":     "call app/main.tf:13-13, call computing/main.tf.json:1-1, inner/main.tf:2-2",
		"module.gone.x_y.a":                 "no module.gone, no x_y.a",
	} {
		if got := spellTrail(tree.Blocks().Trail("app", instance, installed)); got != want {
			t.Errorf("%s: got %q, want %q", instance, got, want)
		}
	}
}

func TestATrailHasTheOverrides(t *testing.T) {
	steps := blocksTree().Blocks().Trail("app", "x_y.a", nil).Steps
	if len(steps) != 1 || spellBlocks(steps[0]) != "app/main.tf:1-4, app/a_override.tf:1-1, app/my.tls_override.tf:1-1" {
		t.Errorf("got %v", steps)
	}
}

func TestBlockHolds(t *testing.T) {
	block := Block{File: "a.tf", Line: 2, EndLine: 4}
	for line, want := range []bool{false, false, true, true, true, false} {
		if block.Holds("a.tf", line) != want || block.Holds("b.tf", line) {
			t.Errorf("line %d: want %t in a.tf alone", line, want)
		}
	}
}
