package gate

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/volatile"
)

const (
	bot     = "github-actions[bot]"
	testKey = review.Key("Yw3n0x+Qk1m8Zr5uT2vB7cJ4dF6gH9sL")
)

// deleting is the fingerprint of a plan that deletes one resource.
func deleting(t *testing.T, address string, key review.Key) review.Fingerprint {
	t.Helper()
	planJSON := testkit.PlanOf([]testkit.Change{{Address: address, Actions: "delete", Before: `{"id":"1"}`}})
	p, err := plan.Read(strings.NewReader(planJSON), nil)
	if err != nil {
		t.Fatal(err)
	}
	return review.FingerprintOf(p, key, volatile.Effects{})
}

func passedRecord(fingerprint review.Fingerprint, key review.Key) result.Record {
	record := result.Record{Root: "prod", Location: "here", PullRequest: 1, Branch: "main", Head: "abc", Passed: true}
	review.Fill(&record, fingerprint, nil, true, key)
	return record
}

func TestTrustedRecords(t *testing.T) {
	for name, c := range map[string]struct {
		author           string
		edited           bool
		madeWith, runHas review.Key
		pullRequest      int
		location         string
		doubt            string
	}{
		"a bot's own comment":        {bot, false, "", "", 1, "here", ""},
		"edited by someone":          {bot, true, "", "", 1, "here", "someone edited"},
		"a personal token's":         {"ada", false, "", "", 1, "here", "personal token"},
		"a signature beats both":     {"ada", true, testKey, testKey, 1, "here", ""},
		"signed with another key":    {bot, false, testKey + "x", testKey, 1, "here", "not signed with this"},
		"not signed, and the run is": {bot, false, "", testKey, 1, "here", "made without `plan-key`"},
		"signed, and the run is not": {bot, false, testKey, "", 1, "here", "this run has none"},
		"copied from another thread": {bot, false, testKey, testKey, 2, "here", "copied from another"},
		"made against another state": {bot, false, "", "", 1, "there", "another backend"},
	} {
		line, err := review.Encode([]result.Record{passedRecord(deleting(t, "a_b.c", c.madeWith), c.madeWith)})
		if err != nil {
			t.Fatal(err)
		}
		body := review.Marker{ID: "0f", Command: result.CommandPlan, Head: "abc"}.String() + line
		thread := Thread{
			PullRequest: c.pullRequest,
			Comments:    []github.Comment{{ID: 7, Author: c.author, Body: body}},
			Edited:      map[int64]bool{7: c.edited},
		}
		trusted, doubts := TrustedRecords(thread, review.Subject{Root: "prod", Location: c.location}, c.runHas)
		if believed := len(trusted) == 1; believed != (c.doubt == "") || !strings.Contains(strings.Join(doubts, ""), c.doubt) {
			t.Errorf("%s: %d are trusted, with the doubts %q", name, len(trusted), doubts)
		}
	}
}

func TestWhyNotApplicable(t *testing.T) {
	for name, c := range map[string]struct {
		provenance Provenance
		want       string
	}{
		"the head":                  {Provenance{Head: "h", Checkout: Checkout{Commit: "h"}}, ""},
		"its test merge":            {Provenance{Head: "h", Checkout: Checkout{Commit: "m", Parents: []string{"tip", "h"}}}, ""},
		"the event's own archive":   {Provenance{Head: "h", Event: "pull_request"}, ""},
		"another event's archive":   {Provenance{Head: "h", Event: "pull_request_target"}, "neither"},
		"the target":                {Provenance{Head: "h", Checkout: Checkout{Commit: "tip"}, Event: "pull_request"}, "neither"},
		"a commit on top":           {Provenance{Head: "h", Checkout: Checkout{Commit: "c", Parents: []string{"h"}}}, "neither"},
		"a merge into the head":     {Provenance{Head: "h", Checkout: Checkout{Commit: "m", Parents: []string{"h", "other"}}}, "neither"},
		"JSON, from whichever code": {Provenance{Head: "h", Checkout: Checkout{Commit: "h"}, GivenAsJSON: true}, "plan-json"},
	} {
		got := WhyNotApplicable(c.provenance)
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
