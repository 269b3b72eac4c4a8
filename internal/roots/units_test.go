package roots

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/unit"
)

const (
	includeRoot = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n"
	rootHCL     = `locals {
  env = read_terragrunt_config(find_in_parent_folders("env.hcl"))
}
remote_state {
  backend = "s3"
  config  = { bucket = "state-${local.env.locals.name}", key = "${path_relative_to_include()}/tfstate" }
}
generate "provider" {
  contents = "provider \"aws\" { region = \"${local.env.locals.name}\" }"
}
inputs = merge(local.env.locals, { tags = { unit = path_relative_to_include() } })
`
)

func unitTree(texts map[string]string) *Tree {
	fsys := fstest.MapFS{}
	for name, text := range texts {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	tree := NewTree(fsys, EitherTool)
	tree.ReadUnits(unit.Place{Dir: "/repo", RepoRoot: "/repo", Getenv: func(string) string { return "" }})
	return tree
}

func sourced(source string) string { return "terraform { source = \"" + source + "\" }\n" }

func discovered(t testing.TB, tree *Tree) []Root {
	t.Helper()
	dirs, err := tree.Discovery().Search(&config.Config{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var all []Root
	for _, dir := range dirs {
		all = append(all, New(config.Root{Path: dir}))
	}
	return all
}

func TestUnitsAreDiscovered(t *testing.T) {
	const emptyBackend = "terraform {\n backend \"s3\" {}\n}"
	tree := unitTree(map[string]string{
		"old/terragrunt.hcl":                    sourced("${get_parent_terragrunt_dir()}/../code//app"),
		"old/app/terragrunt.hcl":                "include { path = find_in_parent_folders() }",
		"settings/terragrunt.hcl":               "inputs = {}",
		"common/db/terragrunt.hcl":              sourced("tfr:///o/db/aws"),
		"db/terragrunt.hcl":                     `include { path = "../common/db/terragrunt.hcl" }`,
		"inplace/terragrunt.hcl":                "",
		"inplace/main.tf":                       "",
		"broken/terragrunt.hcl":                 "inputs = {",
		"code/app/main.tf":                      backendOf("s3", `key = "in-the-code"`),
		"code/remote/main.tf":                   emptyBackend,
		"plain/main.tf":                         backendOf("s3", `key = "plain"`),
		"db/.terragrunt-cache/a/b/" + unit.File: sourced("x"),
	})
	if got := strings.Join(Names(discovered(t, tree)), " "); got != "broken db inplace old/app plain" {
		t.Errorf("got %s", got)
	}
}

func TestAffectedUnits(t *testing.T) {
	tree := unitTree(map[string]string{
		"root.hcl":                rootHCL,
		"prod/env.hcl":            `locals { name = "prod" }`,
		"dev/env.hcl":             `locals { name = "dev" }`,
		"prod/app/terragrunt.hcl": includeRoot + sourced("../../modules//app"),
		"prod/dns/terragrunt.hcl": includeRoot + sourced("tfr:///o/dns/aws") + `inputs = { zone = file("../../zones/prod") }`,
		"dev/app/terragrunt.hcl":  includeRoot + sourced("../../modules//app"),
		"modules/app/main.tf":     `module "name" { source = "../name" }`,
		"modules/name/main.tf":    `locals { a = file("../shared/a.json") }`,
		"dev/job/terragrunt.hcl":  sourced("../../modules//job") + `inputs = { top = get_repo_root(), code = "${get_repo_root()}/src", which = "b" }`,
		"modules/job/main.tf":     "variable \"which\" {}\nlocals { a = file(\"../shared/${var.which}.json\") }",
		"modules/other/main.tf":   "",
		"zones/prod":              "x",
	})
	all := discovered(t, tree)
	for file, want := range map[string]string{
		"root.hcl":                 "dev/app prod/app prod/dns",
		"prod/env.hcl":             "prod/app prod/dns",
		"prod/root.hcl":            "prod/app prod/dns",
		"prod/.terragrunt-version": "prod/app prod/dns",
		"dev/app/terragrunt.hcl":   "dev/app",
		"dev/app/notes.json":       "dev/app",
		"modules/name/main.tf":     "dev/app prod/app",
		"zones/prod":               "prod/dns",
		"modules/shared/a.json":    "dev/app dev/job prod/app",
		"modules/shared/b.json":    "dev/job",
		"src/main.py":              "dev/job",
		"zones/dev":                "",
		"modules/other/main.tf":    "",
	} {
		if got := strings.Join(Names(tree.Impact().Affected(all, all, Change{Paths: []string{file}})), " "); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func TestModulesThatAUnitCallsBesideItsSource(t *testing.T) {
	generating := func(source string) string {
		return "generate \"m\" {\n contents = <<E\nmodule \"m\" { source = \"" + source + "\" }\nE\n}"
	}
	tree := unitTree(map[string]string{
		"live/absolute/terragrunt.hcl": sourced("tfr:///o/a/aws") + generating("${get_repo_root()}/modules/name"),
		"live/relative/terragrunt.hcl": sourced("../../modules//app") + generating("../name"),
		"live/remote/terragrunt.hcl":   sourced("tfr:///o/a/aws") + generating("../name"),
		"live/own/terragrunt.hcl":      sourced("../../modules//app"),
		"live/own/more.tf":             "module \"a\" { source = \"../name\" }\nmodule \"b\" { source = \"./part\" }",
		"live/own/part/main.tf":        "",
		"modules/app/main.tf":          "",
		"modules/name/main.tf":         "",
	})
	all := discovered(t, tree)
	for file, want := range map[string]string{
		"modules/name/main.tf":  "live/absolute live/own live/relative",
		"live/own/part/main.tf": "live/own",
		"notes.md":              "",
	} {
		if got := strings.Join(Names(tree.Impact().Affected(all, all, Change{Paths: []string{file}})), " "); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func TestAUnitThatCannotBeEvaluatedIsAffected(t *testing.T) {
	tree := unitTree(map[string]string{"a/terragrunt.hcl": sourced("tfr:///o/a/aws") + `inputs = { a = file(run_cmd("which")) }`})
	all := discovered(t, tree)
	if len(tree.Impact().Affected(all, all, Change{Paths: []string{"docs/any.json"}})) != 1 {
		t.Error("it is not affected")
	}
}

func TestAUnitsBackend(t *testing.T) {
	const generated = "generate \"b\" {\n contents = <<E\nterraform {\n backend \"gcs\" {\n prefix = \"${get_path_from_repo_root()}%s\"\n }\n}\nE\n}"
	for code, want := range map[string]string{
		"": "s3 bucket=own key=",
		"remote_state {\n backend = \"s3\"\n config = { key = basename(get_terragrunt_dir()) }\n}": "s3 bucket=own key=a",
		fmt.Sprintf(generated, ""):                    "gcs prefix=live/a",
		fmt.Sprintf(generated, `${get_env("STAGE")}`): "gcs inexact",
	} {
		tree := unitTree(map[string]string{"live/a/terragrunt.hcl": sourced("../../m") + code, "m/main.tf": backendOf("s3", `bucket = "own"`)})
		backend := tree.Evaluator().Backend(New(config.Root{Path: "live/a"}), nil)
		got := backend.Type + " bucket=" + stringOf(backend.Settings["bucket"]) + " key=" + stringOf(backend.Settings["key"])
		switch {
		case backend.Inexact:
			got = backend.Type + " inexact"
		case backend.Type == "gcs":
			got = backend.Type + " prefix=" + stringOf(backend.Settings["prefix"])
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestUnitsAndPlainRootsReadEachOther(t *testing.T) {
	tree := unitTree(map[string]string{
		"root.hcl":                rootHCL,
		"prod/env.hcl":            `locals { name = "prod" }`,
		"prod/vpc/terragrunt.hcl": includeRoot + sourced("tfr:///o/vpc/aws"),
		"prod/db/terragrunt.hcl": includeRoot + sourced("tfr:///o/db/aws") +
			"dependency \"vpc\" { config_path = \"../vpc\" }\ninputs = { vpc = dependency.vpc.outputs.id }",
		"prod/dns/terragrunt.hcl": includeRoot + sourced("../../modules/dns") + "dependencies { paths = [\"../db\"] }\ninputs = { key = \"plain\" }",
		"modules/dns/main.tf":     "variable \"key\" {}\n" + readerOf("s3", `config = { key = var.key }`),
		"plain/main.tf":           backendOf("s3", `key = "plain"`) + readerOf("s3", `config = { key = "prod/vpc/tfstate" }`),
	})
	var got []string
	for _, root := range tree.Linker().Link(discovered(t, tree), nil) {
		got = append(got, fmt.Sprint(root.Name, root.Needs))
	}
	const want = "prod/vpc[] plain[prod/vpc] prod/db[prod/vpc] prod/dns[plain prod/db prod/vpc]"
	if strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func BenchmarkAffectedAmongAThousandUnits(b *testing.B) {
	dir := b.TempDir()
	write := func(name, text string) { testkit.Write(b, filepath.Join(dir, name), text) }
	write("root.hcl", rootHCL)
	for i := range 1000 {
		write(fmt.Sprintf("env%d/env.hcl", i/50), `locals { name = "x" }`)
		write(fmt.Sprintf("modules/m%d/main.tf", i%50), `variable "id" {}`)
		code := includeRoot + sourced(fmt.Sprint("../../modules//m", i%50))
		if i%50 > 0 {
			code += "dependency \"first\" {\n config_path = \"../u0\"\n mock_outputs = { id = 1 }\n}\ninputs = { id = dependency.first.outputs.id }"
		}
		write(fmt.Sprintf("env%d/u%d/terragrunt.hcl", i/50, i%50), code)
	}
	for b.Loop() {
		tree := NewTree(os.DirFS(dir), EitherTool)
		tree.ReadUnits(unit.Place{Dir: dir, RepoRoot: dir})
		all := tree.Linker().Link(discovered(b, tree), nil)
		if affected := tree.Impact().Affected(all, all, Change{Paths: []string{"modules/m1/main.tf"}}); len(affected) != 20 {
			b.Fatalf("%d are affected", len(affected))
		}
	}
}
