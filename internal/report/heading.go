package report

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

var stateIcons = map[result.State]string{
	result.StateNoChanges: "✅",
	result.StateChanges:   "📝",
	result.StateDestroy:   "⚠️",
	result.StateDenied:    "⛔",
	result.StateError:     "❌",
}

var failureTitles = map[result.Reason]string{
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
	result.ReasonUnavailable: "not finished, because a service did not answer",
	result.ReasonCancelled:   "cancelled",
}

// Headline is the run's outcome in one line of plain text.
func Headline(run *result.Run) string { return plain(runHeading(run).title) }

func runHeading(run *result.Run) heading {
	h := heading{state: run.State(), icon: stateIcons[run.State()]}
	switch {
	case run.Inventory != nil:
		h = inventoryHeading(run)
	case run.Failure != nil:
		h.title = capitalise(failureTitles[run.Failure.Reason])
	case run.Command == result.CommandRoots && len(run.Roots) == 0:
		h.title = prose.Plural(len(run.Listed), "root") + " to run"
	case len(run.Roots) == 1:
		h = rootHeading(&run.Roots[0])
	case len(run.Roots) == 0:
		h.title = "No root is affected"
	default:
		h.title = prose.Plural(len(run.Roots), "root") + ": " + tallyStates(run) + unmanagedTotal(run)
		deservesWarning := func(root result.Root) bool { return root.LeavesObjectsOpen() || hasDrifted(&root) }
		if h.state < result.StateDenied && slices.ContainsFunc(run.Roots, deservesWarning) {
			h.icon = "⚠️"
		}
		if run.Command != result.CommandDrift && slices.ContainsFunc(run.Roots, func(root result.Root) bool { return widensAccess(&root) > 0 }) {
			h.title += " · access widened"
		}
	}
	if n := len(run.Unplanned); n > 0 && run.Failure == nil {
		h.title += ", but " + prose.Plural(n, "changed file") + " not planned"
		if h.state < result.StateDenied {
			h.icon = "⚠️"
		}
	}
	if run.Command != result.CommandDrift {
		h.counts = counts(run.Roots, run.Command == result.CommandApply && run.State() < result.StateDenied)
	}
	if run.Label != "" {
		h.title += " · " + prose.Code(prose.Truncate(run.Label, maxName))
	}
	return h
}

// maxName bounds what a heading takes from the input, so that it always fits.
const maxName = 200

func rootHeading(root *result.Root) heading {
	h := heading{state: root.State(), icon: rootIcon(root), title: capitalise(rootOutcome(root))}
	if root.Name != "." {
		h.title = prose.Code(prose.Truncate(root.Name, maxName)) + ": " + rootOutcome(root)
	}
	if root.Drift == nil {
		h.counts = counts([]result.Root{*root}, root.Apply != nil && root.Failure == nil)
	}
	return h
}

func rootIcon(root *result.Root) string {
	if root.Apply != nil && root.Failure == nil {
		return stateIcons[result.StateNoChanges]
	}
	state := root.State()
	mayHideChanges := state == result.StateNoChanges && (root.Partial != "" || root.LeavesObjectsOpen())
	opensUp := state == result.StateChanges && root.Drift == nil && root.HasBroadAccess()
	if hasDrifted(root) || mayHideChanges || opensUp {
		return "⚠️"
	}
	return stateIcons[state]
}

func hasDrifted(root *result.Root) bool {
	return root.Drift != nil && root.State() == result.StateChanges
}

func rootOutcome(root *result.Root) string {
	own := root.Own()
	switch {
	case own == root || root.Failure != nil:
		return ownOutcome(root)
	case own.State() == result.StateNoChanges:
		return "no changes of its own" + waitingOutcome(root, own)
	}
	return ownOutcome(own) + waitingOutcome(root, own)
}

