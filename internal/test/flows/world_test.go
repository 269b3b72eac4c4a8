package flows

import (
	"fmt"
	"iter"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/httpx"
	"github.com/tfwarden/tfwarden/internal/test/fakealerts"
	"github.com/tfwarden/tfwarden/internal/test/fakebackend"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

type (
	files = map[string]string // an empty content removes the file
	with  = map[string]string // the inputs of a step
)

// world is a repository on a fake GitHub, with a state backend.
type world struct {
	*testing.T
	origin  string
	github  *fakegithub.Server
	backend *fakebackend.Server
	alerts  *fakealerts.Server // nil until a story watches for drift
	tool    string
	env     map[string]string
	http    httpx.Policy
}

func newWorld(t *testing.T, tool string) *world {
	t.Helper()
	w := &world{T: t, origin: t.TempDir(), backend: fakebackend.New(t), tool: tool, http: httpx.Policy{Pace: testkit.NoWait}}
	w.github = fakegithub.New(t, fakegithub.Options{Git: w.origin})
	w.env = map[string]string{
		"PATH": filepath.Dir(testkit.Tool(t, tool)) + ":/usr/bin:/bin", "HOME": t.TempDir(), "TMPDIR": t.TempDir(),
		"TF_CLI_CONFIG_FILE": testkit.Path(".tools/terraformrc"), "CHECKPOINT_DISABLE": "1", "TF_HTTP_RETRY_MAX": "0",
		"HTTPS_PROXY":     "http://127.0.0.1:1", // a download from the makers' sites must fail, not happen
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.test", "GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.test",
	}
	w.git("init", "-q", "-b", "main")
	w.git("config", "uploadpack.allowAnySHA1InWant", "true")
	w.commit(files{"README.md": "infrastructure\n"})
	return w
}

// withBothTools runs a story once with each tool.
func withBothTools(t *testing.T, story func(w *world)) {
	t.Parallel()
	for _, tool := range []string{"terraform", "tofu"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			story(newWorld(t, tool))
		})
	}
}

// withOneTool is for a story in which the tool does not matter.
func withOneTool(t *testing.T) *world {
	t.Parallel()
	return newWorld(t, "tofu")
}

// inOrder goes through a table by its sorted keys, so that a story is the same in every run.
func inOrder[V any](table map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if !yield(key, table[key]) {
				return
			}
		}
	}
}

func environ(sets ...map[string]string) []string {
	var entries []string
	for _, m := range sets {
		for name, text := range m {
			entries = append(entries, name+"="+text)
		}
	}
	return entries
}

