package roots

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func uses(expression string) string { return "output \"o\" {\n value = " + expression + "\n}\n" }

func block(header string, lines ...string) string {
	return header + " {\n" + strings.Join(lines, "\n") + "\n}\n"
}

func (reads FilesRead) include(file string) bool {
	return slices.ContainsFunc(reads, func(r readPath) bool { return r.includes(file) })
}

// The root is in envs/prod, and the module that it may call in lib/deep/m.
func TestWhichFilesARootReads(t *testing.T) {
	const callsModule = `source = "../../lib/deep/m"`
	for name, c := range map[string]struct{ root, module, reads, not string }{
		"from path.module":  {root: uses(`yamldecode(file("${path.module}/../../cfg/a.yaml"))`), reads: "cfg/a.yaml cfg", not: "cfg/b.yaml cfg/a.yaml.bak"},
		"a relative path":   {root: uses(`templatefile("../a.tpl", { x = filemd5("../b") })`), reads: "envs/a.tpl envs/b", not: "a.tpl"},
		"only if it exists": {root: uses(`core::fileexists("../a")`), reads: "envs/a"},
		"in a comment":      {root: `# file("../a")`, not: "envs/a"},
		"in a provider":     {root: block(`provider "p"`, block("auth", `key = file("../k")`)), reads: "envs/k"},
		"brackets in it":    {root: uses(`file("../[a]*.txt")`), reads: "envs/[a]*.txt", not: "envs/a1.txt"},
		"outside the tree":  {root: uses(`file("../../../a")`), reads: "../a", not: "a"},
		"absolute":          {root: uses(`[file("/etc/a"), file("~/a")]`), not: "etc/a envs/prod/etc/a envs/prod/~/a"},

		"in an import":    {root: block("import", `for_each = yamldecode(file("../ids.yaml"))`), reads: "envs/ids.yaml"},
		"in an action":    {root: block(`action "a" "b"`, block("config", `payload = file("../a")`)), reads: "envs/a"},
		"in a validation": {root: block(`variable "v"`, `default = "../b"`, block("validation", `condition = var.v == file("../a")`)), reads: "envs/a", not: "envs/b"},

		"flatten and values": {root: uses(`[for f in flatten([values({ x = "../a" }), "../b"]) : file(f)]`), reads: "envs/a envs/b", not: "envs/x"},
		"a splat":            {root: block("locals", `l = [{ f = "../a", g = "../b" }]`) + uses(`[for f in local.l[*].f : file(f)]`), reads: "envs/a", not: "envs/b"},
		"an unknown folder":  {root: uses(`file("${dirname("../${a.b}/c")}/d")`), reads: "envs/cfg/d", not: "envs/cfg/e"},

		"a part unknown": {
			root:  uses(`file("${path.module}/../cfg/${var.env}.yaml")`),
			reads: "envs/cfg/a.yaml envs/cfg/eu/a.yaml envs/cfg/eu/1/a.yaml", not: "envs/cfg/a.json envs/a.yaml envs/cfg2/a.yaml",
		},
		"many parts unknown": {root: uses(`file("../${a.a}-${a.b}-${a.c}-${a.d}-${a.e}-${a.f}")`), reads: "envs/1-2-3-4-5-6", not: "envs/1"},
		"the start unknown":  {root: uses(`file("${data.a.b.c}/a.yaml")`), not: "a.yaml cfg/a.yaml"},
		"the workspace":      {root: uses(`file("../${terraform.workspace}.json")`), reads: "envs/blue.json", not: "envs/green.json"},
		"a condition":        {root: uses(`file(var.x ? "../a" : "../b")`), reads: "envs/a envs/b", not: "envs/c"},
		"a default":          {root: block(`variable "f"`, `default = "../a"`) + uses(`file(var.f)`), reads: "envs/a", not: "envs/b"},
		"a var file":         {root: uses(`file(var.given)`), reads: "envs/given.json"},

		"a local with the folder": {
			root:  block("locals", `top = abspath("${path.root}/../..")`, `cfg = "${local.top}/cfg"`) + uses(`file("${local.cfg}/a")`),
			reads: "cfg/a", not: "cfg/b README.md",
		},
		"a member of a local":   {root: block("locals", `p = { a = "../a", b = "../b" }`) + uses(`file(local.p.a)`), reads: "envs/a", not: "envs/b"},
		"any member of a local": {root: block("locals", `p = { a = "../a", b = "../b" }`) + uses(`file(local.p[var.x])`), reads: "envs/a envs/b"},
		"locals in a circle":    {root: block("locals", `a = "../a/${local.b.c}"`, `b = local.a`) + uses(`file(local.a)`), not: "envs/b"},
		"format, join, dirname": {
			root:  uses(`[file(format("%s/../a-%02d", path.module, 1)), file(join("/", ["..", "b"])), file("${dirname(path.cwd)}/c")]`),
			reads: "envs/a-01 envs/b envs/c", not: "envs/d",
		},

		"fileset":            {root: uses(`fileset("../cfg", "*.{json,yml}")`), reads: "envs/cfg/a.json envs/cfg/a.yml", not: "envs/cfg/a.md envs/cfg/b/a.json"},
		"fileset, deep":      {root: uses(`fileset(path.module, "../cfg/**")`), reads: "envs/cfg/b/a.json", not: "envs/a.json"},
		"over a fileset":     {root: uses(`[for f in fileset("../cfg", "*-prod.json") : file("../cfg/${f}")]`), reads: "envs/cfg/a-prod.json", not: "envs/cfg/a-dev.json"},
		"over a list":        {root: uses(`{ for f in ["a", "b"] : f => file("../${f}") }`), reads: "envs/a envs/b", not: "envs/c"},
		"a loop called path": {root: uses(`[for path in fileset("${path.module}/../cfg", "*") : file("../src/${path}")]`), reads: "envs/cfg/a envs/src/a"},
		"for_each": {
			root:  block(`resource "a" "b"`, `for_each = { x = { f = "a", g = "b" } }`, `v = [file("../${each.value.f}"), file("../${each.key}")]`),
			reads: "envs/a envs/x", not: "envs/b",
		},
		"a dynamic block": {
			root:  block(`resource "a" "b"`, block(`dynamic "part"`, `for_each = ["../a"]`, block("content", `text = file(part.value)`))),
			reads: "envs/a",
		},

		"source_dir": {
			root:  block("locals", `src = "../../src"`) + block(`data "archive_file" "z"`, `source_dir = local.src`, `output_path = "../z.zip"`),
			reads: "src/main.py src/a/b.py", not: "src2/a envs/z.zip",
		},
		"any argument that is written as a path": {
			root:  block(`resource "a" "b"`, block("build", `x = ["${abspath(path.module)}/../a", "../b"]`), `name = "c"`),
			reads: "envs/a/1 envs/b", not: "envs/prod/c",
		},
		"any argument that turns out to be a path": {
			root: block("locals", `top = "${path.module}/../.."`, `list = ["../b"]`) +
				block(`resource "a" "b"`, `x = "${local.top}/a"`, `source_path = local.list`, `y = "./../c"`, `z = format("%s/../d", path.module)`),
			reads: "a/1 envs/b/1 envs/c envs/d", not: "b envs/e",
		},
		"any argument of a module that is given a path": {
			root: block(`module "m"`, callsModule, `dir = "../fn"`), module: block(`resource "a" "b"`, `code = var.dir`), reads: "envs/fn/a.py",
		},
		"a tag with a folder above": {
			root: block("locals", `top = "${path.module}/../.."`) + block(`resource "a" "b"`, `tags = { a = local.top, b = "${local.top}/${var.x}" }`),
			not:  "cfg/a envs/a",
		},
		"a downloaded module's argument": {root: block(`module "m"`, `source = "a/b/c"`, `source_path = [{ path = "../fn" }]`), reads: "envs/fn/a.py"},
		"what is written or run":         {root: block(`resource "local_file" "f"`, `filename = "../a"`, block(`provisioner "local-exec"`, `command = "../b"`)), not: "envs/a envs/b"},
		"a local that nothing reads":     {root: block("locals", `top = "${path.module}/../.."`), not: "cfg/a"},

		"a module's own path": {root: block(`module "m"`, callsModule), module: uses(`file("${path.module}/../a")`), reads: "lib/deep/a", not: "envs/a"},
		"a module's relative path is the root's": {
			root: block(`module "m"`, callsModule), module: uses(`[file("../a"), file("${path.root}/../b")]`),
			reads: "envs/a envs/b", not: "lib/deep/a lib/deep/b",
		},
		"passed to a module": {
			root:   block(`module "m"`, callsModule, `dir = "${path.module}/../.."`, `env = "prod"`) + block(`module "n"`, callsModule, `dir = "../.."`),
			module: block(`variable "env"`, `default = "dev"`) + uses(`file("${var.dir}/cfg/${var.env}.yaml")`),
			reads:  "cfg/prod.yaml cfg/dev.yaml", not: "cfg/test.yaml README.md",
		},
		"a module that is not called": {module: uses(`file("../a")`), not: "envs/a lib/deep/a"},
	} {
		tree := treeOf(map[string]string{"envs/prod/main.tf": c.root, "envs/prod/x.tfvars": `given = "../given.json"`, "lib/deep/m/main.tf": c.module})
		if tree.Module("envs/prod").Broken || tree.Module("lib/deep/m").Broken {
			t.Errorf("%s: does not parse", name)
		}
		reads := tree.Impact().FilesRead(New(config.Root{Path: "envs/prod", Workspace: "blue", VarFiles: []string{"x.tfvars"}}))
		for file := range strings.FieldsSeq(c.reads) {
			if !reads.include(file) {
				t.Errorf("%s: %s is not among %q", name, file, reads)
			}
		}
		for file := range strings.FieldsSeq(c.not) {
			if reads.include(file) {
				t.Errorf("%s: %s is among %q", name, file, reads)
			}
		}
	}
}