func ownOutcome(root *result.Root) string {
	text := "no changes"
	switch state := root.State(); {
	case root.Skipped:
		return "skipped"
	case root.Failure != nil:
		return failureTitles[root.Failure.Reason]
	case root.Removed && state == result.StateDenied:
		return "deleting the root is blocked"
	case root.Removed:
		return "the root is deleted, with consent"
	case root.LeavesState && state == result.StateDenied && root.Blocked() == 0:
		text = "leaving its state behind is blocked"
	case root.Unlock != nil:
		return unlockOutcome(root.Unlock)
	case root.Apply != nil:
		text = applyOutcome(root)
	case root.Drift != nil:
		text = driftOutcome(root.Drift)
	case root.Blocked() > 0:
		text = destroyWords(filterChanges(root.Changes, isBlocked)) + " blocked"
	case root.Guard.BlocksAccess:
		text = "public or administrator access needs an approver"
	case root.PolicyDenials() > 0:
		text = deniedBy(root)
	case state == result.StateDenied:
		text = "denied"
	case root.LeavesState && root.Destroys() == 0:
		text = "leaves its state behind, with consent"
	case state == result.StateDestroy:
		text = destroyWords(filterChanges(root.Changes, isDestroy)) + ", with consent"
	case state == result.StateChanges && root.Destroys() > 0:
		text = prose.Plural(changeCount(root), "change") + ", with " + destroyWords(filterChanges(root.Changes, isDestroy))
	case state == result.StateChanges:
		text = prose.Plural(changeCount(root), "change") + ", nothing destroyed"
	}
	if root.Drift == nil && (root.Passes() || root.Blocked() > 0) && widensAccess(root) > 0 {
		text += ", access widened"
	}
	if root.Partial != "" {
		text += " (partial plan)"
	}
	if root.Preview != "" {
		text += " (preview)"
	}
	return text
}

func tallyStates(run *result.Run) string {
	words := []string{
		result.StateNoChanges: "unchanged",
		result.StateChanges:   "with changes",
		result.StateDestroy:   "with destroys",
		result.StateDenied:    "denied",
		result.StateError:     "failed",
	}
	if run.Command == result.CommandDrift {
		words[result.StateNoChanges] = "clean"
		words[result.StateChanges] = "drifted"
	}
	if run.Command == result.CommandApply {
		words[result.StateChanges] = "applied"
		words[result.StateDestroy] = "applied with destroys"
		words[result.StateDenied] = "refused"
	}
	tally := make([]int, len(words))
	var blocked []*result.Change
	unfinished := 0
	for i := range run.Roots {
		root := &run.Roots[i]
		if root.State() == result.StateNoChanges && root.LeavesObjectsOpen() {
			unfinished++
			continue
		}
		tally[root.State()]++
		blocked = append(blocked, filterChanges(root.Changes, isBlocked)...)
	}
	if len(blocked) > 0 {
		words[result.StateDenied] += " (" + destroyWords(blocked) + " blocked)"
	}
	var parts []string
	for state, n := range slices.Backward(tally) {
		if n > 0 {
			parts = append(parts, prose.Number(n)+" "+words[state])
		}
	}
	if unfinished > 0 {
		parts = append(parts, prose.Number(unfinished)+" not fully checked")
	}
	return strings.Join(parts, ", ")
}

func footer(run *result.Run) []string {
	var items []string
	for i := range run.Roots {
		if tool := prose.Truncate(run.Roots[i].Tool, 40); tool != "" && len(items) < 4 && !slices.Contains(items, tool) {
			items = append(items, tool)
		}
	}
	if run.Commit != "" {
		items = append(items, "commit "+prose.Code(run.Commit[:min(7, len(run.Commit))]))
	}
	if len(run.Roots) == 1 && run.Roots[0].Fingerprint != "" && run.HasChanges() {
		items = append(items, "fingerprint "+prose.Code(shortFingerprint(&run.Roots[0])))
	}
	if run.AskedBy != "" {
		items = append(items, "asked for by "+prose.Code(prose.Truncate(run.AskedBy, maxName)))
	}
	if run.Command == result.CommandDrift && run.Trigger != "" {
		items = append(items, "triggered by "+prose.Truncate(run.Trigger, maxName))
	}
	return items
}

// capitalise starts a sentence with text. No text stands for a failure without a known reason.
func capitalise(text string) string {
	if text == "" {
		return "Failed"
	}
	return prose.Capitalise(text)
}

// shortFingerprint is as much of a fingerprint as expect-fingerprint needs.
func shortFingerprint(root *result.Root) string {
	return root.Fingerprint[:min(16, len(root.Fingerprint))]
}
