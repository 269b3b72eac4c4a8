package flows

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/cli"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const archiveProvider = `terraform {
  required_providers {
    archive = { source = "registry.terraform.io/hashicorp/archive" }
  }
}`

// uploadedZip zips the code while planning, and copies that zip while applying.
func uploadedZip(name, code, path, copied string) string {
	archive := fmt.Sprintf(`data "archive_file" %q {
  type        = "zip"
  output_path = %q
  source {
    filename = "code"
    content  = %q
  }
}
`, name, path, code)
	return archive + provisioned(name, "cp ${data.archive_file."+name+".output_path} "+copied)
}

func codeIn(t testing.TB, path string) string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	testkit.NoError(t, err)
	defer archive.Close()
	code, err := fs.ReadFile(archive, "code")
	testkit.NoError(t, err)
	return string(code)
}

func TestASealedPlanCarriesAZipFromAnywhereInTheWorkspace(t *testing.T) {
	withBothTools(t, func(w *world) {
		cloud := w.TempDir()
		places := map[string]string{
			"own": "builds/a.zip", "hidden": ".terraform/lambda-builds/a.zip", "ignored": "../dist/a.zip",
			"changed": "../committed.zip", "linked": "shared/a.zip",
		}
		blocks := []string{archiveProvider}
		for name, path := range inOrder(places) {
			blocks = append(blocks, uploadedZip(name, name, path, filepath.Join(cloud, name)))
		}
		w.commit(files{"infra/main.tf": w.root("main", blocks...), ".gitignore": "dist\n", "committed.zip": "old", "common/keep": "x"})
		testkit.NoError(w, os.Symlink("../common", filepath.Join(w.origin, "infra/shared")))
		w.commit(nil)
		e := w.on("workflow_dispatch")
		w.apply(e, w.seal(e, with{"working-directory": "infra"})).passes("to-add=5")
		for name := range places {
			testkit.Equal(w, codeIn(w, filepath.Join(cloud, name)), name)
		}
	})
}

func TestRootsThatWriteOnePathEachSealTheirOwn(t *testing.T) {
	w := withOneTool(t)
	cloud := t.TempDir()
	names := []string{"a", "b", "c"}
	for _, name := range names {
		w.commit(files{name + "/main.tf": w.root(name, archiveProvider, uploadedZip("fn", name, "../build/fn.zip", filepath.Join(cloud, name)))})
	}
	e := w.on("workflow_dispatch")
	w.apply(e, w.seal(e, with{"roots": "all", "concurrency": "3"})).passes("to-add=3")
	for _, name := range names {
		testkit.Equal(t, codeIn(t, filepath.Join(cloud, name)), name)
	}
}

func TestAZipOutsideTheWorkspaceFailsThePlanThatIsToBeSealed(t *testing.T) {
	w := withOneTool(t)
	outside := filepath.Join(t.TempDir(), "fn.zip")
	w.commit(w.main(archiveProvider, uploadedZip("fn", "code", outside, "copied.zip")))
	e := w.on("workflow_dispatch")
	inputs := with{"plan-key": planKey, "plan-file": "plan.sealed"}
	s := w.run(e, inputs).fails("plan").says("cannot be sealed", outside, "outside the workspace")
	w.refuses(e, plus(inputs, "plan-file", filepath.Join(s.workspace, "plan.sealed")), "denied")

	w.run(e, nil).passes()
	w.byHand(".", "apply", "-auto-approve")
	w.run(e, inputs).passes("exitcode=0") // nothing will read it
}

func TestTheCommandLineCarriesWhatIsWrittenInTheRepository(t *testing.T) {
	w := withOneTool(t)
	copied := filepath.Join(t.TempDir(), "copied.zip")
	sha := w.commit(files{"infra/main.tf": w.root("main", archiveProvider, uploadedZip("fn", "code", "../dist/fn.zip", copied))})
	sealed := filepath.Join(t.TempDir(), "plan.sealed")
	runIn := func(checkout, command string) string {
		var out bytes.Buffer
		status := cli.Run(context.Background(), cli.Process{
			Args:    []string{command, "--tool", w.tool, "--plan-key", planKey, "--plan-file", sealed},
			Environ: environ(w.env), Dir: filepath.Join(checkout, "infra"), Stdout: &out, Stderr: &out,
		})
		if status != 0 {
			t.Fatalf("exit status %d\n%s", status, &out)
		}
		return out.String()
	}
	runIn(w.checkout(sha), "plan")
	elsewhere := w.checkout(sha)
	w.write(elsewhere, files{"dist/fn.zip": "someone's own"})
	contains(t, runIn(elsewhere, "apply"), "put back `../dist/fn.zip`")
	testkit.Equal(t, codeIn(t, copied), "code")
	kept, _ := filepath.Glob(filepath.Join(w.env["TMPDIR"], "tfwarden-replaced-*", elsewhere, "dist/fn.zip"))
	testkit.Equal(t, len(kept), 1)
	testkit.Equal(t, testkit.Read(t, kept[0]), "someone's own")
}

func TestTheFilesOfStoredSealedPlansAreRestored(t *testing.T) {
	for sample, zips := range map[string][]string{
		"sealed-v1-files.age": {"a/builds/fn.zip"},
		"sealed-v2.age":       {"a/builds/fn.zip", "dist/fn.zip"},
	} {
		parts, err := bundle.Open(strings.NewReader(stored(t, sample)), planKey)
		testkit.NoError(t, err)
		workspace := t.TempDir()
		testkit.Write(t, filepath.Join(workspace, "a/main.tf"), "")
		dirs := bundle.Dirs{Workspace: workspace, Dir: filepath.Join(workspace, "a"), Modules: []string{"."}}
		testkit.NoError(t, dirs.Restore(parts[0].Made, nil))
		for _, name := range zips {
			testkit.Equal(t, codeIn(t, filepath.Join(workspace, name)), "code")
		}
	}
}
