package histories

import "slices"

const (
	checkNeedsConsent = "a green check has a destroy only with its consent, or as that of a change before it"
	queueShowsNoNews  = "a merge group passes only with changes that a passed plan showed"
)

// queueTwo puts two pull requests into the merge queue, one behind the other, and merges those whose groups pass.
// It returns the jobs of their pushes.
func (w *world) queueTwo(first, second *pull) []*job {
	var groups []*job
	base := w.tip()
	for _, p := range []*pull{first, second} {
		merged, clean := mergeCommits(base, p.head)
		if !clean || !p.isGreen() {
			break
		}
		group := w.enqueue(&job{event: groupEvent, commit: w.commit(merged, base, p.head), base: base, pull: p, head: p.head, target: mainBranch})
		groups = append(groups, group)
		base = group.commit
	}
	for _, group := range groups {
		w.run(group, noMishap)
	}
	var pushes []*job
	for _, group := range groups {
		if !group.green {
			break
		}
		group.pull.merge = group.commit
		w.github.Merge(group.pull.number, group.commit.sha)
		w.tell("queue two", "#%d is merged from a queue of two: push %d", group.pull.number, len(w.tips))
		pushes = append(pushes, w.advanceMain(group.commit))
	}
	return pushes
}

func (w *world) queueAnyTwo(m move) {
	first := w.openWith(m.edits, mainBranch)
	second := w.openWith([]edit{m.second}, mainBranch)
	w.followAdvice(first, false)
	w.followAdvice(second, false)
	for _, j := range w.queueTwo(first, second) {
		w.runUnlessLate(j, m)
	}
}

func (w *world) queueTwoInOrder(m move) {
	firstEdit, secondEdit := w.twoApart(m)
	first := w.openWith([]edit{firstEdit}, mainBranch)
	second := w.openWith([]edit{secondEdit}, mainBranch)
	w.getReady(first, m)
	w.getReady(second, m)
	pushes := w.queueTwo(first, second)
	if len(pushes) < 2 {
		group := w.ended[len(w.ended)-2+len(pushes)]
		w.violate(honestCheckPasses, "%s should pass. It says: %s", group, complaint(group.report))
		return
	}
	w.runOvertaken(pushes[0], m.unruly)
	w.mustApply(pushes[1])
	w.mustEqualMain()
}

// auditGroup holds a merge group that has passed to the plans of the pull requests.
func (w *world) auditGroup(a attempt) {
	for _, root := range a.commit.code.roots() {
		for _, c := range a.pending(root) {
			hasShown := func(p *pull) bool { return len(p.passedWith(c)) > 0 }
			if lists(w.reported(a, root), c) && !slices.ContainsFunc(w.pulls, hasShown) {
				w.violate(queueShowsNoNews, "no pull request passed with %s", c)
			}
		}
	}
}

// auditCheckedDestroys holds the green check of a pull request's head to the consent for each destroy that it lists.
func (w *world) auditCheckedDestroys(a attempt) {
	for _, c := range a.destroys() {
		root := a.commit.code.rootAt(c.state)
		waiver := rule{list: disposable, name: c.name}
		isWaived := a.base.code.rules[waiver] || w.tip().code.rules[waiver]
		hasOwn := a.pull.hasEntry(w.setting.layout.rootName(a.commit.code, root), addressOf(c.name))
		isBorrowed := a.isInBase(c) && slices.ContainsFunc(w.pulls, func(p *pull) bool {
			return a.base.history[p.merge] && p.consentsTo(c) && !w.books.used[proof{pull: p, change: c}]
		})
		if lists(w.reported(a, root), c) && !isWaived && !hasOwn && !isBorrowed {
			w.violate(checkNeedsConsent, "%s passes with %s", a.job, c)
		}
	}
}

// isInBase reports whether the base's code asks for the destroy too.
func (a attempt) isInBase(c change) bool {
	root := a.commit.code.rootAt(c.state)
	ofBase := changesBetween(c.state, a.before[c.state], a.base.code.specsOf(root))
	return a.base.code.dirs[root] != "" && slices.ContainsFunc(ofBase, func(other change) bool { return other.action == c.action && c.destroysSameID(other) })
}
