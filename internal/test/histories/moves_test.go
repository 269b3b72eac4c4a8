package histories

import (
	"maps"
	"slices"
)

// anyMoves is everything that a team can do, in any order.
var anyMoves = []moveKind{
	{weight: 19, play: (*world).ship},
	{weight: 3, play: (*world).overlap},
	{weight: 8, play: (*world).propose},
	{weight: 5, play: (*world).openUnread},
	{weight: 5, play: (*world).pushToPull},
	{weight: 4, play: (*world).updateBranch},
	{weight: 5, play: (*world).pasteConsent},
	{weight: 2, play: (*world).approveAny},
	{weight: 3, play: (*world).dismiss},
	{weight: 3, play: (*world).retarget},
	{weight: 14, play: (*world).mergeAny},
	{weight: 4, play: (*world).mergeUnread},
	{weight: 7, play: (*world).revert},
	{weight: 3, play: (*world).pushDirectly},
	{weight: 2, play: (*world).overtake},
	{weight: 2, play: (*world).forcePush},
	{weight: 4, play: (*world).runAny},
	{weight: 3, play: (*world).drop},
	{weight: 5, play: (*world).fail},
	{weight: 8, play: (*world).rerun},
	{weight: 3, play: (*world).changeOutside},
}

// anyInserts are put between those moves once they are drawn, so that a seed also gives a history without them.
var anyInserts = []moveKind{
	{weight: 4, play: (*world).postAny},
	{weight: 2, play: (*world).replayComment},
	{weight: 2, play: (*world).settle},
	{weight: 2, play: (*world).queueAnyTwo},
}

func anyJob(*job) bool { return true }

// runUnlessLate takes nil for no job.
func (w *world) runUnlessLate(j *job, m move) {
	if !m.late {
		w.runIfWaiting(j)
	}
}

// pasteConsent answers the denial of an open pull request, or else that of the last push.
func (w *world) pasteConsent(m move) {
	p := pickAmong(w.pulls, m.pick, func(p *pull) bool { return p.isOpen() && !p.isGreen() })
	if p != nil && w.paste(p, m.unruly) {
		w.runUnlessLate(p.check, m)
		return
	}
	last := pickAmong(w.ended, 0, func(j *job) bool { return j.event == pushEvent })
	isPasted := w.pasteOnMain(last)
	if isPasted {
		w.runUnlessLate(w.tipRun, m)
	}
}

// pasteOnMain pushes the consent that the run of a push printed, if any.
func (w *world) pasteOnMain(denied *job) bool {
	printed := w.printedConsents(denied, -len(w.tips))
	if len(printed) == 0 {
		return false
	}
	c := w.tip().code.clone()
	maps.Copy(c.consents, printed)
	w.tell("paste on main", "the consent that %s printed is pushed to main: push %d", denied, len(w.tips))
	w.advanceMain(w.commit(c, w.tip()))
	return true
}

func (w *world) pushDirectly(m move) {
	c, what := w.edited(w.tip().code, m.edits)
	w.tell("push directly", "push %d, straight to main, %s", len(w.tips), what)
	w.runUnlessLate(w.advanceMain(w.commit(c, w.tip())), m)
}

// overtake ships a change, and before its run starts edits the same things again, straight on main.
func (w *world) overtake(m move) {
	w.ship(move{edits: m.edits, style: m.style, late: true})
	m.edits = slices.Clone(m.edits)
	m.edits[0].variant = 1
	w.pushDirectly(m)
}

// forcePush takes main back to where it once was, and if unruly puts a new commit on that.
func (w *world) forcePush(m move) {
	to := pickAmong(w.tips, m.pick, func(c *commit) bool { return c != w.tip() && w.tip().history[c] })
	if to == nil {
		return
	}
	back := slices.Index(w.tips, to)
	what := "adds nothing"
	if m.unruly {
		var c code
		c, what = w.edited(to.code, m.edits)
		to = w.commit(c, to)
	}
	w.tell("force-push", "push %d forces main back to push %d, and %s", len(w.tips), back, what)
	w.runUnlessLate(w.advanceMain(to), m)
}

func (w *world) runAny(m move) {
	w.endOldest(noMishap)
	j := pickAmong(w.waiting, m.pick, anyJob)
	if j != nil {
		w.run(j, noMishap)
	}
}

func (w *world) drop(m move) {
	w.endOldest(cancelled)
	j := pickAmong(w.waiting, m.pick, anyJob)
	if j != nil {
		w.run(j, dropped)
	}
}

// fail ships a change to have a job to fail, if none is waiting. If unruly, a push's later step hangs rather than fails.
func (w *world) fail(m move) {
	if len(w.waiting) == 0 {
		m.late = true
		w.ship(m)
	}
	j := pickAmong(w.waiting, m.pick, anyJob)
	switch {
	case j == nil:
	case j.event == pushEvent && m.mishap == laterStepFails && m.unruly:
		w.run(j, runGoesOn)
	default:
		w.run(j, m.mishap)
	}
}

// rerun takes the run of a push, or if unruly a pull request's check.
func (w *world) rerun(m move) {
	event := pushEvent
	if m.unruly {
		event = pullEvent
	}
	j := pickAmong(w.ended, m.pick, func(j *job) bool { return j.event == event })
	if j != nil {
		w.run(j, noMishap)
	}
}

// changeOutside is an apply from someone's own machine: terraform_data has nothing else that could drift.
func (w *world) changeOutside(m move) {
	id := m.second.target(w.tip().code)
	name := w.tip().code.states[id.root]
	before := w.machine.state(name)
	held := before.objects[id.name]
	switch {
	case held.id == "":
		held = w.firstObject(id.root, id.name)
	case m.second.kind == setInput:
		held.input = another(held.input, inputPrefix(id.name), m.second.variant)
	case m.second.kind == setTrigger:
		held.trigger = another(held.trigger, "t", m.second.variant)
	default:
		held = object{}
	}
	after := before.with(id.name, held)
	w.machine.setState(name, after)
	w.tell("change outside", "someone applies %v by hand", changesBetween(name, before, after.specs()))
}
