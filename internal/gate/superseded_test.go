package gate

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/actions"
)

func TestCanBeSuperseded(t *testing.T) {
	onMain := &actions.Workflow{Ref: "refs/heads/main"}
	justMerged := &actions.Workflow{Ref: "refs/heads/main", PullRequest: 1, Merged: true}
	stillOpen := &actions.Workflow{Ref: "refs/heads/main", PullRequest: 1}
	for name, c := range map[string]struct {
		workflow      *actions.Workflow
		destroys      int
		sealedDestroy bool
		want          bool
	}{
		"a destroy":                       {onMain, 1, false, true},
		"an update":                       {onMain, 0, false, true},
		"no branch":                       {&actions.Workflow{Ref: "refs/pull/1/merge"}, 1, false, false},
		"a sealed destroy on a push":      {onMain, 1, true, true},
		"a preview's teardown":            {justMerged, 1, true, false},
		"any other plan of the merge":     {justMerged, 1, false, true},
		"a preview, on its target's ref":  {stillOpen, 0, false, false},
		"and one that destroys something": {stillOpen, 1, false, true},
	} {
		if got := CanBeSuperseded(c.workflow, c.destroys, c.sealedDestroy); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestWhySuperseded(t *testing.T) {
	for succession, want := range map[Succession]string{
		{TipAffects: true}:                 "",
		{Destroys: true, Rerun: true}:      "",
		{TipAffects: true, Destroys: true}: "destroys",
		{TipAffects: true, Moves: true}:    "another state",
		{TipAffects: true, Dropped: true}:  "no longer on the branch",
		{TipAffects: true, Rerun: true}:    "run again",
		{TipAffects: true, Reverted: true}: "reverted",
		{Overtaken: true}:                  "take the root back",
	} {
		got := WhySuperseded(succession)
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%+v: got %q", succession, got)
		}
	}
}
