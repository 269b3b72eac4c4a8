package publish

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/drift"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/runlog"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

// listener is a channel that remembers as Slack does, and can be down.
type listener struct {
	Slack
	down  bool
	heard []drift.News
}

func (l *listener) Send(_ context.Context, news News) ([]string, error) {
	if l.down {
		return []string{news.Roots[0].ID}, errors.New("down")
	}
	l.heard = append(l.heard, news.Roots[0].Step.News)
	return nil, nil
}

func deliver(t *testing.T, server *fakegithub.Server, branch string, channels ...Channel) (*result.Run, error) {
	t.Helper()
	client, err := github.New(github.Config{Token: fakegithub.Token, APIURL: server.APIURL, Repository: server.Repository})
	if err != nil {
		t.Fatal(err)
	}
	w := &actions.Workflow{Active: true, Event: "workflow_dispatch", Ref: "refs/heads/" + branch, DefaultBranch: "main"}
	found := &result.Drift{Managed: 1, Findings: []result.Finding{{Address: "a.b", Class: result.ChangedOutside}}}
	run := &result.Run{Command: result.CommandDrift, Roots: []result.Root{{Name: "prod", Drift: found}}}
	d := Drift{
		Issues:     Issues{Repository: Repository{Client: client, Workflow: w}},
		KeepIssues: true,
		Channels:   channels,
		Trust:      change.NewTrust(w, nil, client, runlog.New(actions.NewLog(io.Discard, false), &secret.Set{}, false)),
		Now:        time.Now,
		Notices:    runlog.NewNotices(run, &secret.Set{}),
	}
	return run, d.Deliver(t.Context(), run)
}

func TestAChannelThatMissedItsNewsGetsItNextTime(t *testing.T) {
	server := fakegithub.New(t, fakegithub.Options{})
	channel := &listener{down: true}
	other := &listener{}
	if _, err := deliver(t, server, "main", channel, other); err == nil || len(other.heard) != 1 {
		t.Fatalf("the error is %v, and the next channel heard %v", err, other.heard)
	}
	channel.down = false
	for range 2 {
		if _, err := deliver(t, server, "main", channel); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(channel.heard, []drift.News{drift.Found, drift.NoNews}) || len(server.Issues()) != 1 {
		t.Errorf("it heard %v, with %d issues", channel.heard, len(server.Issues()))
	}
}

func TestNoChannelHearsFromAnUntrustedBranch(t *testing.T) {
	server := fakegithub.New(t, fakegithub.Options{})
	channel := &listener{}
	run, err := deliver(t, server, "topic", channel)
	if err != nil || len(channel.heard) > 0 || len(server.Requests()) > 0 || len(run.Warnings) != 1 {
		t.Errorf("got %v, %v and %q", err, channel.heard, run.Warnings)
	}
}
