package unit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

type files = map[string]string

// read reads the unit live/app. The job's environment has ENV=prod.
func read(all files) *Unit {
	fsys := fstest.MapFS{}
	for name, content := range all {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	getenv := func(name string) string { return map[string]string{"ENV": "prod"}[name] }
	return NewReader(fsys, Place{Dir: "/repo", RepoRoot: "/repo", Getenv: getenv}).Read("live/app")
}

const (
	own         = "live/app/terragrunt.hcl"
	includeRoot = "include \"root\" {\n path = find_in_parent_folders(\"root.hcl\")\n expose = true\n}\n"
	vpc         = "dependency \"vpc\" { config_path = \"../vpc\" }\n"
)

func TestWhatAUnitReads(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		want  string // among its files and folders
	}{
		"an include":                   {files{own: includeRoot, "root.hcl": ""}, "root.hcl"},
		"where a nearer include was":   {files{own: includeRoot, "root.hcl": ""}, "live/root.hcl"},
		"a file of an include's":       {files{own: includeRoot, "root.hcl": `locals { a = file("${get_parent_terragrunt_dir()}/a.yaml") }`}, "a.yaml"},
		"a file above the unit":        {files{own: includeRoot, "root.hcl": `locals { e = read_terragrunt_config(find_in_parent_folders("env.hcl")) }`, "live/env.hcl": ""}, "live/env.hcl"},
		"a file that a read one reads": {files{own: `locals { e = read_terragrunt_config("../../x/e.hcl") }`, "x/e.hcl": `locals { a = file("${get_terragrunt_dir()}/a") }`}, "x/a"},
		"a path from YAML":             {files{own: `inputs = { a = file("../${yamldecode(file("../c.yaml")).name}.json") }`, "live/c.yaml": "name: big"}, "live/big.json"},
		"a path from a var file":       {files{own: `inputs = { a = file(jsondecode(read_tfvars_file("v.tfvars")).name) }`, "live/app/v.tfvars": `name = "../n"`}, "live/n"},
		"a path from beside an unknown value": {
			files{own: `inputs = { a = file(try(read_terragrunt_config("c.hcl"), {}).locals.name) }`, "live/app/c.hcl": "locals {\n name = \"../n\"\n x = uuid()\n}"}, "live/n",
		},
		"a path from a later local": {files{own: "locals {\n a = filemd5(local.z)\n z = \"${get_repo_root()}/z\"\n}"}, "z"},
		"a file that is missing":    {files{own: `locals { a = try(file("../gone"), "") }`}, "live/gone"},
		"an encrypted file":         {files{own: `locals { a = yamldecode(sops_decrypt_file("../s.yaml")) }`}, "live/s.yaml"},
		"a template's own file":     {files{own: `inputs = { a = templatefile("t", { d = get_repo_root() }) }`, "live/app/t": `${file("${d}/part")}`}, "part"},
		"a folder":                  {files{own: `inputs = { a = [for f in fileset("..", "policies/*.json") : f] }`}, "live/policies"},
		"a var file":                {files{own: "terraform {\n extra_arguments \"v\" { optional_var_files = [\"../v.tfvars\"] }\n}"}, "live/v.tfvars"},
		"a var file as an argument": {files{own: "terraform {\n extra_arguments \"v\" { arguments = [\"-var-file=${get_repo_root()}/v.tfvars\"] }\n}"}, "v.tfvars"},
		"a hook's script":           {files{own: "terraform {\n before_hook \"h\" { execute = [\"sh\", \"${get_repo_root()}/build\"] }\n}", "build": ""}, "build"},
		"the script of run_cmd":     {files{own: `locals { a = run_cmd("sh", "-c", "../id.sh --short") }`}, "live/id.sh"},
		"a file in generated code":  {files{own: `generate "p" { contents = file("../provider.tf.in") }`}, "live/provider.tf.in"},
		"a dependency that is gone": {files{own: vpc}, "live/vpc/terragrunt.hcl"},
	} {
		if u := read(c.files); !slices.Contains(slices.Concat(u.Files, u.Folders), c.want) {
			t.Errorf("%s: %s is not among %v and %v", name, c.want, u.Files, u.Folders)
		}
	}
}

