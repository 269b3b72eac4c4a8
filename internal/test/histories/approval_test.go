package histories

import "slices"

type approval struct {
	id        int64
	login     string
	plansSeen int      // how many of the pull request's plans came before it
	linesSeen []string // those that had been printed by then
	dismissed bool
}

func (w *world) approve(p *pull, login string) {
	id := w.github.AddReview(p.number, login, "APPROVED")
	p.approvals = append(p.approvals, &approval{id: id, login: login, plansSeen: len(p.plans), linesSeen: slices.Clone(w.lines)})
	w.tell("approve", "a %s approves #%d", login, p.number)
}

// isApprovedFor needs a standing approval from someone with write access who could see that this object is destroyed.
func (p *pull) isApprovedFor(c change) bool {
	return slices.ContainsFunc(p.approvals, func(a *approval) bool {
		return a.login == reviewer && !a.dismissed && p.showsDestroy(p.plans[:a.plansSeen], c)
	})
}

// showsDestroy is false once the object that the plans showed is gone, though another may have its id.
func (p *pull) showsDestroy(plans []shownPlan, c change) bool {
	isShown := slices.ContainsFunc(plans, func(plan shownPlan) bool { return slices.ContainsFunc(plan.changes, c.destroysSameID) })
	return isShown && !slices.ContainsFunc(p.outlived, c.destroysSameID)
}

// spendApprovals spares an open pull request: if its next plan destroys the same id, nobody can tell the two apart.
func (w *world) spendApprovals(applied change) {
	for _, p := range w.pulls {
		if applied.destroys() && !p.isOpen() {
			p.outlived = append(p.outlived, applied)
		}
	}
}
