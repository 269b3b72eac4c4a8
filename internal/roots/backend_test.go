package roots

import (
	"testing"
	"testing/fstest"

	"github.com/tfwarden/tfwarden/internal/config"
)

func treeOf(files map[string]string) *Tree {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return NewTree(fsys, EitherTool)
}

func s3(key string) string { return "terraform {\n  backend \"s3\" {\n    key = " + key + "\n  }\n}\n" }

func TestWhereABackendsSettingComesFrom(t *testing.T) {
	const variable = "variable \"env\" { default = \"default\" }\n"
	type files = map[string]string
	for want, c := range map[string]struct {
		files files
		entry config.Root
		vars  []string
	}{
		"block":    {files: files{"a/main.tf": s3(`"block"`)}},
		"json":     {files: files{"a/main.tf.json": `{"terraform":{"backend":{"s3":{"key":"json"}}}}`}},
		"override": {files: files{"a/a_override.tf": s3(`"override"`), "a/main.tf": s3(`"block"`)}},
		"setting":  {files: files{"a/main.tf": s3(`"block"`)}, entry: config.Root{BackendConfig: []string{"key=setting"}}},
		"file": {
			files: files{"a/main.tf": s3(`"block"`), "env.hcl": `key = "file"`},
			entry: config.Root{BackendConfig: []string{"key=setting", "../env.hcl"}},
		},
		"default": {files: files{"a/main.tf": variable + s3("var.env")}},
		"auto":    {files: files{"a/main.tf": variable + s3("var.env"), "a/x.auto.tfvars": `env = "auto"`}},
		"var file": {
			files: files{"a/main.tf": variable + s3("var.env"), "a/x.auto.tfvars": `env = "auto"`, "a/prod.tfvars": `env = "var file"`},
			entry: config.Root{VarFiles: []string{"prod.tfvars"}},
		},
		"given/local": {
			files: files{"a/main.tf": variable + s3("local.key") + `locals { key = "${var.env}/local" }`},
			vars:  []string{"env=given"},
		},
	} {
		c.entry.Path = "a"
		backend := treeOf(c.files).Evaluator().Backend(New(c.entry), varsOf(c.vars))
		if got := stringOf(backend.Settings["key"]); backend.Type != "s3" || backend.Inexact || got != want {
			t.Errorf("%s: got %q in %+v", want, got, backend)
		}
	}
}

func TestASettingThatCannotBeEvaluatedCanStillBeCompared(t *testing.T) {
	keyWith := func(env string) string {
		tree := treeOf(map[string]string{"a/main.tf": "variable \"env\" {}\n" + s3("custom(var.env)")})
		backend := tree.Evaluator().Backend(New(config.Root{Path: "a"}), varsOf([]string{"env=" + env}))
		if !backend.Inexact {
			t.Errorf("it is called exact: %+v", backend)
		}
		return stringOf(backend.Settings["key"])
	}
	first := keyWith("prod")
	if first != keyWith("prod") || first == keyWith("test") {
		t.Errorf("the stand-in %q does not follow the variable", first)
	}
}

func TestATreeWithOtherVersionsOfSomeFiles(t *testing.T) {
	now := treeOf(map[string]string{"edited/main.tf": s3(`"new"`), "added/main.tf": s3(`"added"`)})
	before := now.With(map[string]Version{
		"edited/main.tf":  {Exists: true, Content: []byte(s3(`"old"`))},
		"deleted/main.tf": {Exists: true, Content: []byte(s3(`"deleted"`))},
		"added/main.tf":   {},
	})
	for dir, want := range map[string]string{"edited": "old", "deleted": "deleted", "added": ""} {
		if got := stringOf(before.Evaluator().Backend(New(config.Root{Path: dir}), nil).Settings["key"]); got != want {
			t.Errorf("%s: got %q", dir, got)
		}
	}
}
