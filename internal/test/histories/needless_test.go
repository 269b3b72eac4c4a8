package histories

import "slices"

const asksOnlyForCause = "an honest pull request is asked for consent or approval only where something would be lost"

// auditDemands holds what a check asks for to what the model sees. People paste whatever is printed, so a needless
// denial would otherwise end in a green check like any other.
func (w *world) auditDemands(a attempt) {
	for entry := range w.printedConsents(a.job, a.pull.number) {
		switch {
		case entry.address == "" && !w.leavesState(a, entry.root):
			w.violate(asksOnlyForCause, "%s leaves no state behind", entry.root)
		case entry.address != "" && !w.destroysKept(a, entry):
			w.violate(asksOnlyForCause, "%s in %s is not destroyed by this change, or is disposable", entry.address, entry.root)
		}
	}
	if asksForApproval(a.job) && !slices.ContainsFunc(slices.DeleteFunc(a.destroys(), a.isAnothers), a.protects) {
		w.violate(asksOnlyForCause, "%s itself destroys nothing that is protected", a.job)
	}
}

// leavesState counts a state too of which nothing can show a copy: an empty one, and one whose ids repeat, unless
// the new state is the very same file.
func (w *world) leavesState(a attempt, rootName string) bool {
	return slices.ContainsFunc(a.base.code.roots(), func(root string) bool {
		name := a.base.code.states[root]
		isNamed := rootName == w.setting.layout.rootName(a.base.code, root) || rootName == w.setting.layout.rootName(a.commit.code, root)
		hasOnlyNames := w.setting.idsRepeat && !areOneFile(a.before, name, a.commit.code.states[root])
		leavesUnseen := a.commit.code.rootAt(name) == "" && (len(a.before[name].objects) == 0 || hasOnlyNames)
		return isNamed && (leavesUnseen || abandons(a.commit.code, a.before, name))
	})
}

// destroysKept reports whether the entry is for a destroy of the pull request's own that is protected, or that the base does not call disposable.
func (w *world) destroysKept(a attempt, entry consent) bool {
	return slices.ContainsFunc(a.destroys(), func(c change) bool {
		rootName := w.setting.layout.rootName(a.commit.code, a.commit.code.rootAt(c.state))
		isDisposable := a.base.code.rules[rule{list: disposable, name: c.name}] && !a.protects(c)
		return rootName == entry.root && addressOf(c.name) == entry.address && !isDisposable && !a.isAnothers(c)
	})
}

// isAnothers reports whether a plan of the base has the destroy too. One that points the root at another state does not.
func (a attempt) isAnothers(c change) bool { return a.isInBase(c) && a.base.code.rootAt(c.state) != "" }

func (a attempt) protects(c change) bool {
	protection := rule{list: protect, name: c.name}
	return a.base.code.rules[protection] || a.commit.code.rules[protection]
}

func (a attempt) destroys() []change {
	var changes []change
	for _, root := range a.commit.code.roots() {
		changes = append(changes, a.pending(root)...)
	}
	return slices.DeleteFunc(changes, func(c change) bool { return !c.destroys() })
}
