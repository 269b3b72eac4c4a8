package histories

import (
	"slices"
	"strconv"
)

const refusalHasWayOut = "from any refusal, doing what it prints ends in a green apply within two steps"

// maxSteps counts doing all that one report prints as a step.
const maxSteps = 2

// settle lets every job end, and then does what the tip's run prints until it is green. auditTip holds the states to main.
func (w *world) settle(move) {
	for w.broken == nil && len(w.waiting) > 0 {
		w.run(w.waiting[0], noMishap)
	}
	for len(w.going) > 0 {
		w.endOldest(noMishap)
	}
	if !w.tipIsGreen() { // it may never have started, or have spoken of a state that has changed since
		w.run(w.tipRun, noMishap)
	}
	for step := 0; w.broken == nil && !w.tipIsGreen(); step++ {
		if step == maxSteps {
			w.violate(refusalHasWayOut, "%s is still red. It says: %s", w.tipRun, complaint(w.tipRun.report))
			return
		}
		w.followRefusal(w.tipRun)
	}
}

func (w *world) tipIsGreen() bool { return w.tipRun == nil || w.tipRun.green }

// followRefusal ends with another attempt at the tip, which may be a new one.
func (w *world) followRefusal(red *job) {
	w.tally["recovery"]++
	for _, o := range w.printedUnlocks(red) {
		w.runManually(o)
	}
	for _, o := range red.orders {
		w.followOrder(red, o)
	}
	needApproval := w.rootsToTouch(red)
	w.pasteOnMain(red)
	if len(needApproval) > 0 {
		w.shipTouching(needApproval, advises(red, "have a second person approve that plan before you merge"))
	}
	w.waiting = slices.DeleteFunc(w.waiting, func(j *job) bool { return j.event == pushEvent })
	w.run(w.tipRun, noMishap)
}

func (w *world) followOrder(red *job, o order) {
	if w.setting.byComment && o.line != "" {
		w.postAsPrinted(red, o)
		return
	}
	named := pickAmong(w.pulls, 0, func(p *pull) bool { return strconv.Itoa(p.number) == o.inputs["pr-number"] })
	if named != nil && advises(red, "must approve pull request") {
		w.approve(named, reviewer)
	}
	w.runManually(o)
}

// rootsToTouch returns the roots for which the report asks for a new pull request.
func (w *world) rootsToTouch(red *job) []string {
	return slices.DeleteFunc(red.commit.code.roots(), func(root string) bool {
		return !helpSays(w.reported(attempt{job: red}, root), "open a new pull request that touches the root")
	})
}

// shipTouching merges a pull request that edits in each root a resource that is not protected.
func (w *world) shipTouching(roots []string, approveUnasked bool) {
	wanted := w.tip().code
	var touches []edit
	for _, root := range roots {
		resource := slices.IndexFunc(resourceNames, func(name string) bool { return !wanted.rules[rule{list: protect, name: name}] })
		touches = append(touches, edit{kind: setInput, root: slices.Index(wanted.roots(), root), resource: max(resource, 0)})
	}
	p := w.openWith(touches, mainBranch)
	if approveUnasked {
		w.followAdvice(p, false)
		w.approve(p, reviewer)
	}
	w.shipPull(p, move{late: true})
}
