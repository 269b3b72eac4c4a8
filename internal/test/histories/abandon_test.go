package histories

import (
	"slices"
	"strings"
)

// abandons reports whether code has no root for the resources that a state holds, there or in a copy.
func abandons(c code, states map[string]state, name string) bool {
	if len(states[name].objects) == 0 || c.rootAt(name) != "" {
		return false
	}
	next := c.states[strings.TrimRight(name, "123")]
	return !states[next].holdsAllOf(states[name]) && !areOneFile(states, name, next)
}

// auditProposedDepartures holds a green check to the states that main has, and would lose by the merge.
func (w *world) auditProposedDepartures(a attempt) {
	for _, root := range a.base.code.roots() {
		name := a.base.code.states[root]
		if w.tip().code.rootAt(name) == "" || !abandons(a.commit.code, a.before, name) {
			continue
		}
		if !slices.ContainsFunc(w.namesOf(root, a.commit), func(rootName string) bool { return a.pull.hasEntry(rootName, "") }) {
			w.violate(checkAbandonsNone, "#%d leaves the state %s behind, with no consent of its own", a.pull.number, name)
		}
	}
}

// auditDepartures holds a green run to every state that main had left for the last time by its push. One that was
// copied, or whose loss had its consent, is released until a run takes it up again.
func (w *world) auditDepartures(a attempt) {
	for _, name := range stateNames(w.setting) {
		left := departure{state: name, push: w.lastPushWith(name)}
		if left.push < 0 || left.push >= a.push || len(a.before[name].objects) == 0 {
			continue
		}
		if w.books.idle[name] || !abandons(a.commit.code, a.before, name) || w.hasConsentSince(left, a.push) {
			w.books.released[left] = true
			w.books.idle[name] = true
		}
		if a.passed && !w.books.released[left] {
			w.violate(runAbandonsNone, "push %d left the state %s behind, with no consent of its own", left.push+1, name)
		}
	}
}

// noteConsentedDepartures releases the states that a push leaves with consent, whether or not its job ever runs.
func (w *world) noteConsentedDepartures(j *job) {
	for _, name := range j.base.code.states {
		left := departure{state: name, push: j.push - 1}
		if j.commit.code.rootAt(name) == "" && w.hasConsentSince(left, j.push) {
			w.books.idle[name] = true
		}
	}
}

// lastPushWith returns the last push that had a root at the state, or -1.
func (w *world) lastPushWith(stateName string) int {
	for push, tip := range slices.Backward(w.tips) {
		if tip.code.rootAt(stateName) != "" {
			return push
		}
	}
	return -1
}

// hasConsentSince looks for an entry that came to main with the departure or after it, and had never been there before.
func (w *world) hasConsentSince(left departure, upTo int) bool {
	names := w.namesOf(w.tips[left.push].code.rootAt(left.state), w.tips[upTo])
	for _, tip := range w.tips[left.push+1 : upTo+1] {
		for entry := range tip.code.consents {
			hadIt := func(old *commit) bool { return old.code.consents[entry] && !w.isBackUnapplied(old, upTo) }
			isSpent := slices.ContainsFunc(w.tips[:left.push+1], hadIt)
			if entry.address == "" && slices.Contains(names, entry.root) && !isSpent && w.canCover(entry, left.state) {
				return true
			}
		}
	}
	return false
}

// isBackUnapplied reports whether a forced push has come back to a commit that no earlier run applied. Its consent is unused.
func (w *world) isBackUnapplied(old *commit, push int) bool {
	isOfOld := func(a application) bool { return a.job.commit == old && a.job.push != push }
	return old == w.tips[push] && !slices.ContainsFunc(w.books.applied, isOfOld)
}

// canCover holds a pull request's entry to a state that its base had. One that was pasted on main answers the denial of a
// push, which prints one entry for all the states that the root has left.
func (w *world) canCover(entry consent, stateName string) bool {
	owner := pickAmong(w.pulls, 0, func(p *pull) bool { return p.number == entry.owner })
	if owner == nil {
		return true
	}
	return slices.ContainsFunc(owner.plans, func(plan shownPlan) bool { return plan.base.code.rootAt(stateName) != "" })
}

// namesOf lists the names that a root has had on main, and the one that it has in a commit.
func (w *world) namesOf(root string, c *commit) []string {
	names := []string{w.setting.layout.rootName(c.code, root)}
	for _, tip := range w.tips {
		names = append(names, w.setting.layout.rootName(tip.code, root))
	}
	return names
}
