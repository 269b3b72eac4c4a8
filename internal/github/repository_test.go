package github_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// checkout is a git repository that a fake serves.
type checkout struct {
	t   *testing.T
	dir string
}

func startWithGit(t *testing.T) (checkout, *fakegithub.Server, *github.Client) {
	t.Helper()
	repo := checkout{t: t, dir: t.TempDir()}
	repo.git("init", "--initial-branch=main")
	server := fakegithub.New(t, fakegithub.Options{Git: repo.dir})
	return repo, server, connect(t, server, fakegithub.Token)
}

func (c checkout) git(args ...string) string {
	c.t.Helper()
	settings := []string{"-C", c.dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (c checkout) commit(files map[string]string) string {
	c.t.Helper()
	for name, content := range files {
		path := filepath.Join(c.dir, name)
		testkit.NoError(c.t, os.MkdirAll(filepath.Dir(path), 0o755))
		testkit.NoError(c.t, os.WriteFile(path, []byte(content), 0o644))
	}
	c.git("add", ".")
	c.git("commit", "--allow-empty", "--message=change")
	return c.git("rev-parse", "HEAD")
}

func TestFile(t *testing.T) {
	repo, server, client := startWithGit(t)
	files := map[string]string{".tfwarden.yml": "guard:\n", "a b/c#d..50%?.yml": "odd", "empty": "", "full": strings.Repeat("x", 1<<20)}
	repo.commit(files)
	sha := repo.commit(map[string]string{"huge": strings.Repeat("x", 1<<20+1)})
	repo.git("branch", "release/v1#2")

	for name, want := range files {
		content, found, err := client.File(t.Context(), "release/v1#2", "./"+name)
		testkit.NoError(t, err)
		testkit.Equal(t, found && string(content) == want, true)
	}
	for _, ref := range []string{sha, "release/v1#2"} {
		_, found, err := client.File(t.Context(), ref, "absent.yml")
		testkit.NoError(t, err)
		testkit.Equal(t, found, false)
	}

	server.AddToken("blind", fakegithub.Grant{Login: fakegithub.Bot, NoContents: true})
	for _, test := range []struct{ token, ref, name, want string }{
		{fakegithub.Token, "gone", ".tfwarden.yml", "no such ref"},
		{"blind", "main", ".tfwarden.yml", "contents: read"},
		{fakegithub.Token, "", ".tfwarden.yml", "no ref"},
		{fakegithub.Token, "main", "huge", "1 MiB"},
		{fakegithub.Token, "main", "a b", "not a file"},
		{fakegithub.Token, "main", "../outside", "inside the repository"},
	} {
		_, _, err := connect(t, server, test.token).File(t.Context(), test.ref, test.name)
		testkit.WantError(t, err, test.want)
	}
}

func TestBranches(t *testing.T) {
	repo, _, client := startWithGit(t)
	repo.commit(nil)
	repo.git("tag", "release/v1")
	want := repo.commit(nil)
	_, err := client.BranchTip(t.Context(), "release/v1")
	testkit.Equal(t, github.NotFound(err), true)

	repo.git("branch", "release/v1")
	tip, err := client.BranchTip(t.Context(), "release/v1")
	testkit.NoError(t, err)
	testkit.Equal(t, tip, want)

	branch, err := client.DefaultBranch(t.Context())
	testkit.NoError(t, err)
	testkit.Equal(t, branch, "main")
}

func TestChangesFromGit(t *testing.T) {
	repo, server, client := startWithGit(t)
	base := repo.commit(map[string]string{"a/moved.tf": "moved", "gone.tf": "gone", "kept.tf": "one"})
	repo.git("switch", "--create", "topic/x")
	repo.git("rm", "gone.tf", "a/moved.tf")
	head := repo.commit(map[string]string{"b/moved.tf": "moved", "kept.tf": "two"})
	repo.git("switch", "main")
	repo.commit(map[string]string{"unrelated.tf": "new"})
	want := github.Changes{Files: []github.ChangedFile{
		{Path: "b/moved.tf", PreviousPath: "a/moved.tf"}, {Path: "gone.tf", Removed: true}, {Path: "kept.tf"},
	}}

	for _, test := range []struct {
		base, head string
		want       github.Comparison
	}{
		{base, "topic/x", github.Comparison{Changes: want, Status: "ahead", Commits: []string{head}, MergeBase: base}},
		{"main", head, github.Comparison{Changes: want, Status: "diverged", Commits: []string{head}, MergeBase: base}},
		{head, base, github.Comparison{Status: "behind", MergeBase: base}},
		{head, head, github.Comparison{Status: "identical", MergeBase: head}},
	} {
		got, err := client.Compare(t.Context(), test.base, test.head)
		testkit.NoError(t, err)
		testkit.Equal(t, got, test.want)
	}

	number := server.AddPullRequest(fakegithub.PullRequest{HeadSHA: "topic/x"})
	repo.git("merge", "--no-edit", "topic/x")
	server.Merge(number, "main", head)
	changes, err := client.PullRequestFiles(t.Context(), number)
	testkit.NoError(t, err)
	testkit.Equal(t, changes, want)
}

func TestCompareCaps(t *testing.T) {
	repo, _, client := startWithGit(t)
	base := repo.commit(nil)
	files := map[string]string{}
	for i := range 299 {
		files[fmt.Sprint(i)] = "x"
	}
	commits := []string{repo.commit(files)}
	got, err := client.Compare(t.Context(), base, "main")
	testkit.NoError(t, err)
	testkit.Equal(t, got.Incomplete, false)

	commits = append(commits, repo.commit(map[string]string{"y": "y", "z": "z"}))
	for range 100 {
		commits = append(commits, repo.git("commit-tree", "HEAD^{tree}", "-p", commits[len(commits)-1], "-m", "change"))
	}
	got, err = client.Compare(t.Context(), base, commits[len(commits)-1])
	testkit.NoError(t, err)
	testkit.Equal(t, got.Commits, commits)
	testkit.Equal(t, len(got.Files), 300)
	testkit.Equal(t, got.Incomplete, true)
}

func TestARepositoryWithAMultiSelectPropertyDecodes(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"default_branch":"trunk","custom_properties":{"team":"platform","compliance":["pci","soc2"],"tier":null}}`)
	}))
	t.Cleanup(server.Close)
	client, err := github.New(github.Config{Token: fakegithub.Token, APIURL: server.URL, Repository: "acme/infra"})
	testkit.NoError(t, err)

	branch, err := client.DefaultBranch(t.Context())
	testkit.NoError(t, err)
	testkit.Equal(t, branch, "trunk")
}
