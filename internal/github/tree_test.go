package github_test

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestTreeIsWholeOrAnError(t *testing.T) {
	repo, server, client := startWithGit(t)
	files := map[string]string{"top": "1", "a/one": "2", "a/b c/two": "3", "a/b c/é": "4", "d/three": "5", "d/e/f/four": "6"}
	first := repo.commit(files)
	repo.git("update-index", "--add", "--cacheinfo", "160000,"+first+",a/module")
	repo.git("commit", "--message=submodule")
	want := map[string]string{"a/module": first}
	for name := range files {
		want[name] = repo.git("rev-parse", "HEAD:"+name)
	}

	got, err := client.Tree(t.Context(), "main")
	testkit.NoError(t, err)
	testkit.Equal(t, got, want)
	testkit.Equal(t, len(server.Requests()), 1)

	server.TruncateTrees(3)
	got, err = client.Tree(t.Context(), "main")
	testkit.NoError(t, err)
	testkit.Equal(t, got, want)

	server.TruncateTrees(2)
	got, err = client.Tree(t.Context(), "main")
	testkit.WantError(t, err, "more than GitHub lists")
	testkit.Equal(t, got, nil)
}

func TestCompareFilesIsOneRequest(t *testing.T) {
	repo, server, client := startWithGit(t)
	base := repo.commit(map[string]string{"kept": "one"})
	repo.commit(map[string]string{"kept": "two"})
	repo.commit(map[string]string{"new": "new"})
	got, err := client.CompareFiles(t.Context(), base, "main")
	testkit.NoError(t, err)
	files := []github.ChangedFile{{Path: "kept"}, {Path: "new", Added: true}}
	testkit.Equal(t, got, github.Comparison{Changes: github.Changes{Files: files}, Status: "ahead", MergeBase: base})
	testkit.Equal(t, len(server.Requests()), 1)

	server.RefuseDiffs(true)
	_, err = client.CompareFiles(t.Context(), base, "main")
	testkit.WantError(t, err, "422")
}