func (w *world) exec(dir, program string, args ...string) string {
	w.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = environ(w.env)
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (w *world) git(args ...string) string {
	w.Helper()
	return w.exec(w.origin, "git", args...)
}

func (w *world) write(dir string, changes files) {
	w.Helper()
	for name, content := range changes {
		if content != "" {
			testkit.Write(w, filepath.Join(dir, name), content)
		} else if err := os.Remove(filepath.Join(dir, name)); err != nil {
			w.Fatal(err)
		}
	}
}

// commit commits to the current branch, which between a test's steps is main.
func (w *world) commit(changes files) string {
	w.Helper()
	w.write(w.origin, changes)
	w.git("add", "-A")
	w.git("commit", "-q", "--allow-empty", "-m", "change")
	return w.git("rev-parse", "HEAD")
}

// checkout gives a fresh runner's workspace: one commit, and no history.
func (w *world) checkout(sha string) string {
	w.Helper()
	dir := w.TempDir()
	w.exec(dir, "git", "init", "-q")
	w.exec(dir, "git", "fetch", "-q", "--depth=1", "file://"+w.origin, sha)
	w.exec(dir, "git", "checkout", "-q", sha)
	return dir
}

// workspaceOf moves checkouts into the folders of a new workspace, as the checkout action's path does.
func (w *world) workspaceOf(checkouts map[string]string) string {
	w.Helper()
	workspace := filepath.Join(w.TempDir(), "workspace")
	if checkouts["."] == "" {
		w.write(workspace, files{"notes.txt": "not in git"})
	}
	for folder, checkout := range inOrder(checkouts) {
		target := filepath.Join(workspace, folder)
		testkit.NoError(w, os.MkdirAll(filepath.Dir(target), 0o755))
		testkit.NoError(w, os.Rename(checkout, target))
	}
	return workspace
}

// byHand runs the tool on main's root, as someone at their own machine would.
func (w *world) byHand(root string, args ...string) {
	w.Helper()
	dir := filepath.Join(w.checkout(w.git("rev-parse", "main")), root)
	w.exec(dir, testkit.Tool(w, w.tool), "init", "-input=false")
	w.exec(dir, testkit.Tool(w, w.tool), args...)
}

// root is a configuration with its state in the backend, under the name.
func (w *world) root(state string, blocks ...string) string {
	return w.backend.Block(state) + "\n" + strings.Join(blocks, "\n") + "\n"
}

// deploy commits a root at the top of the repository and applies it.
func (w *world) deploy(blocks ...string) {
	w.Helper()
	w.commit(w.main(blocks...))
	w.byHand(".", "apply", "-auto-approve")
}

func (w *world) main(blocks ...string) files { return files{"main.tf": w.root("main", blocks...)} }

func data(name, input string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n  input = %q\n}", name, input)
}

const localProvider = `terraform {
  required_providers {
    local   = { source = "registry.terraform.io/hashicorp/local" }
  }
}`

func localFile(name, path, content string) string {
	return fmt.Sprintf("resource \"local_file\" %q {\n  filename = %q\n  content  = %q\n}", name, path, content)
}

// pull is an open pull request.
type pull struct {
	*world
	number int
	branch string
}

func (w *world) open(changes files) *pull {
	w.Helper()
	p := &pull{world: w, branch: "change-" + fmt.Sprint(strings.Count(w.git("branch"), "\n"))}
	w.git("branch", p.branch)
	p.number = w.github.AddPullRequest(fakegithub.PullRequest{HeadSHA: p.branch})
	p.push(changes)
	return p
}

func (p *pull) push(changes files) {
	p.Helper()
	p.git("checkout", "-q", p.branch)
	p.github.SetHead(p.number, p.commit(changes))
	p.git("checkout", "-q", "main")
}

// event is a workflow run's trigger.
type event struct {
	name, sha, ref, payload string
	env                     map[string]string
}

// event is the pull_request event, whose commit is a test merge.
func (p *pull) event() event {
	p.Helper()
	p.git("checkout", "-q", "--detach", "main")
	p.git("merge", "-q", "--no-ff", "-m", "test merge", p.branch)
	merge := p.git("rev-parse", "HEAD")
	p.git("checkout", "-q", "main")
	return event{name: "pull_request", sha: merge, ref: fmt.Sprintf("refs/pull/%d/merge", p.number), payload: fmt.Sprintf(
		`{"number":%d,"pull_request":{"number":%[1]d,"head":{"sha":%q,"ref":%q},"base":{"ref":"main","sha":%q}},"repository":{"default_branch":"main"}}`,
		p.number, p.git("rev-parse", p.branch), p.branch, p.git("rev-parse", "main"))}
}

func (p *pull) plan(inputs with) *step {
	p.Helper()
	return p.run(p.event(), inputs)
}

// comment returns the only comment.
func (p *pull) comment() fakegithub.Comment {
	p.Helper()
	comments := p.github.Comments(p.number)
	if len(comments) != 1 {
		p.Fatalf("want one comment, got %d: %v", len(comments), comments)
	}
	return comments[0]
}

// on is an event on main that has no pull request and no base.
func (w *world) on(name string) event {
	return event{name: name, sha: w.git("rev-parse", "main"), ref: "refs/heads/main", payload: `{"repository":{"default_branch":"main"}}`}
}
