//go:build e2e

package e2e

import (
	"bytes"
	"crypto/rand"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const runnerID = 1001

// reusedRunner is a workspace, a home and a temporary folder that belong to the runner's user.
type reusedRunner struct {
	*repo
	temp string
}

func newReusedRunner(t *testing.T, files map[string]string) *reusedRunner {
	t.Helper()
	r := &reusedRunner{newRepo(t, files), t.TempDir()}
	r.addProvider("local")
	// The provider's files are hard links to the project's, which must keep their owner.
	r.run(r.command("cp", "-r", ".tools/plugins", ".tools/copied"))
	must(t, os.RemoveAll(r.path(".tools/plugins")))
	must(t, os.Rename(r.path(".tools/copied"), r.path(".tools/plugins")))
	r.walk(func(path string, _ uint32) { must(t, os.Lchown(path, runnerID, runnerID)) })
	return r
}

func (r *reusedRunner) walk(visit func(path string, uid uint32)) {
	r.t.Helper()
	for _, dir := range []string{r.dir, r.home, r.temp} {
		must(r.t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			visit(path, ownerOf(r.t, path))
			return err
		}))
	}
}

func ownerOf(t *testing.T, path string) uint32 {
	t.Helper()
	var stat syscall.Stat_t
	must(t, syscall.Lstat(path, &stat))
	return stat.Uid
}

// wantRoots checks that root owns these files of the workspace, and nothing else.
func (r *reusedRunner) wantRoots(names ...string) {
	r.t.Helper()
	var found []string
	r.walk(func(path string, uid uint32) {
		if uid != runnerID {
			found = append(found, strings.TrimPrefix(path, r.dir+"/"))
		}
	})
	if !slices.Equal(found, names) {
		r.t.Errorf("root owns %q, want %q", found, names)
	}
}

// action prepares the binary to run as in its container: as root, and as process 1.
func (r *reusedRunner) action(inputs ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd := r.command(projectPath(r.t, "bin/tfwarden"))
	log := &bytes.Buffer{}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID}
	cmd.Stdout = log
	cmd.Stderr = log
	cmd.Env = append(cmd.Env, "GITHUB_ACTIONS=true", "GITHUB_EVENT_NAME=workflow_dispatch", "GITHUB_WORKSPACE="+r.dir, "RUNNER_TEMP="+r.temp,
		"GITHUB_SHA="+strings.Repeat("1", 40), "INPUT_TOOL-PATH="+projectPath(r.t, ".tools/bin/terraform"))
	for _, input := range inputs {
		cmd.Env = append(cmd.Env, "INPUT_"+input)
	}
	return cmd, log
}

func (r *reusedRunner) wantStatus(want int, inputs ...string) string {
	r.t.Helper()
	cmd, log := r.action(inputs...)
	err := cmd.Run()
	if cmd.ProcessState.ExitCode() != want {
		r.t.Fatalf("%v, want exit status %d:\n%s", err, want, log)
	}
	return log.String()
}

func TestContainerLeavesNothingOfRoots(t *testing.T) {
	r := newReusedRunner(t, map[string]string{"shared/main.tf": `resource "terraform_data" "shared" {}`})
	r.write(map[string]string{"main.tf": `module "m" { source = "git::file://` + r.dir + `//shared" }
resource "local_file" "f" {
  filename = "f"
  content  = "f"
}`, "roots/untouched": "before", "rewritten": "before"})
	must(t, os.Chown(r.path("main.tf"), runnerID, runnerID))
	outside := t.TempDir()
	must(t, os.WriteFile(filepath.Join(outside, "file"), nil, 0o600))

	log := r.wantStatus(0, "PLAN-JSON-OUT=out/plan.json", "PLAN-FILE=out/plan.sealed", "PLAN-KEY="+rand.Text()+rand.Text(), `PRE-RUN=
git status --short
mkdir -p "$HOME/.cache/made" "$RUNNER_TEMP/made"
touch roots/new twin && ln twin twin-too
echo after > rewritten
ln -s `+outside+` link-to-folder
ln -s `+outside+`/file link-to-file
ln `+outside+`/file hard-link`)
	wantText(t, "the log", log, "module.m.terraform_data.shared")
	for _, name := range []string{".terraform/modules/m", ".terraform.lock.hcl", "tfwarden-reports", "out/plan.json", "out/plan.sealed"} {
		ownerOf(t, r.path(name))
	}
	r.wantRoots("hard-link", "roots", "roots/untouched")
	if ownerOf(t, outside) != 0 || ownerOf(t, filepath.Join(outside, "file")) != 0 {
		t.Error("a link was followed")
	}

	// The next step finds the modules in the runner's hands, and fails.
	r.wantStatus(1, "VAR=undeclared=1", "PRE-RUN=git -C .terraform/modules/m status --short; touch again")
	ownerOf(t, r.path("again"))
	r.wantRoots("hard-link", "roots", "roots/untouched")
}

func TestContainerHandsOverWhenCancelled(t *testing.T) {
	r := newReusedRunner(t, map[string]string{"main.tf": `resource "terraform_data" "a" {}`})
	cmd, log := r.action("PRE-RUN=trap 'touch last' EXIT; touch ready; while :; do sleep 0.1; done")
	must(t, cmd.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(r.path("ready")); err == nil {
			break
		}
	}
	must(t, cmd.Process.Signal(os.Interrupt))
	err := cmd.Wait()
	if cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("%v, want exit status 1:\n%s", err, log)
	}
	wantText(t, "the log", log.String(), "The run was cancelled")
	ownerOf(t, r.path("last"))
	r.wantRoots()
}

func TestContainerReapsOrphansAndPassesOnTheStatus(t *testing.T) {
	r := newReusedRunner(t, map[string]string{"main.tf": `resource "terraform_data" "a" {}`})
	// A zombie still takes signals; a process that was reaped does not.
	r.wantStatus(2, "COMMAND=drift", "FAIL-ON-DRIFT=true", "ISSUE=false", `PRE-RUN=
orphan=$(sleep 0.2 >/dev/null & echo $!)
for _ in {1..200}; do
  kill -0 "$orphan" 2>/dev/null || exit 0
  sleep 0.1
done
exit 1`)
}
