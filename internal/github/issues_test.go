package github_test

import (
	"net/http"
	"testing"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
)

func TestIssueLifecycle(t *testing.T) {
	server, client := start(t)
	server.AddPullRequest(fakegithub.PullRequest{Author: fakegithub.Bot})
	server.AddIssue(fakegithub.Issue{Author: "stranger", Title: "Drift"})

	issue, err := client.CreateIssue(t.Context(), "Drift", "one", github.Label{Name: "drift", Color: "ff0000"})
	noError(t, err)
	noError(t, client.EditIssue(t.Context(), issue.Number, "More drift", "two"))
	server.Assign(issue.Number, "ana")
	open, err := client.OwnIssues(t.Context(), true)
	noError(t, err)
	issue.Title = "More drift"
	issue.Body = "two"
	issue.Assigned = true
	equal(t, open, []github.Issue{issue})

	noError(t, client.CloseIssue(t.Context(), issue.Number, "three"))
	closed, err := client.OwnIssues(t.Context(), false)
	noError(t, err)
	issue.Body = "three"
	issue.Open = false
	issue.ClosedAt = server.Now()
	equal(t, closed, []github.Issue{issue})
	equal(t, server.Issues()[1].StateReason, "completed")
	equal(t, server.Labels(issue.Number), []string{"drift"})
}

func TestOnlyClosedIssuesAreCapped(t *testing.T) {
	server, client := start(t)
	newest := map[bool]int{}
	for range 420 {
		newest[true] = server.AddIssue(fakegithub.Issue{})
		newest[false] = server.AddIssue(fakegithub.Issue{Closed: true})
	}
	for open, want := range map[bool]int{true: 420, false: 300} {
		issues, err := client.OwnIssues(t.Context(), open)
		noError(t, err)
		equal(t, len(issues), want)
		equal(t, issues[0].Number, newest[open])
	}
}

func TestCreatorIsCheckedAgain(t *testing.T) {
	server, client := start(t)
	server.Faults.Inject(faults.Rule{Path: "/issues", Reply: faults.Respond(http.StatusOK, `[{"number":5,"user":{"login":"stranger"}}]`)})
	issues, err := client.OwnIssues(t.Context(), true)
	noError(t, err)
	equal(t, issues, nil)
}

func TestGone(t *testing.T) {
	server, client := start(t)
	server.DisableIssues()
	_, err := client.CreateIssue(t.Context(), "Drift", "body", github.Label{})
	wantError(t, err, "issues are disabled in acme/infra")

	server.Faults.Inject(faults.Rule{Reply: faults.Respond(http.StatusGone, `{"message":"Unsupported API version"}`)})
	_, err = client.CreateIssue(t.Context(), "Drift", "body", github.Label{})
	equal(t, err.Error(), "open issue: GitHub answered 410: Unsupported API version")
}