func TestPathsThatArePartlyUnknown(t *testing.T) {
	const prefix = "locals { vars = \"${get_repo_root()}/vars/${get_env(\"ENV\")}\" }\n"
	inBlock := func(setting string) string {
		return "terraform {\n source = \"../../modules//app\"\n any \"a\" { " + setting + " }\n}"
	}
	for code, want := range map[string]string{
		inBlock(`arguments = ["-var-file=${local.vars}.tfvars"]`):                     "vars/prod.tfvars",
		inBlock(`arguments = ["-var-file", "${local.vars}.tfvars"]`):                  "vars/prod.tfvars",
		inBlock(`arguments = formatlist("-var-file=%s.tfvars", [local.vars])`):        "vars/prod.tfvars",
		inBlock(`arguments = ["-var-file=../shared.tfvars"]`):                         "modules/shared.tfvars",
		inBlock(`env_vars = { TF_CLI_ARGS_plan = "-var-file=${local.vars}.tfvars" }`): "vars/prod.tfvars",
		inBlock(`execute = ["sh", "${local.vars}.sh"]`):                               "vars",
		inBlock(`execute = ["sh", "-c", "'${get_repo_root()}/build.sh' ${uuid()}"]`):  "build.sh",
		`inputs = { a = { b = "${local.vars}/src" } }`:                                "vars",
	} {
		if u := read(files{own: prefix + code}); !slices.Contains(slices.Concat(u.Files, u.Folders), want) {
			t.Errorf("%s: %s is not among %v and %v", code, want, u.Files, u.Folders)
		}
	}
	u := read(files{own: inBlock(`arguments = ["-var-file", "a.tfvars", "-lock-timeout=${get_env("T")}"]`) + "\n" + `inputs = { a = "/etc/${uuid()}" }`})
	if u.Unresolved != "" || len(u.Folders) > 0 {
		t.Errorf("what is no path gives %q and %v", u.Unresolved, u.Folders)
	}
}

