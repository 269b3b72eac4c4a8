package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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
	equal(t, h.Commit(t.Context(), "", "missing", "main", "topic"), h.main)
	equal(t, h.Commit(t.Context(), "v1"), h.fork)
	equal(t, h.Commit(t.Context(), "--all", "HEAD^{tree}", strings.Repeat("1", 40)), "")
}

func TestParents(t *testing.T) {
	h := newHistory(t)
	h.git("merge", "--no-edit", "main")
	equal(t, h.Parents(t.Context(), "HEAD"), []string{h.topic, h.main})
	equal(t, h.Parents(t.Context(), h.fork), nil)
	equal(t, h.Parents(t.Context(), "missing"), nil)

	clone := h.shallowClone()
	equal(t, clone.Commit(t.Context(), h.topic), "")
	equal(t, clone.Parents(t.Context(), "HEAD"), []string{h.topic, h.main})
}

func TestPrefix(t *testing.T) {
	h := newHistory(t)
	for dir, want := range map[string]string{".": "", "infra": "infra/"} {
		prefix, inRepository := h.in(dir).Prefix(t.Context())
		equal(t, prefix, want)
		equal(t, inRepository, true)
	}
	_, inRepository := emptyDir(t).Prefix(t.Context())
	equal(t, inRepository, false)
}

func TestFileIsReadFromTheCommit(t *testing.T) {
	h := newHistory(t)
	testkit.Write(t, filepath.Join(h.Dir, "infra/a b.tf"), "edited")
	for name, want := range map[string]string{"old.tf": "infra/old.tf", "a b.tf": "infra/a b.tf", "../README": "README", "new.tf": ""} {
		content, found, err := h.in("infra").File(t.Context(), h.fork, name)
		noError(t, err)
		equal(t, string(content), want)
		equal(t, found, want != "")
	}

	// A commit that is not here must not pass for one without the file.
	_, _, err := h.shallowClone().File(t.Context(), h.fork, "README")
	wantError(t, err, "git ls-tree")
}

func TestHasLooksInOneFolderOfHEAD(t *testing.T) {
	h := newHistory(t)
	testkit.Write(t, filepath.Join(h.Dir, "docs/untracked.tf"), "")
	noError(t, os.RemoveAll(filepath.Join(h.Dir, "infra")))
	isCode := func(name string) bool { return name == "new.tf" || name == "untracked.tf" }
	for dir, want := range map[string]bool{"infra": true, "docs": false, ".": false, "missing": false} {
		if h.Has(t.Context(), dir, isCode) != want {
			t.Errorf("Has(%q) = %t", dir, !want)
		}
	}
	equal(t, emptyDir(t).Has(t.Context(), ".", isCode), false)
}

func TestChangedSinceTheFork(t *testing.T) {
	h := newHistory(t)
	testkit.Write(t, filepath.Join(h.Dir, "README"), "not committed")
	equal(t, h.MergeBase(t.Context(), "main"), h.fork)
	for dir, want := range map[string][]string{
		".":     {"README", "docs/é\n.md", "infra/new.tf", "infra/old.tf"},
		"infra": {"new.tf", "old.tf"},
	} {
		got, err := h.in(dir).Changed(t.Context(), h.main)
		noError(t, err)
		equal(t, got, want)
	}
}

func TestChangedInAShallowCloneListsMoreAndNeverLess(t *testing.T) {
	h := newHistory(t)
	clone := h.shallowClone()
	equal(t, clone.MergeBase(t.Context(), h.main), "")
	got, err := clone.in("infra").Changed(t.Context(), h.main)
	noError(t, err)
	equal(t, got, []string{"main-only.tf", "new.tf", "old.tf"})

	_, err = clone.Changed(t.Context(), h.fork)
	wantError(t, err, "git diff")
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want an error with %q", err, text)
	}
}