func TestPathsInJSONAreFollowed(t *testing.T) {
	reads := treeOf(map[string]string{"a/main.tf.json": `{
		"locals": {"dir": "${path.module}/../cfg", "text": "${file(\"${local.dir}/x\")}"},
		"data": {"archive_file": {"z": {"source_dir": "../src", "count": 1}}}}`}).Impact().FilesRead(New(config.Root{Path: "a"}))
	testkit.Equal(t, []bool{reads.include("cfg/x"), reads.include("src/y"), reads.include("cfg/y")}, []bool{true, true, false})
}

func TestAPathIsFollowedThroughALink(t *testing.T) {
	reads := NewTree(fstest.MapFS{
		"a/main.tf":   {Data: []byte(uses(`file("../cfg/current/x")`))},
		"cfg/current": {Data: []byte("v2"), Mode: fs.ModeSymlink},
		"cfg/v2/x":    {},
	}, EitherTool).Impact().FilesRead(New(config.Root{Path: "a"}))
	testkit.Equal(t, []bool{reads.include("cfg/v2/x"), reads.include("cfg/current"), reads.include("cfg/v1/x")}, []bool{true, true, false})
}

func TestTooManyPathsBecomeTheirFolder(t *testing.T) {
	locals := []string{`n0 = var.x ? "a" : "b"`}
	for i := range 60 {
		locals = append(locals, fmt.Sprintf(`n%d = "${local.n%d}${local.n%[2]d}"`, i+1, i))
	}
	reads := treeOf(map[string]string{"a/main.tf": block("locals", locals...) + uses(`file("../cfg/${local.n60}")`)}).Impact().FilesRead(New(config.Root{Path: "a"}))
	testkit.Equal(t, []bool{reads.include("cfg/abba"), reads.include("other/abba")}, []bool{true, false})
}

