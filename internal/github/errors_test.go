package github_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/httpx"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// calls has one call for each way in which a reply is read.
var calls = map[string]func(context.Context, *github.Client) error{
	"Viewer":        func(ctx context.Context, c *github.Client) error { return errorOf(c.Viewer(ctx)) },
	"DefaultBranch": func(ctx context.Context, c *github.Client) error { return errorOf(c.DefaultBranch(ctx)) },
	"Reviews":       func(ctx context.Context, c *github.Client) error { return errorOf(c.Reviews(ctx, 1)) },
	"Tree":          func(ctx context.Context, c *github.Client) error { return errorOf(c.Tree(ctx, "a")) },
	"CompareFiles":  func(ctx context.Context, c *github.Client) error { return errorOf(c.CompareFiles(ctx, "a", "b")) },
	"RunHistory":    func(ctx context.Context, c *github.Client) error { return errorOf(c.RunHistory(ctx, 1, "main")) },
	"CreateComment": func(ctx context.Context, c *github.Client) error { return errorOf(c.CreateComment(ctx, 1, "hello")) },
}

func errorOf[T any](_ T, err error) error { return err }

func TestAnOutageIsUnavailable(t *testing.T) {
	rules := map[string]faults.Rule{
		"empty":       {Reply: faults.Respond(http.StatusOK, "")},
		"HTML":        {Reply: faults.Respond(http.StatusOK, "<html>")},
		"cut short":   {Reply: faults.Respond(http.StatusOK, `{"a":`)},
		"wrong shape": {Reply: faults.Respond(http.StatusOK, "7")},
		"408":         {Reply: faults.Respond(http.StatusRequestTimeout, "")},
	}
	for _, kind := range faults.Kinds {
		rules[string(kind)] = faults.Rule{Kind: kind}
	}
	for fault, rule := range rules {
		server := fakegithub.NewInProcess(t, fakegithub.Options{})
		rule.Always = true
		server.Faults.Inject(rule)
		policy := httpx.Policy{Timeout: 5 * time.Millisecond, Tries: 2, Pace: testkit.NoWait, Transport: server.Transport()}
		for name, call := range calls {
			err := call(t.Context(), connectWith(t, server, fakegithub.Token, policy))
			if !github.Unavailable(err) {
				t.Errorf("%s, %s: %v is not unavailable", fault, name, err)
			}
		}
	}
}

func TestARefusalIsNotUnavailable(t *testing.T) {
	check := func(ctx context.Context, client *github.Client) {
		t.Helper()
		err := errorOf(client.PullRequest(ctx, 1))
		if err == nil || github.Unavailable(err) {
			t.Errorf("got %v, want an error that is not unavailable", err)
		}
	}
	server, client := start(t)
	for _, status := range []int{401, 403, 404, 410, 422} {
		server.Faults.Inject(faults.Rule{Reply: faults.Respond(status, "<html>")})
		check(t.Context(), client)
	}
	check(t.Context(), connect(t, server, "broken\ntoken"))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	check(cancelled, client)
	testkit.Equal(t, github.Unavailable(nil), false)
}

func TestTheHourlyBudget(t *testing.T) {
	server, client := start(t)
	server.SpendRequests(999)
	testkit.NoError(t, errorOf(client.DefaultBranch(t.Context())))
	err := errorOf(client.DefaultBranch(t.Context()))
	testkit.WantError(t, err, "rate limited for another 1h0m0s")
	testkit.Equal(t, github.Unavailable(err), true)
	server.Advance(time.Hour)
	testkit.NoError(t, errorOf(client.DefaultBranch(t.Context())))
}
