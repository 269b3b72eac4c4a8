package github_test

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/httpx"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// start returns a fake with pull request #1, and a client that acts as the Actions bot.
func start(t *testing.T) (*fakegithub.Server, *github.Client) {
	t.Helper()
	server := fakegithub.New(t, fakegithub.Options{})
	server.AddPullRequest(fakegithub.PullRequest{Number: 1, HeadSHA: "head"})
	return server, connect(t, server, fakegithub.Token)
}

func connect(t *testing.T, server *fakegithub.Server, token string) *github.Client {
	t.Helper()
	return connectWith(t, server, token, httpx.Policy{Pace: testkit.NoWait})
}

func connectWith(t *testing.T, server *fakegithub.Server, token string, policy httpx.Policy) *github.Client {
	t.Helper()
	client, err := github.New(github.Config{Token: token, APIURL: server.APIURL, Repository: server.Repository, HTTP: policy})
	testkit.NoError(t, err)
	return client
}

func TestURLs(t *testing.T) {
	for _, enterprise := range []bool{false, true} {
		for _, slash := range []string{"", "/"} {
			server := fakegithub.New(t, fakegithub.Options{Enterprise: enterprise})
			client, err := github.New(github.Config{Token: fakegithub.Token + "\n", APIURL: server.APIURL + slash, Repository: "acme/infra"})
			testkit.NoError(t, err)
			_, err = client.OwnIssues(t.Context(), true)
			testkit.NoError(t, err)
			requests := server.Requests()
			testkit.Equal(t, server.URL+requests[0].Path, server.Env()["GITHUB_GRAPHQL_URL"])
			testkit.Equal(t, server.URL+requests[1].Path, server.Env()["GITHUB_API_URL"]+"/repos/acme/infra/issues")
			testkit.Equal(t, requests[1].Header.Get("X-GitHub-Api-Version"), "2022-11-28")
		}
	}
}

func TestBadConfig(t *testing.T) {
	for _, repository := range []string{"", "infra", "acme/", "a/b/c", "acme/..", "../infra", "acme/in fra"} {
		_, err := github.New(github.Config{Repository: repository})
		testkit.WantError(t, err, "owner/name")
	}
	_, err := github.New(github.Config{Repository: "acme/.github", APIURL: "localhost/api/v3"})
	testkit.WantError(t, err, "API URL")
	_, err = github.New(github.Config{Repository: "acme/infra", GraphQLURL: "graphql"})
	testkit.WantError(t, err, "GraphQL URL")
}

func TestEmptyTokenSendsNoHeader(t *testing.T) {
	server, _ := start(t)
	_, err := connect(t, server, "").DefaultBranch(t.Context())
	testkit.Equal(t, github.Forbidden(err), true)
	testkit.Equal(t, server.Requests()[0].Header.Values("Authorization"), nil)
}

func TestErrorKinds(t *testing.T) {
	server, client := start(t)
	_, err := connect(t, server, fakegithub.ReadOnlyToken).CreateComment(t.Context(), 1, "hello")
	testkit.Equal(t, err.Error(), "comment on #1: GitHub answered 403: Resource not accessible by integration")
	testkit.Equal(t, github.Forbidden(err), true)
	testkit.Equal(t, len(server.Writes()), 1)

	_, err = client.PullRequest(t.Context(), 2)
	testkit.Equal(t, []bool{github.NotFound(err), github.Forbidden(err)}, []bool{true, false})

	for _, kind := range []faults.Kind{faults.SecondaryLimit, faults.TooManyRequests} {
		server.Faults.Inject(faults.Rule{Kind: kind, Always: true})
		_, err = client.PullRequest(t.Context(), 1)
		testkit.WantError(t, err, "rate limited")
		testkit.Equal(t, github.Forbidden(err), false)
		server.Faults.Clear()
		_, err = client.PullRequest(t.Context(), 1)
		testkit.NoError(t, err)
	}
}

func TestRetryAfter(t *testing.T) {
	server, _ := start(t)
	var waits []time.Duration
	client := connectWith(t, server, fakegithub.Token, httpx.Policy{Pace: func(wait time.Duration) time.Duration {
		waits = append(waits, wait)
		return 0
	}})
	server.Faults.Inject(faults.Rule{Reply: faults.Respond(http.StatusForbidden, "{}", "Retry-After", "17")})
	_, err := client.CreateComment(t.Context(), 1, "hello")
	testkit.NoError(t, err)
	testkit.Equal(t, waits, []time.Duration{17 * time.Second})
}