func TestSource(t *testing.T) {
	const common = `locals { base = "${get_repo_root()}/modules" }`
	for source, want := range map[string]string{
		`"../../modules//app"`:                         "modules/app",
		`"${include.root.locals.base}//app?ref=x"`:     "modules/app",
		`"${get_path_to_repo_root()}/modules/app"`:     "modules/app",
		`"${path_relative_from_include()}/m//app"`:     "m/app",
		`"../../m/${basename(get_terragrunt_dir())}"`:  "m/app",
		`"../../m/${get_env("ENV")}"`:                  "m/prod unresolved",
		`"../../m/${get_env("OTHER", "dev")}"`:         "m/dev unresolved",
		`run_cmd("which-module")`:                      " unresolved",
		`"git::ssh://git@x.test/m.git?ref=${uuid()}"`:  "",
		`"git@x.test:o/m.git//app"`:                    "",
		`"x.test/o/m//app"`:                            "",
		`"tfr:///terraform-aws-modules/vpc/aws?v=5.0"`: "",
	} {
		u := read(files{own: includeRoot + "terraform { source = " + source + " }", "root.hcl": common})
		got := u.Source
		if u.Unresolved != "" {
			got += " unresolved"
		}
		if got != want || !u.HasSource {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestUnresolved(t *testing.T) {
	for code, want := range map[string]bool{
		`inputs = {`:                      true,
		`include { path = run_cmd("x") }`: true,
		`inputs = { a = file("${get_aws_account_id()}.json") }`:              true,
		`inputs = { a = [for f in split(",", run_cmd("x")) : file(f)] }`:     true,
		`locals { a = read_terragrunt_config("${get_env("ENV")}.hcl", {}) }`: true,
		`dependency "a" { config_path = run_cmd("x") }`:                      true,
		`locals { a = read_terragrunt_config("terragrunt.hcl") }`:            true,
		`inputs = { a = get_env("ENV"), b = run_cmd("x"), c = uuid() }`:      false,
		`inputs = { a = file(pathexpand("~/.ssh/id.pub")) }`:                 false,
		`inputs = { a = [for f in ["x", "y"] : filemd5(f)] }`:                false,
	} {
		if got := read(files{own: code}).Unresolved; (got != "") != want {
			t.Errorf("%s: got %q", code, got)
		}
	}
}

func TestWhereOutputsGo(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"an input":          {files{own: vpc + `inputs = { a = dependency.vpc.outputs.id, b = get_env("B") }`}, "a:[{vpc id}]"},
		"through functions": {files{own: vpc + `inputs = { a = "x${base64encode(dependency.vpc.outputs["ids"][0])}" }`}, "a:[{vpc ids}]"},
		"through try":       {files{own: vpc + `inputs = { a = try(dependency.vpc.outputs.id, "") }`}, "a:[{vpc id}]"},
		"a later argument of try": {
			files{own: vpc + `inputs = { a = try({ x = dependency.vpc.outputs.new }, { x = dependency.vpc.outputs.old }) }`}, "a:[{vpc new} {vpc old}]",
		},
		"try within a function": {
			files{own: vpc + `inputs = { a = length(try([dependency.vpc.outputs.new], dependency.vpc.outputs.old)) }`}, "a:[{vpc new} {vpc old}]",
		},
		"a branch not taken":   {files{own: vpc + `inputs = { a = false ? dependency.vpc.outputs.id : null }`}, ""},
		"beside what's opaque": {files{own: vpc + `inputs = merge(jsondecode(run_cmd("x")), { a = dependency.vpc.outputs.id })`}, "a:[{vpc id}]"},
		"all of them":          {files{own: vpc + `inputs = merge(dependency.vpc.outputs, { a = 1 })`}, "others:[{vpc }]"},
		"an include's input":   {files{own: includeRoot + vpc, "root.hcl": `inputs = { a = dependency.vpc.outputs.id }`}, "a:[{vpc id}]"},
		"a computed label":     {files{own: includeRoot + `inputs = { a = dependency[lower("VPC")].outputs.id }`, "root.hcl": vpc}, "a:[{vpc }]"},
		"an overridden input":  {files{own: includeRoot + `inputs = { a = 1 }`, "root.hcl": vpc + `inputs = { a = dependency.vpc.outputs.id }`}, ""},
		"generated code":       {files{own: vpc + `generate "p" { contents = "host = ${dependency.vpc.outputs.host}" }`}, "uses:[{vpc host}]"},
		"a file that is read": {
			files{own: "locals { c = read_terragrunt_config(\"../c.hcl\") }\ninputs = { a = local.c.dependency.vpc.outputs.id }", "live/c.hcl": vpc},
			"a:[{live/c.hcl:vpc id}]",
		},
		"a file that is read in place": {
			files{own: `inputs = { a = read_terragrunt_config("../c.hcl").inputs.x }`, "live/c.hcl": vpc + `inputs = { x = dependency.vpc.outputs.id }`},
			"a:[{live/c.hcl:vpc id}]",
		},
	} {
		u := read(c.files).WithOutputNames(nil)
		uses := map[string][]Output{"others": u.OtherInputs, "uses": u.OtherUses}
		for input, v := range u.Inputs {
			uses[input] = OutputsIn(v)
		}
		var got []string
		for _, use := range slices.Sorted(maps.Keys(uses)) {
			if len(uses[use]) > 0 {
				got = append(got, fmt.Sprintf("%s:%v", use, uses[use]))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
		for _, output := range u.Reads() {
			if !strings.HasSuffix(u.Dependencies[output.Dependency].Dir, "vpc") {
				t.Errorf("%s: %v is not among %v", name, output, u.Dependencies)
			}
		}
	}
}

func TestOrder(t *testing.T) {
	u := read(files{
		own:        "include {\n path = \"../../root.hcl\"\n merge_strategy = \"deep\"\n}\ndependency \"vpc\" { mock_outputs = { b = 2 } }\ndependencies { paths = [\"../dns\"] }",
		"root.hcl": "dependency \"vpc\" {\n config_path = \"../vpc\"\n mock_outputs = { a = 1 }\n}\ndependency \"off\" {\n config_path = \"../off\"\n enabled = false\n}",
	})
	if got := fmt.Sprint(u.After, len(Members(u.Dependencies["vpc"].Mocks))); got != "[live/dns live/vpc] 2" {
		t.Errorf("got %s", got)
	}
}

func TestRemoteStatesDifferOnlyIfTheyMay(t *testing.T) {
	state := func(locals, key string) string {
		root := "locals {\n" + locals + "\n}\nremote_state {\n backend = \"s3\"\n config = { key = " + key + " }\n}"
		return read(files{own: includeRoot, "root.hcl": root}).RemoteState.Config["key"].AsString()
	}
	if got := state("", `"${path_relative_to_include()}/tfstate"`); got != "live/app/tfstate" {
		t.Errorf("the key is %q", got)
	}
	const key = `"${local.a.prefix}/${path_relative_to_include()}"`
	base := state(`a = { prefix = "x-${get_env("P")}", other = 1 }`, key)
	for locals, isSame := range map[string]bool{
		`a = { prefix = "x-${get_env("P")}", other = 2 }`: true,
		`a = { prefix = "x-${ get_env( "P" ) }" }`:        true,
		`a = { prefix = "y-${get_env("P")}", other = 1 }`: false,
		`a = { prefix = "x-${get_env("Q")}", other = 1 }`: false,
	} {
		if got := state(locals, key); (got == base) != isSame || !strings.HasPrefix(got, StandIn) {
			t.Errorf("%s: got %q beside %q", locals, got, base)
		}
	}
}