func TestARootThatIsTooIntricateMayReadAnything(t *testing.T) {
	locals := []string{`n0 = {}`}
	for i := range 60 {
		locals = append(locals, fmt.Sprintf(`n%d = var.x ? local.n%d.a : local.n%[2]d.b`, i+1, i))
	}
	reads := treeOf(map[string]string{"a/main.tf": block("locals", locals...) + uses(`file(local.n60)`)}).Impact().FilesRead(New(config.Root{Path: "a"}))
	testkit.Equal(t, reads.include("cfg/x"), true)
}

func TestWhyARootIsAffected(t *testing.T) {
	tree := treeOf(map[string]string{"a/main.tf": calls("../lib") + uses(`file("../cfg/x")`), "lib/main.tf": "", "broken/main.tf": "module {"})
	all := Of([]config.Root{{Name: "a", Path: "a", VarFiles: []string{"../a.tfvars"}, Watch: []string{"docs"}}, {Path: "broken"}, {Path: "none"}})
	for files, want := range map[string]string{
		"a/main.tf a/x lib/main.tf": "`a/main.tf` and 1 more",
		"a.tfvars":                  "`a.tfvars` (its settings)",
		"lib/main.tf p.rego":        "`lib/main.tf` (in a module that it calls)",
		"cfg/x":                     "`cfg/x` (read by it)",
		"docs/x":                    "`docs/x` (watched)",
		"p.rego":                    "`p.rego` (policy)",
		"cfg/y":                     "",
	} {
		testkit.Equal(t, tree.Impact().WhyAffected(all, all, Change{Paths: strings.Fields(files)}), withReason(want))
	}
}

func withReason(ofA string) map[string]string {
	why := map[string]string{"broken": "`broken` does not parse, or computes a module's source", "none": "`none` has no configuration"}
	if ofA != "" {
		why["a"] = ofA
	}
	return why
}

func FuzzReads(f *testing.F) {
	f.Add(block("locals", `a = [for k, v in fileset("..", "{a,b}/*") : file(format("%s/%d", join("/", [dirname(v), local.a[k]]), 1))]`))
	f.Add(block(`resource "a" "b"`, `for_each = { (a) = 1 }`, `source = lookup(each.value, "a", var.b.c)`))
	f.Fuzz(func(_ *testing.T, text string) {
		treeOf(map[string]string{"a/main.tf": text, "a/main.tf.json": text}).Impact().FilesRead(New(config.Root{Path: "a"})).include("b/c")
	})
}
