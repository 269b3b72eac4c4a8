package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/git"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// checkout is a repository that a test may write to.
type checkout struct {
	git.Repo
	t *testing.T
}

// emptyDir is not yet a repository, and is out of reach of the machine's own settings.
func emptyDir(t *testing.T) checkout {
	dir := t.TempDir()
	environ := []string{
		"PATH=" + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir),
	}
	return checkout{Repo: git.Repo{Dir: dir, Environ: environ}, t: t}
}

func (c checkout) git(args ...string) string {
	c.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.test"}, args...)...)
	cmd.Dir = c.Dir
	cmd.Env = c.Environ
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit adds files that hold their own names. A line of its message looks like a header.
func (c checkout) commit(files ...string) string {
	for _, name := range files {
		testkit.Write(c.t, filepath.Join(c.Dir, name), name)
	}
	c.git("add", "--all")
	c.git("commit", "--message", "Change\n\nparent of nothing")
	return c.git("rev-parse", "HEAD")
}

func (c checkout) in(dir string) git.Repo {
	return git.Repo{Dir: filepath.Join(c.Dir, dir), Environ: c.Environ}
}

// shallowClone has only the tip of each branch.
func (c checkout) shallowClone() checkout {
	clone := emptyDir(c.t)
	clone.git("clone", "--depth=1", "--no-single-branch", "file://"+c.Dir, ".")
	return clone
}

// history has main and topic, which parted at fork. topic is checked out.
type history struct {
	checkout
	fork, main, topic string
}

func newHistory(t *testing.T) history {
	h := history{checkout: emptyDir(t)}
	h.git("init", "--initial-branch=main")
	h.fork = h.commit("README", "infra/old.tf", "infra/a b.tf")
	h.main = h.commit("infra/main-only.tf")
	h.git("switch", "--create", "topic", h.fork)
	h.git("mv", "infra/old.tf", "infra/new.tf")
	h.topic = h.commit("docs/é\n.md")
	return h
}

func TestCommitTakesTheFirstRevisionThatNamesOne(t *testing.T) {
	h := newHistory(t)
	h.git("tag", "--annotate", "--message=v1", "v1", h.fork)
	testkit.Equal(t, h.Commit(t.Context(), "", "missing", "main", "topic"), h.main)
	testkit.Equal(t, h.Commit(t.Context(), "v1"), h.fork)
	testkit.Equal(t, h.Commit(t.Context(), "--all", "HEAD^{tree}", strings.Repeat("1", 40)), "")
}

func TestParents(t *testing.T) {
	h := newHistory(t)
	h.git("merge", "--no-edit", "main")
	testkit.Equal(t, h.Parents(t.Context(), "HEAD"), []string{h.topic, h.main})
	testkit.Equal(t, h.Parents(t.Context(), h.fork), nil)
	testkit.Equal(t, h.Parents(t.Context(), "missing"), nil)

	clone := h.shallowClone()
	testkit.Equal(t, clone.Commit(t.Context(), h.topic), "")
	testkit.Equal(t, clone.Parents(t.Context(), "HEAD"), []string{h.topic, h.main})
}

func TestPrefix(t *testing.T) {
	h := newHistory(t)
	for dir, want := range map[string]string{".": "", "infra": "infra/"} {
		prefix, inRepository := h.in(dir).Prefix(t.Context())
		testkit.Equal(t, prefix, want)
		testkit.Equal(t, inRepository, true)
	}
	_, inRepository := emptyDir(t).Prefix(t.Context())
	testkit.Equal(t, inRepository, false)
}

func TestFileIsReadFromTheCommit(t *testing.T) {
	h := newHistory(t)
	testkit.Write(t, filepath.Join(h.Dir, "infra/a b.tf"), "edited")
	for name, want := range map[string]string{"old.tf": "infra/old.tf", "a b.tf": "infra/a b.tf", "../README": "README", "new.tf": ""} {
		content, found, err := h.in("infra").File(t.Context(), h.fork, name)
		testkit.NoError(t, err)
		testkit.Equal(t, string(content), want)
		testkit.Equal(t, found, want != "")
	}

	// A commit that is not here must not pass for one without the file.
	_, _, err := h.shallowClone().File(t.Context(), h.fork, "README")
	testkit.WantError(t, err, "git ls-tree")
}

func TestFileFollowsALink(t *testing.T) {
	h := newHistory(t)
	testkit.NoError(t, os.Symlink("../README", filepath.Join(h.Dir, "infra/link.tf")))
	content, _, err := h.File(t.Context(), h.commit(), "infra/link.tf")
	testkit.NoError(t, err)
	testkit.Equal(t, string(content), "README")
}

func TestListsCoverTheWholeRepositoryFromAnyFolder(t *testing.T) {
	h := newHistory(t)
	testkit.Write(t, filepath.Join(h.Dir, "README"), "not committed")
	testkit.Write(t, filepath.Join(h.Dir, "docs/untracked.tf"), "")
	testkit.Write(t, filepath.Join(h.Dir, ".git/info/exclude"), "ignored")
	testkit.Write(t, filepath.Join(h.Dir, "ignored"), "")
	repo := h.in("infra")
	testkit.Equal(t, repo.MergeBase(t.Context(), "main"), h.fork)

	changes, err := repo.Diff(t.Context(), h.fork)
	testkit.NoError(t, err)
	testkit.Equal(t, changes, []git.Change{
		{Path: "README"}, {Path: "docs/é\n.md", Added: true}, {Path: "infra/new.tf", Added: true}, {Path: "infra/old.tf"},
	})
	untracked, err := repo.Untracked(t.Context())
	testkit.NoError(t, err)
	testkit.Equal(t, untracked, []string{"docs/untracked.tf"})
	tree, err := repo.Tree(t.Context(), h.fork)
	testkit.NoError(t, err)
	testkit.Equal(t, len(tree), 3)
	testkit.Equal(t, tree["infra/a b.tf"], h.git("rev-parse", h.fork+":infra/a b.tf"))

	_, err = h.shallowClone().Diff(t.Context(), h.fork)
	testkit.WantError(t, err, "git diff")
}

func TestASparseCheckoutSaysWhatItLeavesOut(t *testing.T) {
	h := newHistory(t)
	h.git("sparse-checkout", "set", "docs")
	missing, err := h.in("docs").NotCheckedOut(t.Context())
	testkit.NoError(t, err)
	testkit.Equal(t, missing, []string{"infra/a b.tf", "infra/new.tf"})
}

func TestOriginIsTheRepositoryOnAServer(t *testing.T) {
	c := emptyDir(t)
	c.git("init", "--quiet")
	if got := c.Origin(t.Context()); got != "" {
		t.Errorf("without a remote: got %q", got)
	}
	for address, want := range map[string]string{
		"https://github.test/acme/app":                "acme/app",
		"https://user:token@github.test/acme/app.git": "acme/app",
		"ssh://git@github.test:2222/acme/app.git/":    "acme/app",
		"git@github.test:acme/app.js.git":             "acme/app.js",
		"file:///srv/acme/app":                        "",
		"../acme/app":                                 "",
	} {
		c.git("config", "remote.origin.url", address)
		if got := c.Origin(t.Context()); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}
