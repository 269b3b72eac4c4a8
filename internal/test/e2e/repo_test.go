//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

// A repo is a user's git repository, on branch main at first. Its ignored folder .tools holds the action, for
// "uses: ./.tools/action", and whatever addTool and addProvider put there.
type repo struct {
	t    *testing.T
	dir  string
	home string
	// github serves this repository to every workflow.
	github *fakegithub.Server
	// id keeps the containers of two repositories apart: act names them after the workflow's file.
	id string
}

// newRepo makes a repository whose first commit holds files, keyed by path.
func newRepo(t *testing.T, files map[string]string) *repo {
	t.Helper()
	r := &repo{t: t, dir: t.TempDir(), home: t.TempDir(), id: rand.Text()[:8]}
	r.git("init", "--quiet", "--initial-branch=main")
	r.github = fakegithub.New(t, fakegithub.Options{Git: r.dir})
	r.git("remote", "add", "origin", r.github.URL+"/"+r.github.Repository+".git")
	r.write(map[string]string{
		".git/info/exclude":        "/.tools/\n.terraform*\n*.tfstate*\n",
		".tools/action/action.yml": releasedAction(t),
		".tools/plugins/.keep":     "",
		".tools/terraformrc":       fmt.Sprintf(cliConfig, r.path(".tools/plugins")),
	})
	r.write(files)
	r.commit("Start")
	return r
}

// act gives the workspace its host path inside the containers too, so one configuration serves both.
const cliConfig = `disable_checkpoint = true
provider_installation {
  filesystem_mirror {
    path = %q
  }
}
`

var imageLine = regexp.MustCompile(`(?m)^(\s+image:).*$`)

// releasedAction is the project's action.yml, naming the image under test in place of the Dockerfile.
func releasedAction(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(projectPath(t, "action.yml"))
	must(t, err)
	if n := len(imageLine.FindAll(text, -1)); n != 1 {
		t.Fatalf("action.yml has %d image lines, want 1", n)
	}
	return imageLine.ReplaceAllString(string(text), "${1} docker://"+image(t))
}

func (r *repo) path(name string) string {
	return filepath.Join(r.dir, name)
}

func (r *repo) write(files map[string]string) {
	r.t.Helper()
	for name, text := range files {
		must(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
		must(r.t, os.WriteFile(r.path(name), []byte(text), 0o644))
	}
}

func (r *repo) remove(name string) {
	r.t.Helper()
	must(r.t, os.Remove(r.path(name)))
}

// commit commits the whole working tree and returns the commit's ID.
func (r *repo) commit(message string) string {
	r.t.Helper()
	r.git("add", "--all")
	r.git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.head()
}

func (r *repo) head() string {
	r.t.Helper()
	return r.git("rev-parse", "HEAD")
}

func (r *repo) git(args ...string) string {
	r.t.Helper()
	return r.run(r.command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...))
}

// addTool puts terraform or tofu in the workspace, for "tool-path: .tools/bin/NAME".
func (r *repo) addTool(name string) {
	r.t.Helper()
	r.add(".tools/bin/" + name)
}

// addProvider puts a provider in the workspace's mirror. act copies the workspace on every run, so add only what the
// test needs.
func (r *repo) addProvider(name string) {
	r.t.Helper()
	r.add(".tools/plugins/registry.terraform.io/hashicorp/" + name)
}

// add gives the workspace the project's file or folder of that name, with links followed.
func (r *repo) add(name string) {
	r.t.Helper()
	source, err := filepath.EvalSymlinks(projectPath(r.t, name))
	must(r.t, err)
	must(r.t, filepath.WalkDir(source, func(from string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return linkOrCopy(from, r.path(name+strings.TrimPrefix(from, source)))
	}))
}

func linkOrCopy(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if os.Link(from, to) == nil {
		return nil
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o755)
}

// apply initialises and applies the root in dir, outside any container. It leaves no .terraform folder, so a
// workflow starts as it would from a fresh checkout.
func (r *repo) apply(tool, dir string) {
	r.t.Helper()
	dataDir := r.t.TempDir()
	for _, args := range [][]string{{"init", "-input=false"}, {"apply", "-input=false", "-auto-approve"}} {
		cmd := r.command(projectPath(r.t, ".tools/bin/"+tool), args...)
		cmd.Dir = r.path(dir)
		cmd.Env = append(cmd.Env, "TF_DATA_DIR="+dataDir)
		r.run(cmd)
	}
}

// command prepares a program to run in the repository. It sees none of the developer's settings or credentials.
func (r *repo) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.t.Context(), program, args...)
	cmd.Dir = r.dir
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.home, "GIT_CONFIG_NOSYSTEM=1"}, r.toolEnv()...)
	return cmd
}

// toolEnv keeps terraform, tofu and their providers off the network.
func (r *repo) toolEnv() []string {
	return []string{
		"TF_CLI_CONFIG_FILE=" + r.path(".tools/terraformrc"),
		"CHECKPOINT_DISABLE=1",
		"AWS_EC2_METADATA_DISABLED=true",
	}
}

// run returns the trimmed output of a command that must succeed.
func (r *repo) run(cmd *exec.Cmd) string {
	r.t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

// projectPath is the absolute path of a file in tfwarden's own tree, such as bin/tfwarden.
func projectPath(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", "..", name))
	must(t, err)
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
