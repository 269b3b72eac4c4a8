package histories

import "slices"

// ship takes a change from its opening to its merge.
func (w *world) ship(m move) { w.shipPull(w.openWith(m.edits, mainBranch), m) }

func (w *world) shipPull(p *pull, m move) {
	w.followAdvice(p, m.unruly)
	if p.isGreen() {
		w.runUnlessLate(w.merge(p, m.style), m)
	}
}

// propose leaves a pull request ready to merge.
func (w *world) propose(m move) { w.followAdvice(w.openWith(m.edits, mainBranch), m.unruly) }

// openUnread opens a pull request, and nobody reads its check.
func (w *world) openUnread(m move) {
	target := mainBranch
	if m.unruly {
		target = looseBranch
	}
	w.runUnlessLate(w.openWith(m.edits, target).check, m)
}

// mergeUnread opens a pull request, and an admin merges it whatever its check says. If unruly, before it has run.
func (w *world) mergeUnread(m move) {
	p := w.openWith(m.edits, mainBranch)
	if !m.unruly {
		w.runIfWaiting(p.check)
	}
	w.runUnlessLate(w.merge(p, m.style), m)
}

func (w *world) pushToPull(m move) {
	p := pickAmong(w.pulls, m.pick, (*pull).isOpen)
	if p == nil {
		return
	}
	c, what := w.edited(p.head.code, m.edits)
	w.tell("push", "a push to #%d %s", p.number, what)
	w.setHead(p, w.commit(c, p.head))
	w.runUnlessLate(p.check, m)
}

func (w *world) updateBranch(m move) {
	p := pickAmong(w.pulls, m.pick, func(p *pull) bool { return p.isOpen() && !p.head.history[w.tip()] })
	if p == nil {
		return
	}
	merged, clean := mergeCommits(p.head, w.tip())
	if !clean {
		return
	}
	w.tell("update the branch", "main is merged into #%d", p.number)
	w.setHead(p, w.commit(merged, p.head, w.tip()))
	w.runUnlessLate(p.check, m)
}

func (w *world) approveAny(m move) {
	p := pickAmong(w.pulls, m.pick, (*pull).isOpen)
	if p == nil {
		return
	}
	login := reviewer
	if m.unruly {
		login = stranger
	}
	w.approve(p, login)
	if p.check != nil && !m.late {
		w.run(p.check, noMishap)
	}
}

// dismiss leaves the check green, and if unruly someone merges on that. If no approval stands, it first proposes to
// replace db, which may need one.
func (w *world) dismiss(m move) {
	stands := func(a *approval) bool { return !a.dismissed }
	isApproved := func(p *pull) bool { return p.isOpen() && slices.ContainsFunc(p.approvals, stands) }
	if !slices.ContainsFunc(w.pulls, isApproved) && w.tip().code.rules[rule{list: protect, name: "db"}] {
		w.followAdvice(w.openWith([]edit{{kind: setTrigger}}, mainBranch), false)
	}
	p := pickAmong(w.pulls, m.pick, isApproved)
	if p == nil {
		return
	}
	newest := pickAmong(p.approvals, 0, stands)
	newest.dismissed = true
	w.github.DismissReview(p.number, newest.id)
	w.tell("dismiss", "the %s's approval of #%d is dismissed", newest.login, p.number)
	if m.unruly && p.target == mainBranch {
		w.runUnlessLate(w.merge(p, m.style), m)
	}
}

// retarget starts no check, since a workflow does not run on `edited` unless it asks to. Someone may re-run the old one.
func (w *world) retarget(m move) {
	p := pickAmong(w.pulls, m.pick, (*pull).isOpen)
	if p != nil {
		w.switchTarget(p, m)
	}
}

func (w *world) switchTarget(p *pull, m move) {
	p.target = map[string]string{mainBranch: looseBranch, looseBranch: mainBranch}[p.target]
	w.github.Retarget(p.number, p.target)
	w.tell("retarget", "#%d is retargeted to %s", p.number, p.target)
	if p.check != nil && !m.late {
		w.run(p.check, noMishap)
	}
}

func (w *world) mergeAny(m move) {
	p := pickAmong(w.pulls, m.pick, func(p *pull) bool { return p.isOpen() && (p.isGreen() || m.unruly) })
	if p == nil {
		return
	}
	if p.target != mainBranch {
		w.switchTarget(p, m)
	}
	if p.isGreen() || m.unruly {
		w.runUnlessLate(w.merge(p, m.style), m)
	}
}

func (w *world) pickRevert(m move) *pull {
	merged := pickAmong(w.pulls, m.pick, func(p *pull) bool { return w.tip().history[p.merge] })
	if merged == nil {
		return nil
	}
	return w.openRevert(merged)
}

func (w *world) revert(m move) {
	p := w.pickRevert(m)
	if p != nil {
		w.shipPull(p, m)
	}
}
