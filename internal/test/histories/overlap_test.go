package histories

import "slices"

// overlap merges a change, and lets the run of a newer push get through its step before the change's own starts.
// If late, the newer run goes on even after that. If unruly, it is cancelled first.
func (w *world) overlap(m move) {
	p := w.openWith(m.edits, mainBranch)
	w.shipPull(p, move{style: m.style, late: true})
	if p.isOpen() {
		return
	}
	older := w.waiting[len(w.waiting)-1]
	w.supersede(p, m)
	newer := w.waiting[len(w.waiting)-1]
	w.run(newer, runGoesOn)
	if m.unruly {
		w.end(newer, cancelled)
	}
	w.runIfWaiting(older)
	if !m.late {
		w.end(newer, noMishap)
	}
}

// supersede reverts the pull request that was just merged, or edits the same things again, in another or straight on
// main. The push's job waits.
func (w *world) supersede(p *pull, m move) {
	again := move{edits: slices.Clone(m.edits), style: m.style, late: true}
	switch m.pick {
	case 0:
		again.edits = append(again.edits, m.second)
		w.ship(again)
	case 1:
		w.pushDirectly(again)
	default:
		w.shipPull(w.openRevert(p), again)
	}
}

// endOldest ends the run that has been going for longest, if any.
func (w *world) endOldest(m mishap) {
	if len(w.going) > 0 {
		w.end(w.going[0], m)
	}
}

// end concludes a run whose step is over, unless it has ended already.
func (w *world) end(j *job, m mishap) {
	at := slices.Index(w.going, j)
	if at < 0 {
		return
	}
	w.going = slices.Delete(w.going, at, at+1)
	if m == cancelled {
		j.green = false
		w.tell(string(m), "%s is cancelled", j)
	} else {
		w.tell("end late", "%s ends", j)
	}
	w.finish(j, m)
}
