package github_test

import (
	"net/http"
	"testing"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/httpx"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestEachCallNeedsItsPermission(t *testing.T) {
	repo, server, _ := startWithGit(t)
	repo.commit(map[string]string{"a": "a"})
	pull := server.AddPullRequest(fakegithub.PullRequest{HeadSHA: "main", Labels: []string{"known"}})
	comment := server.AddComment(pull, fakegithub.Bot, "hello")
	run := server.AddRun(fakegithub.Run{})
	ctx := t.Context()
	for _, c := range []struct {
		scope, level string
		call         func(*github.Client) error
	}{
		{"contents", "read", func(c *github.Client) error { return errorOf(c.Tree(ctx, "main")) }},
		{"contents", "read", func(c *github.Client) error { return errorOf(c.BranchTip(ctx, "main")) }},
		{"contents", "read", func(c *github.Client) error { return errorOf(c.CompareFiles(ctx, "main", "main")) }},
		{"actions", "read", func(c *github.Client) error { return errorOf(c.RunHistory(ctx, run, "main")) }},
		{"pull-requests", "read", func(c *github.Client) error { return errorOf(c.PullRequestFiles(ctx, pull)) }},
		{"pull-requests", "read", func(c *github.Client) error { return errorOf(c.PullRequestsOf(ctx, "a")) }},
		{"pull-requests", "read", func(c *github.Client) error { return errorOf(c.OwnComments(ctx, pull)) }},
		{"pull-requests", "write", func(c *github.Client) error { return errorOf(c.EditComment(ctx, comment, "new")) }},
		{"pull-requests", "write", func(c *github.Client) error { return c.AddLabel(ctx, pull, github.Label{Name: "known"}) }},
		{"issues", "read", func(c *github.Client) error { return errorOf(c.OwnIssues(ctx, true)) }},
		{"issues", "write", func(c *github.Client) error { return errorOf(c.CreateIssue(ctx, "a", "b", github.Label{})) }},
		{"issues", "write", func(c *github.Client) error { return c.AddLabel(ctx, pull, github.Label{Name: "unknown"}) }},
	} {
		permissions := fakegithub.Permissions{"contents": "write", "actions": "write", "pull-requests": "write", "issues": "write"}
		oneLess := map[string]string{"write": "read", "read": "none"}
		permissions[c.scope] = oneLess[c.level]
		server.AddToken("token", fakegithub.Grant{Login: fakegithub.Bot, Permissions: permissions})
		testkit.WantError(t, c.call(connect(t, server, "token")), "403")

		permissions[c.scope] = c.level
		server.AddToken("token", fakegithub.Grant{Login: fakegithub.Bot, Permissions: permissions})
		testkit.NoError(t, c.call(connect(t, server, "token")))
	}
}

type withoutVersion struct{ next http.RoundTripper }

func (w withoutVersion) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Del("X-GitHub-Api-Version")
	return w.next.RoundTrip(req)
}

func TestTheMergeCommitDependsOnTheAPIVersion(t *testing.T) {
	server, _ := start(t)
	server.Merge(1, "merge")
	for want, transport := range map[string]http.RoundTripper{"merge": server.Transport(), "": withoutVersion{server.Transport()}} {
		pull, err := connectWith(t, server, fakegithub.Token, httpx.Policy{Transport: transport}).PullRequest(t.Context(), 1)
		testkit.NoError(t, err)
		testkit.Equal(t, pull.MergeCommitSHA, want)
	}
}
