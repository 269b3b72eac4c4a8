package report

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

var icons = map[result.State]string{
	result.StateNoChanges: "✅",
	result.StateChanges:   "📝",
	result.StateDestroy:   "⚠️",
	result.StateDenied:    "⛔",
	result.StateError:     "❌",
}

var failures = map[result.Reason]string{
	result.ReasonInput:       "bad input",
	result.ReasonInit:        "init failed",
	result.ReasonPlan:        "plan failed",
	result.ReasonStateLocked: "the state is locked",
	result.ReasonDenied:      "denied",
	result.ReasonNotReviewed: "not applied, because it was not reviewed",
	result.ReasonPlanChanged: "not applied, because the plan is not the reviewed one",
	result.ReasonSuperseded:  "not applied, because a newer commit supersedes it",
	result.ReasonApply:       "apply failed",
	result.ReasonPublish:     "the result could not be delivered",
	result.ReasonCancelled:   "cancelled",
}

// Headline is the run's outcome in one line of plain text.
func Headline(run *result.Run) string { return plain(runHeading(run).title) }

func runHeading(run *result.Run) heading {
	h := heading{state: run.State(), icon: icons[run.State()]}
	switch {
	case run.Failure != nil:
		h.title = capital(failures[run.Failure.Reason])
	case run.Command == result.CommandRoots && len(run.Roots) == 0:
		h.title = prose.Plural(len(run.Listed), "root") + " to run"
	case len(run.Roots) == 1:
		h = rootHeading(&run.Roots[0])
	case len(run.Roots) == 0:
		h.title = "No root is affected"
	default:
		h.title = prose.Plural(len(run.Roots), "root") + ": " + tallyStates(run)
	}
	if run.Command != result.CommandDrift {
		h.counts = counts(run.Counts(), run.Command == result.CommandApply && run.State() < result.StateDenied)
	}
	if run.Label != "" {
		h.title += " · " + prose.Code(cut(run.Label, maxName))
	}
	return h
}

// maxName bounds what a heading takes from the input, so that it always fits.
const maxName = 200

func rootHeading(root *result.Root) heading {
	h := heading{state: root.State(), icon: rootIcon(root), title: capital(outcome(root))}
	if root.Name != "." {
		h.title = prose.Code(cut(root.Name, maxName)) + ": " + outcome(root)
	}
	if root.Drift == nil {
		h.counts = counts(result.Count(root.Changes), root.Apply != nil && root.Failure == nil)
	}
	return h
}

func rootIcon(root *result.Root) string {
	if root.Apply != nil && root.Failure == nil {
		return icons[result.StateNoChanges]
	}
	if state := root.State(); state == result.StateChanges && root.Drift != nil || state == result.StateNoChanges && root.Partial != "" {
		return "⚠️"
	}
	return icons[root.State()]
}

func outcome(root *result.Root) string {
	text := "no changes"
	switch state := root.State(); {
	case root.Skipped:
		return "skipped"
	case root.Failure != nil:
		return failures[root.Failure.Reason]
	case root.Removed && state == result.StateDenied:
		return "deleting the root is blocked"
	case root.Removed:
		return "the root is deleted, with consent"
	case root.Apply != nil:
		text = applyOutcome(root)
	case root.Drift != nil:
		text = driftOutcome(root.Drift)
	case root.Blocked() > 0:
		text = prose.Plural(root.Blocked(), "destroy") + " blocked"
	case root.PolicyDenials() > 0:
		text = "denied by " + prose.Plural(root.PolicyDenials(), "policy finding")
	case state == result.StateDenied:
		text = "denied"
	case state == result.StateDestroy:
		text = prose.Plural(root.Destroys(), "destroy") + ", with consent"
	case state == result.StateChanges:
		text = prose.Plural(changeCount(root), "change") + ", nothing destroyed"
	}
	if root.Partial != "" {
		text += " (partial plan)"
	}
	return text
}

func tallyStates(run *result.Run) string {
	words := []string{"unchanged", "with changes", "with destroys", "denied", "failed"}
	if run.Command == result.CommandDrift {
		words[result.StateNoChanges], words[result.StateChanges] = "clean", "drifted"
	}
	if run.Command == result.CommandApply {
		words[result.StateChanges], words[result.StateDestroy], words[result.StateDenied] = "applied", "applied with destroys", "refused"
	}
	tally, blocked := make([]int, len(words)), 0
	for i := range run.Roots {
		tally[run.Roots[i].State()]++
		blocked += run.Roots[i].Blocked()
	}
	if blocked > 0 {
		words[result.StateDenied] += " (" + prose.Plural(blocked, "destroy") + " blocked)"
	}
	var parts []string
	for state, n := range slices.Backward(tally) {
		if n > 0 {
			parts = append(parts, prose.Number(n)+" "+words[state])
		}
	}
	return strings.Join(parts, ", ")
}

func counts(c result.Counts, applied bool) []count {
	if c == (result.Counts{}) {
		return nil
	}
	words := []string{"to add", "to change", "to destroy", "to import", "to move", "to forget"}
	if applied {
		words = []string{"added", "changed", "destroyed", "imported", "moved", "forgotten"}
	}
	var all []count
	for i, n := range []int{c.Add, c.Change, c.Destroy, c.Import, c.Move, c.Forget} {
		if n > 0 || i < 3 {
			all = append(all, count{n, words[i]})
		}
	}
	return all
}

func changeCount(root *result.Root) int {
	return len(root.Changes) + len(root.Outputs) + len(root.Invocations) + len(root.Deferred)
}

func footer(run *result.Run) []string {
	var items []string
	for i := range run.Roots {
		if tool := cut(run.Roots[i].Tool, 40); tool != "" && len(items) < 4 && !slices.Contains(items, tool) {
			items = append(items, tool)
		}
	}
	if run.Commit != "" {
		items = append(items, "commit "+prose.Code(run.Commit[:min(7, len(run.Commit))]))
	}
	if len(run.Roots) == 1 && run.Roots[0].Fingerprint != "" && run.HasChanges() {
		items = append(items, "fingerprint "+prose.Code(shortFingerprint(&run.Roots[0])))
	}
	if run.Command == result.CommandDrift && run.Trigger != "" {
		items = append(items, "triggered by "+cut(run.Trigger, maxName))
	}
	return items
}

func capital(text string) string {
	if text == "" {
		return "Failed"
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// shortFingerprint is as much of a fingerprint as expect-fingerprint needs.
func shortFingerprint(root *result.Root) string {
	return root.Fingerprint[:min(16, len(root.Fingerprint))]
}