func TestLastRequestOfTheHourDoesNotLockTheClient(t *testing.T) {
	server, client := start(t)
	server.Faults.Inject(faults.Rule{Reply: faults.Respond(http.StatusOK, `{"default_branch":"main"}`,
		"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "99999999999")})
	for range 2 {
		_, err := client.DefaultBranch(t.Context())
		testkit.NoError(t, err)
	}
}

func TestRedirects(t *testing.T) {
	server, client := start(t)
	elsewhere, _ := start(t)
	redirect := func(status int, to string) {
		server.Faults.Inject(faults.Rule{Reply: faults.Respond(status, "", "Location", to)})
	}
	const comments = "/repos/acme/infra/issues/1/comments"

	redirect(http.StatusFound, elsewhere.APIURL+"/repos/acme/infra")
	_, err := client.DefaultBranch(t.Context())
	testkit.WantError(t, err, "another host")
	testkit.Equal(t, len(elsewhere.Requests()), 0)

	redirect(http.StatusMovedPermanently, comments)
	_, err = client.CreateComment(t.Context(), 1, "hello")
	testkit.WantError(t, err, "turn POST into GET")

	redirect(http.StatusTemporaryRedirect, comments) // what a renamed repository answers
	_, err = client.CreateComment(t.Context(), 1, "hello")
	testkit.NoError(t, err)
	testkit.Equal(t, len(server.Comments(1)), 1)
}

func TestOddRepliesAreNotEmptyLists(t *testing.T) {
	for name, reply := range map[string]http.HandlerFunc{
		"empty":        faults.Respond(http.StatusOK, ""),
		"HTML":         faults.Respond(http.StatusOK, "<html>"),
		"accepted":     faults.Respond(http.StatusAccepted, "[]"),
		"endless Link": faults.Respond(http.StatusOK, "[]", "Link", `<http://127.0.0.1/?page=1>; rel="next"`),
	} {
		t.Run(name, func(t *testing.T) {
			server, client := start(t)
			server.Faults.Inject(faults.Rule{Reply: reply, Always: true})
			_, err := client.PullRequestFiles(t.Context(), 1)
			testkit.WantError(t, err, "list files of #1")
		})
	}
}

func TestNow(t *testing.T) {
	server, client := start(t)
	_, known := client.Now()
	testkit.Equal(t, known, false)
	server.Advance(72 * time.Hour)
	_, err := client.PullRequest(t.Context(), 2)
	testkit.Equal(t, github.NotFound(err), true)
	now, _ := client.Now()
	testkit.Equal(t, now, server.Now())
}

func TestViewer(t *testing.T) {
	refusal := faults.Respond(http.StatusOK, `{"errors":[{"type":"FORBIDDEN","message":"no"}]}`)
	for name, test := range map[string]struct {
		login   string
		graphQL http.HandlerFunc
		want    string // empty for an error
	}{
		"app":                {login: "deploy[bot]", want: "deploy[bot]"},
		"person":             {login: "ana", want: "ana"},
		"person, no GraphQL": {login: "ana", graphQL: faults.Respond(http.StatusNotFound, "{}"), want: "ana"},
		"bot, refused":       {login: fakegithub.Bot, graphQL: refusal, want: fakegithub.Bot},
		"outage":             {login: "deploy[bot]", graphQL: faults.Respond(http.StatusBadGateway, "")},
		"outage as 200":      {login: "deploy[bot]", graphQL: faults.Respond(http.StatusOK, `{"errors":[{"message":"oops"}]}`)},
		"rate limit as 200":  {login: "deploy[bot]", graphQL: faults.Respond(http.StatusOK, `{"errors":[{"type":"RATE_LIMITED"}]}`)},
		"rate limit as 403":  {login: "deploy[bot]", graphQL: faults.Respond(http.StatusForbidden, "{}", "Retry-After", "1")},
		"no login":           {login: "deploy[bot]", graphQL: faults.Respond(http.StatusOK, `{"data":{}}`)},
	} {
		t.Run(name, func(t *testing.T) {
			server, _ := start(t)
			server.AddToken("token", fakegithub.Grant{Login: test.login})
			if test.graphQL != nil {
				server.Faults.Inject(faults.Rule{Path: "/graphql", Reply: test.graphQL, Always: true})
			}
			got, err := connect(t, server, "token").Viewer(t.Context())
			testkit.Equal(t, got, test.want)
			testkit.Equal(t, err != nil, test.want == "")
		})
	}
}

func TestViewerIsAskedOnce(t *testing.T) {
	server, client := start(t)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if _, err := client.Viewer(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	testkit.Equal(t, len(server.Requests()), 1)
}
