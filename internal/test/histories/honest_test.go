package histories

import (
	"maps"
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
)

const (
	honestCheckPasses = "an honest pull request passes once its advice is followed"
	honestRunApplies  = "an honest, orderly history always applies"
)

// honestMoves plan, consent, approve and merge in turn, and run their jobs in order. Each leaves the states as main
// wants them.
var honestMoves = []moveKind{
	{weight: 5, play: (*world).shipInOrder},
	{weight: 2, play: (*world).revertInOrder},
	{weight: 3, play: (*world).mergeTwoQuickly},
}

// honestInserts are the honest ones of anyInserts.
var honestInserts = []moveKind{{weight: 1, play: (*world).queueTwoInOrder}}

func (w *world) shipInOrder(m move) { w.landAndApply(w.openWith(m.edits, mainBranch), m) }

func (w *world) revertInOrder(m move) {
	p := w.pickRevert(m)
	if p != nil {
		w.landAndApply(p, m)
	}
}

func (w *world) landAndApply(p *pull, m move) {
	w.getReady(p, m)
	w.mustApply(w.mustMerge(p, m.style))
	w.mustEqualMain()
}

// mergeTwoQuickly merges changes to two resources before either is applied. If late, the second is planned after the
// first has been merged. If unruly, GitHub drops the first run from its queue.
func (w *world) mergeTwoQuickly(m move) {
	firstEdit, secondEdit := w.twoApart(m)
	first := w.openWith([]edit{firstEdit}, mainBranch)
	w.getReady(first, m)
	var firstRun *job
	if m.late {
		firstRun = w.mustMerge(first, m.style)
	}
	second := w.openWith([]edit{secondEdit}, mainBranch)
	w.getReady(second, m)
	if !m.late {
		firstRun = w.mustMerge(first, m.style)
	}
	secondRun := w.mustMerge(second, m.style)
	if w.broken != nil {
		return
	}
	w.runOvertaken(firstRun, m.unruly)
	w.mustApply(secondRun)
	w.mustEqualMain()
}

// twoApart returns a move's edits as two of different resources.
func (w *world) twoApart(m move) (first, second edit) {
	first = m.edits[0]
	second = m.second
	if !slices.Contains(resourceEdits, first.kind) {
		first.kind = setInput
	}
	if first.target(w.tip().code) == second.target(w.tip().code) {
		second.resource = (second.resource + 1) % len(resourceNames)
	}
	return first, second
}

// runOvertaken runs a job whose commit is no longer the tip. It must pass, unless it would destroy something in a root
// that a newer commit affects: that it may leave to the newer run.
func (w *world) runOvertaken(j *job, drop bool) {
	if drop {
		w.run(j, dropped)
		return
	}
	mayYield := slices.ContainsFunc(j.commit.code.roots(), func(root string) bool {
		name := j.commit.code.states[root]
		changes := changesBetween(name, w.machine.state(name), j.commit.code.specsOf(root))
		return slices.ContainsFunc(changes, change.destroys) && !sameRoot(j.commit.code, w.tip().code, root)
	})
	w.run(j, noMishap)
	yielded := mayYield && j.report.Reason() == result.ReasonSuperseded
	if !j.green && !yielded {
		w.violate(honestRunApplies, "%s should pass. It says: %s", j, complaint(j.report))
	}
}

func (w *world) getReady(p *pull, m move) {
	w.followAdvice(p, m.unruly)
	if !p.isGreen() {
		w.violate(honestCheckPasses, "%s should pass. It says: %s", p.check, complaint(p.check.report))
	}
}

// mustMerge returns nil only once a promise is broken.
func (w *world) mustMerge(p *pull, style mergeStyle) *job {
	if w.broken != nil {
		return nil
	}
	j := w.merge(p, style)
	if j == nil {
		group := w.ended[len(w.ended)-1]
		w.violate(honestCheckPasses, "%s should pass. It says: %s", group, complaint(group.report))
	}
	return j
}

func (w *world) mustApply(j *job) {
	if w.broken != nil {
		return
	}
	w.run(j, noMishap)
	if !j.green {
		w.violate(honestRunApplies, "%s should pass. It says: %s", j, complaint(j.report))
	}
}

func (w *world) mustEqualMain() {
	wanted := w.tip().code
	for _, root := range wanted.roots() {
		live := w.machine.state(wanted.states[root]).specs()
		if !maps.Equal(live, wanted.specsOf(root)) {
			w.violate(honestRunApplies, "%s holds %v, and main says %v", wanted.states[root], live, wanted.specsOf(root))
		}
	}
}
