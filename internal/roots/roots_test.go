package roots

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfwarden/tfwarden/internal/config"
)

const backend = "terraform {\n backend \"s3\" {}\n}\n"

func calls(source string) string { return fmt.Sprintf("module \"m\" { source = %q }\n", source) }

func sampleTree() *Tree {
	files := fstest.MapFS{"linked/provider.tf": {Data: []byte("../shared/provider.tf"), Mode: fs.ModeSymlink},
		"lib/current": {Data: []byte("v1"), Mode: fs.ModeSymlink}}
	for name, text := range map[string]string{
		"app/main.tf": calls("../lib/outer"), "app/nested/main.tf": backend, "app/.terraform/modules/m/main.tf": backend,
		"both/main.tf": backend, "json/main.tofu.json": `{"module":{"m":{"source":"../both"}}}`, "shared/provider.tf": "",
		"linked/main.tf": calls("../lib/current/net"), "lib/v1/net/main.tf": "",
		"lib/outer/main.tf": calls("../inner"), "lib/inner/main.tf": calls("../outer"), "modules/unused/main.tf": "",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return NewTree(files, EitherTool)
}

func arranged(t *testing.T, text string) ([]Root, error) {
	t.Helper()
	c, err := config.Parse([]byte("roots: " + text))
	if err != nil {
		t.Fatal(err)
	}
	return Arrange(c.Roots)
}

func TestDiscover(t *testing.T) {
	dirs, err := sampleTree().Discovery().Search(&config.Config{}, nil)
	if got := strings.Join(dirs, " "); err != nil || got != "app app/nested both json linked" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAffected(t *testing.T) {
	all, err := arranged(t, `[{name: prod, path: app, var-file: [prod.tfvars, ../common.tfvars]}, {name: test, path: app, var-file: test.tfvars},
		{path: app/nested, watch: "templates/**"}, {path: both}, {path: json}, {path: linked}]`)
	if err != nil {
		t.Fatal(err)
	}
	const every = "prod test app/nested both json linked"
	for file, want := range map[string]string{
		"app/main.tf": "prod test", "app/files/x.sh": "prod test", "app/prod.tfvars": "prod", "common.tfvars": "prod",
		"app/nested/main.tf": "app/nested", "templates/a/b.tpl": "app/nested", "lib/inner/x.tf": "prod test", "both/main.tf": "both json",
		"lib/v1/net/main.tf": "linked", "lib/current": "linked", "lib": "prod test linked",
		"shared/provider.tf": "linked", "modules/unused/main.tf": "", "README.md": "", "application/main.tf": "",
		"app/.terraform-version": "prod test app/nested", ".tool-versions": every, "x/p.rego": every, "rules/data.yaml": every,
	} {
		got := sampleTree().Impact().Affected(all, all, Change{Paths: []string{file}, Policies: []string{"rules"}})
		if strings.Join(Names(got), " ") != want {
			t.Errorf("%s affects %v", file, Names(got))
		}
	}
	broken := NewTree(fstest.MapFS{
		"a/main.tf": {Data: []byte("module {")},
		"b/main.tf": {Data: []byte("module \"m\" { source = var.where }")},
	}, EitherTool)
	both, _ := arranged(t, "[{path: a}, {path: b}]")
	if got := broken.Impact().Affected(both, both, Change{Paths: []string{"x"}}); len(got) != 2 {
		t.Errorf("of the roots that cannot be read, only %v count", Names(got))
	}
}

func TestArrange(t *testing.T) {
	got, err := arranged(t,
		"[{path: c, depends-on: b}, {path: b, depends-on: a}, {path: a}, {path: a, workspace: w, var-file: x.tfvars.json}]")
	if err != nil ||
		fmt.Sprint(Names(got), got[3].Layer, got[3].Needs, got[0].Shared, got[3].Shared) != "[a a:w:x b c] 2 [a b] true false" {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		"[{path: a, depends-on: b}, {path: b, depends-on: a}]":                         "a → b → a",
		"[{path: network}, {path: b, depends-on: netwrok}]":                            "Did you mean `network`?",
		"[{path: a, workspace: x}, {path: a, workspace: z}, {path: b, depends-on: a}]": "Each environment is a root: `a:x`, `a:z`.",
		"[{path: a}, {path: b, name: a}]":                                              "two roots are named `a`",
		"[{path: a, watch: 'x['}]":                                                     "not a valid glob",
	} {
		if _, err := arranged(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestAMatrixHasAtMost256Jobs(t *testing.T) {
	if _, err := Matrix(make([]Root, 256)); err != nil {
		t.Error(err)
	}
	if _, err := Matrix(make([]Root, 257)); err == nil || !strings.Contains(err.Error(), "in one job") {
		t.Errorf("got %v", err)
	}
}
