package change

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/actions"
)

func event(name string, edit func(*actions.Workflow)) *actions.Workflow {
	w := &actions.Workflow{Active: true, Event: name, SHA: "head", Ref: "refs/heads/main", DefaultBranch: "main"}
	if edit != nil {
		edit(w)
	}
	return w
}

func TestChooseBase(t *testing.T) {
	pullRequest := event("pull_request", func(w *actions.Workflow) { w.BaseRef = "main"; w.BaseSHA = "old-tip" })
	merged := event("pull_request", func(w *actions.Workflow) { w.BaseRef = "main"; w.BaseSHA = "old-tip"; w.Merged = true })
	queue := event("merge_group", func(w *actions.Workflow) { w.BaseRef = "main"; w.BaseSHA = "queue-base" })
	push := event("push", func(w *actions.Workflow) { w.BaseSHA = "before" })
	pushToBranch := event("push", func(w *actions.Workflow) { w.BaseSHA = "before"; w.Ref = "refs/heads/topic" })
	newBranch := event("push", func(w *actions.Workflow) { w.Ref = "refs/heads/topic" })

	for name, c := range map[string]struct {
		facts Facts
		kind  Kind
		ref   string
	}{
		"the input beats the event":           {Facts{Given: "v1", Workflow: pullRequest}, Revision, "v1"},
		"a pull request: its target's tip":    {Facts{Workflow: pullRequest}, Tip, "main"},
		"a merged one: the tip as it was":     {Facts{Workflow: merged}, Commit, "old-tip"},
		"a merge group":                       {Facts{Workflow: queue}, Commit, "queue-base"},
		"a push: the last green run":          {Facts{Workflow: push, LastGreen: "green"}, Commit, "green"},
		"a push without one":                  {Facts{Workflow: push}, Commit, "before"},
		"a push is never its own base":        {Facts{Workflow: push, LastGreen: "head"}, Commit, "before"},
		"an untrusted branch":                 {Facts{Workflow: pushToBranch, Untrusted: true, LastGreen: "green"}, Tip, "main"},
		"a trusted branch":                    {Facts{Workflow: pushToBranch, LastGreen: "green"}, Commit, "green"},
		"the default branch, though excluded": {Facts{Workflow: push, Untrusted: true}, Commit, "before"},
		"a new trusted branch":                {Facts{Workflow: newBranch}, Tip, "main"},
		"the very first push":                 {Facts{Workflow: event("push", nil), HasToken: true}, None, ""},
		"the same without a token":            {Facts{Workflow: event("push", nil)}, Unknown, ""},
		"a comment on an open pull request":   {Facts{Workflow: event("issue_comment", nil), OpenTarget: "develop"}, Tip, "develop"},
		"a schedule":                          {Facts{Workflow: event("schedule", nil)}, None, ""},
		"outside a workflow":                  {Facts{Workflow: &actions.Workflow{}}, Unknown, ""},
	} {
		got := ChooseBase(c.facts)
		if got.Kind != c.kind || got.Ref != c.ref || got.Why == "" {
			t.Errorf("%s: got %+v, want kind %d and %q", name, got, c.kind, c.ref)
		}
	}
}

// A fact that is not fetched must not be one that the choice reads.
func TestEveryFactThatCountsIsFetched(t *testing.T) {
	for _, name := range []string{"pull_request", "merge_group", "push", "schedule", "issue_comment"} {
		for bits := range 8 {
			w := event(name, func(w *actions.Workflow) { w.Ref = "refs/heads/topic"; w.Merged = bits&1 != 0 })
			facts := Facts{Workflow: w}
			if bits&2 != 0 {
				w.BaseRef = "main"
			}
			if bits&4 != 0 {
				facts.Given = "v1"
			}
			withTarget := facts
			withTarget.OpenTarget = "develop"
			if matters := ChooseBase(withTarget) != ChooseBase(facts); matters != facts.lacksTarget() {
				t.Errorf("%s %03b: the target matters: %t", name, bits, matters)
			}
			withRun := facts
			withRun.LastGreen = "green"
			if matters := ChooseBase(withRun) != ChooseBase(facts); matters != facts.isPush() {
				t.Errorf("%s %03b: the last run matters: %t", name, bits, matters)
			}
		}
	}
}

func TestWithoutGitHubALocalBranchIsTheLastResort(t *testing.T) {
	w := &actions.Workflow{BaseRef: "main", BaseSHA: "event"}
	for branch, want := range map[string]string{
		"main":  "parent refs/remotes/origin/main event refs/heads/main",
		"other": "parent refs/remotes/origin/other refs/heads/other",
	} {
		if got := strings.Join(tipCandidates(w, branch, "parent"), " "); got != want {
			t.Errorf("%s: got %s", branch, got)
		}
	}
}
