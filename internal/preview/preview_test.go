package preview

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func textOf(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	testkit.NoError(t, err)
	return string(content)
}

func TestAViewLeavesTheCheckoutAsItIs(t *testing.T) {
	const code = "data \"terraform_remote_state\" \"net\" {}\nlocals { id = data.terraform_remote_state.net.outputs.id }\n"
	shared := filepath.Join(t.TempDir(), "shared.tf")
	testkit.NoError(t, os.WriteFile(shared, []byte(code), 0o600))
	dir := t.TempDir()
	file := filepath.Join(dir, "main.tf")
	testkit.NoError(t, os.Symlink(shared, file))
	outputs := map[string]plan.Output{"id": {Partial: partial(`null`, `true`)}, "zone": {Value: []byte(`"a"`)}}

	folder := t.TempDir()
	view, err := Build(folder, Root{Dir: dir, Files: []string{file}}, []Feed{{Dir: dir, Name: "net", Outputs: outputs}})
	testkit.NoError(t, err)

	testkit.Equal(t, strings.Contains(textOf(t, view, "main.tf"), "local.tfwarden_preview_net.outputs.id"), true)
	testkit.Equal(t, strings.Contains(textOf(t, view, localsFile), `"id" = `+Unknown), true)
	testkit.Equal(t, strings.Contains(textOf(t, folder, "0.tfstate"), `"outputs":{"zone":{"value":"a","type":"string",`), true)
	testkit.Equal(t, textOf(t, shared), code)
	entries, err := os.ReadDir(dir)
	testkit.NoError(t, err)
	testkit.Equal(t, len(entries), 1)
}

func TestWhatADataSourceWritesStaysInTheView(t *testing.T) {
	for expression, written := range map[string]string{
		`"${path.module}/old.zip"`:             "old.zip",
		`"${path.module}/build/new.zip"`:       "build/new.zip",
		`"build/deeper/new.zip"`:               "build/deeper/new.zip",
		`"${path.root}/build/${var.name}.zip"`: "build/any.zip",
		`"../build/${md5(local.name)}.zip"`:    "../build/any.zip",
	} {
		t.Run(written, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "app")
			file := filepath.Join(dir, "main.tf")
			testkit.NoError(t, os.MkdirAll(filepath.Join(dir, "build"), 0o700))
			testkit.NoError(t, os.Mkdir(filepath.Join(dir, "../build"), 0o700))
			testkit.NoError(t, os.WriteFile(filepath.Join(dir, "old.zip"), []byte("old"), 0o600))
			testkit.NoError(t, os.WriteFile(file, []byte(`data "archive_file" "a" { output_path = `+expression+` }`), 0o600))

			view, err := Build(t.TempDir(), Root{Dir: dir, Files: []string{file}}, nil)
			testkit.NoError(t, err)
			testkit.Equal(t, textOf(t, view, "old.zip"), "old")
			testkit.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(view, written)), 0o700))
			testkit.NoError(t, os.WriteFile(filepath.Join(view, written), []byte("secret"), 0o600))

			inCheckout, _ := os.ReadFile(filepath.Join(dir, written))
			testkit.Equal(t, string(inCheckout) == "secret", false)
		})
	}
}
