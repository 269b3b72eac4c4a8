package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// counts has all that a heading's number of changes is made of.
func counts(roots []result.Root, applied bool) []count {
	c := (&result.Run{Roots: roots}).Counts()
	var outputs, actions, deferred int
	for i := range roots {
		outputs += len(roots[i].Outputs)
		actions += len(roots[i].Invocations)
		deferred += len(roots[i].Deferred)
	}
	if c == (result.Counts{}) && outputs+actions+deferred == 0 {
		return nil
	}
	kinds := []struct {
		n                int
		planned, applied string
		showZero         bool
	}{
		{n: c.Add, planned: "to add", applied: "added", showZero: true},
		{n: c.Change, planned: "to change", applied: "changed", showZero: true},
		{n: c.Destroy, planned: "to destroy", applied: "destroyed", showZero: true},
		{n: c.Import, planned: "to import", applied: "imported"},
		{n: c.Move, planned: "to move", applied: "moved"},
		{n: c.Forget, planned: "to forget", applied: "forgotten"},
		{n: outputs, planned: nounFor(outputs, "output") + " to change", applied: nounFor(outputs, "output") + " changed"},
		{n: actions, planned: nounFor(actions, "action") + " to invoke", applied: nounFor(actions, "action") + " invoked"},
		{n: deferred, planned: "deferred", applied: "deferred"},
	}
	var all []count
	for _, kind := range kinds {
		what := kind.planned
		if applied {
			what = kind.applied
		}
		if kind.n > 0 || kind.showZero {
			all = append(all, count{n: kind.n, what: what})
		}
	}
	return all
}

func nounFor(n int, noun string) string {
	_, word, _ := strings.Cut(prose.Plural(n, noun), " ")
	return word
}

func changeCount(root *result.Root) int {
	return len(root.Changes) + len(root.Outputs) + len(root.Invocations) + len(root.Deferred)
}

func isDestroy(c *result.Change) bool { return c.Action.Destroys() }
func isBlocked(c *result.Change) bool { return c.Blocked }

// destroyWords counts what needs consent as the line of counts does, where a forget is no destroy.
func destroyWords(changes []*result.Change) string {
	nouns := map[result.Action]string{result.Forget: "forget", result.ForgetCreate: "forget", result.Unknown: "unknown action"}
	tally := map[string]int{}
	for _, c := range changes {
		noun := cmp.Or(nouns[c.Action], "destroy")
		if c.IsRoutine {
			noun = "volatile replacement"
		}
		tally[noun]++
	}
	var words []string
	for _, noun := range slices.Sorted(maps.Keys(tally)) {
		words = append(words, prose.Plural(tally[noun], noun))
	}
	return strings.Join(words, " and ")
}
