package publish

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/expiry"
	"github.com/tfwarden/tfwarden/internal/git"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/httpx"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/runlog"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// interruption lets another job do all its work just before one of this job's requests.
type interruption struct {
	next   http.RoundTripper
	before int // how many requests go first
	other  func()
}

func (i *interruption) RoundTrip(req *http.Request) (*http.Response, error) {
	if i.before == 0 {
		i.other()
	}
	i.before--
	return i.next.RoundTrip(req)
}

func environmentsOf(t *testing.T, server *fakegithub.Server, transport http.RoundTripper) Environments {
	t.Helper()
	client, err := github.New(github.Config{
		Token: fakegithub.Token, APIURL: server.APIURL, Repository: server.Repository, HTTP: httpx.Policy{Transport: transport},
	})
	testkit.NoError(t, err)
	workflow := &actions.Workflow{PullRequest: 1}
	openGit := func(dir string) git.Reader { return git.Open(dir, nil) }
	return Environments{
		Repository:  Repository{Client: client, Workflow: workflow},
		PullRequest: change.New(change.Options{Workflow: workflow, GitHub: client, Git: openGit}).PullRequest,
		Now:         server.Now,
		Notices:     runlog.NewNotices(&result.Run{}, &secret.Set{}),
	}
}

func inState(location string) expiry.Record {
	return expiry.Record{PullRequest: 1, Location: location, Root: "preview", Path: "."}
}

func renew(t *testing.T, job Environments, location string) {
	t.Helper()
	_, err := job.Renew(t.Context(), inState(location), time.Hour)
	testkit.NoError(t, err)
}

func currentEntry(t *testing.T, job Environments, location string) expiry.Entry {
	t.Helper()
	thread, err := job.Thread(t.Context())
	testkit.NoError(t, err)
	entry, _ := thread.Of(location)
	return entry
}

func TestATeardownNeverTakesTheLabelOfAnApplyBesideIt(t *testing.T) {
	for _, interrupted := range []string{"teardown", "apply"} {
		for before := 0; ; before++ {
			server := fakegithub.New(t, fakegithub.Options{})
			server.AddPullRequest(fakegithub.PullRequest{})
			other := environmentsOf(t, server, server.Transport())
			renew(t, other, "aa")
			old := currentEntry(t, other, "aa")
			first := func(job Environments) { testkit.NoError(t, job.Clear(t.Context(), inState("aa"), old)) }
			second := func(job Environments) { renew(t, job, "bb") }
			if interrupted == "apply" {
				first, second = second, first
			}

			transport := &interruption{next: server.Transport(), before: before, other: func() { second(other) }}
			first(environmentsOf(t, server, transport))
			if transport.before >= 0 { // it has no more requests than that
				break
			}
			if labels := server.Labels(1); len(labels) != 1 {
				t.Errorf("with the %s interrupted after %d requests, the labels are %q", interrupted, before, labels)
			}
		}
	}
}

func TestATeardownLeavesARecordThatWasRenewedMeanwhile(t *testing.T) {
	server := fakegithub.New(t, fakegithub.Options{})
	server.AddPullRequest(fakegithub.PullRequest{})
	job := environmentsOf(t, server, server.Transport())
	renew(t, job, "aa")
	before := currentEntry(t, job, "aa")
	server.Advance(time.Minute)
	renew(t, job, "aa")
	if err := job.Clear(t.Context(), inState("aa"), before); !errors.Is(err, ErrRenewed) {
		t.Errorf("got %v", err)
	}
	testkit.Equal(t, currentEntry(t, job, "aa").MayExist(), true)
}
