package roots

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func backendOf(kind, settings string) string {
	return fmt.Sprintf("terraform {\n backend %q {\n%s\n}\n}\n", kind, strings.ReplaceAll(settings, "; ", "\n"))
}

func readerOf(kind, arguments string) string {
	return fmt.Sprintf("data \"terraform_remote_state\" \"x\" {\n backend = %q\n%s\n}\n", kind, strings.ReplaceAll(arguments, "; ", "\n"))
}

func linkAll(t testing.TB, texts map[string]string, entries ...config.Root) []Root {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range texts {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	all, err := Arrange(entries)
	testkit.NoError(t, err)
	return NewTree(fsys, EitherTool).Linker().Link(all, nil)
}

func TestWhichStateIsRead(t *testing.T) {
	s3 := backendOf("s3", `bucket = "b"; key = "net/state"`)
	for name, c := range map[string]struct {
		net, app, workspace string
		isRead              bool
	}{
		"s3":                        {net: s3, app: readerOf("s3", `config = { bucket = "b", key = "net/state", region = "x" }`), isRead: true},
		"another key":               {net: s3, app: readerOf("s3", `config = { bucket = "b", key = "dns/state" }`)},
		"another bucket":            {net: s3, app: readerOf("s3", `config = { bucket = "c", key = "net/state" }`)},
		"another backend":           {net: s3, app: readerOf("azurerm", `config = { key = "net/state" }`)},
		"a bucket that a job gives": {net: backendOf("s3", `key = "k"`), app: readerOf("s3", `config = { bucket = var.b, key = "k" }`), isRead: true},
		"variables and locals": {net: s3, isRead: true, app: `variable "name" { default = "NET" }` + "\n" +
			"locals {\n key = format(\"%s/state\", local.name)\n name = lower(var.name)\n}\n" +
			readerOf("s3", `config = { bucket = "b-${data.aws_caller_identity.me.id}", key = local.key }`)},
		"a key that only the tool knows": {net: s3, app: readerOf("s3", `config = { key = aws_s3_object.o.key }`)},
		"locals in a circle":             {net: s3, app: "locals {\n a = [local.a, 1]\n}\n" + readerOf("s3", `config = { key = local.a }`)},
		"switched off":                   {net: s3, app: readerOf("s3", `count = 0; config = { key = "net/state" }`)},
		"the default workspace":          {net: s3, workspace: "prod", app: readerOf("s3", `config = { key = "net/state" }`)},
		"its own workspace": {
			net: s3, workspace: "prod", app: readerOf("s3", `workspace = terraform.workspace; config = { key = "net/state" }`), isRead: true,
		},
		"a workspace in the key": {net: s3, workspace: "prod", app: readerOf("s3", `config = { key = "env:/prod/net/state" }`), isRead: true},
		"gcs":                    {net: backendOf("gcs", `prefix = "net/"`), app: readerOf("gcs", `config = { prefix = "net" }`), isRead: true},
		"no backend":             {net: "#", app: readerOf("local", `config = { path = "${path.module}/../net/terraform.tfstate" }`), isRead: true},
		"its own local file":     {net: backendOf("local", `path = "s"`), app: readerOf("local", `config = { path = "s" }`)},
		"cloud": {
			net: "terraform {\n cloud {\n organization = \"o\"\n workspaces { name = \"net\" }\n}\n}\n",
			app: readerOf("remote", `config = { organization = "o", workspaces = { name = "net" } }`), isRead: true,
		},
		"an instance": {net: s3, app: readerOf("s3", `for_each = { a = "net", b = "dns" }; config = { key = "${each.value}/state" }`), isRead: true},
	} {
		t.Run(name, func(t *testing.T) {
			linked := linkAll(t, map[string]string{"net/main.tf": c.net, "app/main.tf": c.app},
				config.Root{Name: "app", Path: "app", Workspace: c.workspace}, config.Root{Name: "net", Path: "net", Workspace: c.workspace})
			testkit.Equal(t, linked[0].Name == "net" && len(linked[1].Reads) == 1 && linked[1].Layer == 1, c.isRead)
		})
	}
}

func TestAVarFileOverridesTheEnvironmentAndNotTheInput(t *testing.T) {
	tree := NewTree(fstest.MapFS{
		"main.tf":          {Data: []byte(`variable "key" {}` + "\n" + backendOf("s3", "key = var.key"))},
		"terraform.tfvars": {Data: []byte(`key = "file"`)},
	}, EitherTool)
	keyWith := func(vars []Var) string {
		return stringOf(tree.Evaluator().Backend(New(config.Root{Path: "."}), vars).Settings["key"])
	}
	testkit.Equal(t, keyWith(VarsOfEnvironment([]string{"key=environment"})), "file")
	testkit.Equal(t, keyWith(varsOf([]string{"key=input"})), "input")
}

func TestWhichOutputsAreUsed(t *testing.T) {
	for use, want := range map[string][]string{
		`data.terraform_remote_state.x.outputs.a.b`:             {"a"},
		`data.terraform_remote_state.x[0].outputs["b"]`:         {"b"},
		`lookup(data.terraform_remote_state.x.outputs, "a", 1)`: {"a", "b"},
		`data.terraform_remote_state.x.outputs[var.name]`:       {"a", "b"},
		`data.terraform_remote_state.xy.outputs.a`:              {},
	} {
		app := readerOf("http", `config = { address = "u" }`) + "locals {\n v = " + use + "\n}\n"
		linked := linkAll(t, map[string]string{"net/main.tf": backendOf("http", `address = "u"`), "app/main.tf": app},
			config.Root{Path: "app"}, config.Root{Path: "net"})
		testkit.Equal(t, linked[1].Reads[0].Uses([]string{"a", "b"}), want)
	}
}

func TestAnUncertainReadOrdersAndHasAnObstacle(t *testing.T) {
	reader := readerOf("s3", `config = { key = var.key }`) + `variable "key" {}`
	call := func(name, key string) string {
		return fmt.Sprintf("module %q {\n source = \"../lookup\"\n key = %q\n}\n", name, key)
	}
	for obstacle, app := range map[string]string{
		"does not say":     reader,
		"several roots":    call("a", "twin"),
		"other states too": call("a", "net") + call("b", "elsewhere"),
	} {
		texts := map[string]string{"app/main.tf": app, "lookup/main.tf": reader, "net/main.tf": backendOf("s3", `key = "net"`),
			"a/main.tf": backendOf("s3", `key = "twin"`), "b/main.tf": backendOf("s3", `key = "twin"`)}
		linked := linkAll(t, texts, config.Root{Path: "app", DependsOn: []string{"net"}}, config.Root{Path: "net"}, config.Root{Path: "a"}, config.Root{Path: "b"})
		if reads := linked[3].Reads; len(reads) == 0 || !strings.Contains(reads[0].Obstacle, obstacle) {
			t.Errorf("%s: got %+v", obstacle, reads)
		}
	}
}

func TestRootsThatReadEachOtherStillHaveAnOrder(t *testing.T) {
	texts := map[string]string{
		"a/main.tf": backendOf("http", `address = "a"`) + readerOf("http", `config = { address = "b" }`),
		"b/main.tf": backendOf("http", `address = "b"`) + readerOf("http", `config = { address = "a" }`),
	}
	testkit.Equal(t, Names(linkAll(t, texts, config.Root{Path: "a"}, config.Root{Path: "b"})), []string{"b", "a"})
	testkit.Equal(t, Names(linkAll(t, texts, config.Root{Path: "a"}, config.Root{Path: "b", DependsOn: []string{"a"}})), []string{"a", "b"})

	first := linkAll(t, texts, config.Root{Path: "a"}, config.Root{Path: "b"})[0]
	testkit.Equal(t, len(first.Reads), 0)
	testkit.Equal(t, first.CircularReads[0].From, "a")
}

func BenchmarkLinkAThousandRoots(b *testing.B) {
	texts := map[string]string{}
	var entries []config.Root
	for i := range 1000 {
		dir := fmt.Sprint("r", i)
		texts[dir+"/main.tf"] = backendOf("s3", fmt.Sprintf(`key = "%d"`, i)) + readerOf("s3", fmt.Sprintf(`config = { key = "%d" }`, i/10))
		entries = append(entries, config.Root{Path: dir})
	}
	for b.Loop() {
		linkAll(b, texts, entries...)
	}
}
