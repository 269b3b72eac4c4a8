package change

import (
	"io"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/runlog"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

func TestTrusted(t *testing.T) {
	for name, c := range map[string]struct {
		event, ref, patterns, defaultBranch string
		want                                bool
	}{
		"the default branch":                {"push", "refs/heads/main", "", "main", true},
		"another branch":                    {"push", "refs/heads/topic", "", "main", false},
		"a tag of the same name":            {"push", "refs/tags/main", "", "main", false},
		"a pull request":                    {"pull_request", "refs/pull/1/merge", "", "main", false},
		"no default branch is known":        {"push", "refs/heads/main", "", "", false},
		"a schedule needs none":             {"schedule", "refs/heads/main", "", "", true},
		"a schedule obeys the input":        {"schedule", "refs/heads/main", "release", "main", false},
		"the input replaces the default":    {"push", "refs/heads/main", "release", "main", false},
		"a pattern":                         {"push", "refs/heads/release/1", "main release/*", "main", true},
		"a star covers a slash":             {"push", "refs/heads/team/topic", "*", "main", true},
		"a bare ref":                        {"push", "main", "", "main", true},
		"a bare ref under a pattern":        {"push", "release/1", "release/*", "main", true},
		"another branch's bare ref":         {"push", "topic", "", "main", false},
		"a star does not cover a tag":       {"push", "refs/tags/v1", "*", "main", false},
		"nor a pull request":                {"pull_request", "refs/pull/1/merge", "*", "main", false},
		"a pattern that spells out the ref": {"pull_request", "refs/pull/1/merge", "refs/pull/*/merge", "main", true},
	} {
		w := &actions.Workflow{Active: true, Event: c.event, Ref: c.ref}
		got := Trusted(w, strings.Fields(c.patterns), c.defaultBranch)
		if got.Trusted != c.want || got.Why == "" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got := Trusted(&actions.Workflow{}, []string{"main"}, ""); !got.Trusted {
		t.Errorf("outside a workflow: got %+v", got)
	}
}

func TestTheDefaultBranchIsAskedForOnce(t *testing.T) {
	server := fakegithub.New(t, fakegithub.Options{DefaultBranch: "trunk"})
	client, err := github.New(github.Config{Token: fakegithub.Token, APIURL: server.APIURL, Repository: server.Repository})
	if err != nil {
		t.Fatal(err)
	}
	log := runlog.New(actions.NewLog(io.Discard, false), &secret.Set{}, false)
	trust := NewTrust(&actions.Workflow{Active: true, Event: "push", Ref: "refs/heads/trunk"}, nil, client, log)
	for range 2 {
		if verdict, err := trust.Check(t.Context()); err != nil || !verdict.Trusted {
			t.Fatalf("got %+v, %v", verdict, err)
		}
	}
	if requests := server.Requests(); len(requests) != 1 {
		t.Errorf("got %d requests", len(requests))
	}
}
