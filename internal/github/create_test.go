package github_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/httpx"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// startWithFault returns a fake whose first POST to path fails, and a client that gives up on a hang soon.
func startWithFault(t *testing.T, kind faults.Kind, path string) (*fakegithub.Server, *github.Client) {
	t.Helper()
	server, _ := start(t)
	server.Faults.Inject(faults.Rule{Kind: kind, Method: http.MethodPost, Path: path})
	return server, connectWith(t, server, fakegithub.Token, httpx.Policy{Timeout: time.Second, Pace: testkit.NoWait})
}

func TestNoFaultDoublesAComment(t *testing.T) {
	t.Parallel()
	for _, kind := range faults.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			server, client := startWithFault(t, kind, "/comments")
			server.AddComment(1, "stranger", "hello")
			comment, err := client.CreateComment(t.Context(), 1, "hello")
			testkit.NoError(t, err)
			testkit.Equal(t, server.Faults.Fired(), 1)
			testkit.Equal(t, len(server.Comments(1)), 2)
			testkit.Equal(t, comment.URL, server.Comments(1)[1].URL)
		})
	}
}

func TestNoFaultDoublesAnIssue(t *testing.T) {
	t.Parallel()
	for _, kind := range faults.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			server, client := startWithFault(t, kind, "/issues")
			issue, err := client.CreateIssue(t.Context(), "Drift", "body", github.Label{Name: "drift"})
			testkit.NoError(t, err)
			testkit.Equal(t, server.Faults.Fired(), 1)
			testkit.Equal(t, len(server.Issues()), 1)
			testkit.Equal(t, issue.URL, server.Issues()[0].URL)
		})
	}
}

func TestAnOldTwinIsNotTakenForTheNewComment(t *testing.T) {
	server, client := startWithFault(t, faults.ErrorBefore, "/comments")
	server.AddComment(1, fakegithub.Bot, "hello")
	server.Advance(time.Hour)
	_, err := client.OwnComments(t.Context(), 1)
	testkit.NoError(t, err)
	_, err = client.CreateComment(t.Context(), 1, "hello")
	testkit.NoError(t, err)
	testkit.Equal(t, len(server.Comments(1)), 2)
}

func TestNoSecondPostWhenTheFirstCannotBeChecked(t *testing.T) {
	server, client := startWithFault(t, faults.ErrorAfter, "/comments")
	server.Faults.Inject(faults.Rule{Kind: faults.ErrorBefore, Method: http.MethodGet, Always: true})
	_, err := client.CreateComment(t.Context(), 1, "hello")
	testkit.WantError(t, err, "may have arrived")
	testkit.Equal(t, len(server.Writes()), 1)
}

func TestCreateGivesUp(t *testing.T) {
	server, client := start(t)
	server.Faults.Inject(faults.Rule{Kind: faults.ErrorBefore, Method: http.MethodPost, Path: "/comments", Always: true})
	_, err := client.CreateComment(t.Context(), 1, "hello")
	testkit.WantError(t, err, "500")
	testkit.Equal(t, len(server.Writes()), 4)
}
