package histories

import (
	"slices"
	"strconv"

	"github.com/tfwarden/tfwarden/internal/result"
)

const refusalHasWayOut = "every refusal has a way out that works"

// maxRecoveries allows for a run that must first start at all, and then needs consent to a move, an approval for each of
// two roots, and a fingerprint.
const maxRecoveries = 5

// recoverTip does what the tip's run prints until it is green. auditTip then holds the states to main.
func (w *world) recoverTip() {
	for range maxRecoveries {
		if w.broken != nil || w.tipIsGreen() {
			return
		}
		w.followRefusal(w.tipRun)
	}
	if !w.tipIsGreen() {
		w.violate(refusalHasWayOut, "%s is still red. It says: %s", w.tipRun, complaint(w.tipRun.report))
	}
}

func (w *world) tipIsGreen() bool { return w.tipRun == nil || w.tipRun.green }

// followRefusal ends with another attempt at the tip, which may be a new one.
func (w *world) followRefusal(red *job) {
	w.tally["recovery"]++
	isPasted := w.pasteOnMain(red)
	if !isPasted {
		w.applyByHand(red)
	}
	w.run(w.tipRun, noMishap)
}

func (w *world) applyByHand(red *job) {
	for _, o := range w.printedOrders(red) {
		manual := w.runManually(o)
		// If the plan has changed since it was read, the next run prints a new order.
		if asksForApproval(manual) && manual.report.Reason() != result.ReasonPlanChanged {
			w.getApproval(manual)
			return
		}
	}
}

// getApproval turns to the pull request of `pr-number`. An approval counts only for destroys that were posted there, so
// any others take a new pull request that touches their root.
func (w *world) getApproval(manual *job) {
	protects := attempt{job: manual}.protects
	needed := slices.DeleteFunc(slices.Clone(manual.order.read), func(c change) bool { return !c.destroys() || !protects(c) })
	if len(needed) == 0 {
		w.violate(refusalHasWayOut, "%s asks for an approval, and destroys nothing that is protected", manual)
		return
	}
	named := pickAmong(w.pulls, 0, func(p *pull) bool { return strconv.Itoa(p.number) == manual.order.inputs["pr-number"] })
	if named != nil && named.lastShowed(manual.order.root, needed) && !advises(manual, "are used up") {
		w.approve(named, reviewer)
		w.runManually(manual.order)
		return
	}
	if !advises(manual, "new pull request") {
		w.violate(refusalHasWayOut, "no pull request can be approved for %v, and nothing says to open one", needed)
	}
	wanted := w.tip().code
	touch := edit{kind: setInput, root: slices.Index(wanted.roots(), wanted.rootAt(needed[0].state))}
	touch.resource = slices.IndexFunc(resourceNames, func(name string) bool { return name != needed[0].name })
	w.ship(move{edits: []edit{touch}, late: true})
}

// lastShowed reports whether the pull request's comment, as its last check left it, has all these destroys for the root.
// A delete does not stand for a replacement.
func (p *pull) lastShowed(rootName string, destroys []change) bool {
	var posted []change
	for _, plan := range p.plans {
		if plan.root == rootName && plan.report == p.plans[len(p.plans)-1].report {
			posted = plan.changes
		}
	}
	isMissing := func(c change) bool {
		isSame := func(shown change) bool { return shown.action == c.action && c.destroysSameID(shown) }
		return !slices.ContainsFunc(posted, isSame) || slices.ContainsFunc(p.outlived, c.destroysSameID)
	}
	return !slices.ContainsFunc(destroys, isMissing)
}
