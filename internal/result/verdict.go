package result

import "slices"

// State ranks outcomes from the least to the most alarming.
type State int

// The states.
const (
	StateNoChanges State = iota
	StateChanges
	StateDestroy // changes with destroys that have their consent
	StateDenied
	StateError
)

// States lists every State by its name, in order.
var States = []string{"no-changes", "changes", "destroy", "denied", "error"}

func (s State) String() string { return States[s] }

// Verdict is the verdict output.
func (s State) Verdict() string {
	if s >= StateDenied {
		return s.String()
	}
	return "passed"
}

func (f *Failure) state() State {
	switch {
	case f == nil:
		return StateNoChanges
	case f.Reason.IsRefusal():
		return StateDenied
	}
	return StateError
}

// State is the root's outcome.
func (r *Root) State() State {
	switch {
	case r.Failure != nil:
		return r.Failure.state()
	case r.inventory().HasGap(GapFailed):
		return StateError
	case len(r.Guard.Denials) > 0 || r.Blocked() > 0 || r.PolicyDenials() > 0:
		return StateDenied
	case r.Removed, r.LeavesState:
		return StateDestroy
	case r.Drift == nil && slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Action.Destroys() && !c.IsRoutine }):
		return StateDestroy
	case r.HasChanges():
		return StateChanges
	}
	return StateNoChanges
}

// Passes reports whether the root is neither denied nor failed.
func (r *Root) Passes() bool { return r.State() < StateDenied }

// Reason is why the root does not pass, or "".
func (r *Root) Reason() Reason {
	switch {
	case r.Failure != nil:
		return r.Failure.Reason
	case r.inventory().HasGap(GapFailed):
		return ReasonPlan
	case r.Passes():
		return ""
	}
	return ReasonDenied
}

// HasChanges reports whether an apply would do anything, or for a drift check
// whether it found any. Reading a data source is no change.
func (r *Root) HasChanges() bool {
	if r.Drift != nil {
		return len(r.Drift.Findings) > 0
	}
	return r.Removed || len(r.Changes)+len(r.Outputs)+len(r.Invocations)+len(r.Deferred) > 0
}

// Destroys counts the changes that need consent.
func (r *Root) Destroys() int {
	n := 0
	for i := range r.Changes {
		if r.Changes[i].Action.Destroys() {
			n++
		}
	}
	return n
}

// Blocked counts the changes that are blocked.
func (r *Root) Blocked() int {
	n := 0
	for i := range r.Changes {
		if r.Changes[i].Blocked {
			n++
		}
	}
	return n
}

// BlockedAddresses lists the addresses of the blocked changes, each once: a
// deposed object repeats the address of the current one. It is never nil.
func (r *Root) BlockedAddresses() []string {
	var addresses []string
	for i := range r.Changes {
		if c := &r.Changes[i]; c.Blocked {
			addresses = append(addresses, c.Address)
		}
	}
	return distinct(addresses)
}

// PolicyDenials counts the policy findings that deny the plan.
func (r *Root) PolicyDenials() int {
	n := 0
	for _, v := range r.Policy {
		if v.Deny {
			n++
		}
	}
	return n
}

// State is the worst outcome of the run.
func (r *Run) State() State {
	worst := r.Failure.state()
	for i := range r.Roots {
		worst = max(worst, r.Roots[i].State())
	}
	return worst
}

// Reason is why the run did not pass, or "".
func (r *Run) Reason() Reason {
	worst := r.State()
	if worst < StateDenied {
		return ""
	}
	if r.Failure.state() == worst {
		return r.Failure.Reason
	}
	for i := range r.Roots {
		root := &r.Roots[i]
		if root.Failure.state() == worst || root.State() == StateError {
			return root.Reason()
		}
	}
	return ReasonDenied
}

// HasChanges reports whether any root has changes.
func (r *Run) HasChanges() bool {
	return slices.ContainsFunc(r.Roots, func(root Root) bool { return root.HasChanges() })
}

// ExitCode is the exitcode output, which follows the tool's -detailed-exitcode.
func (r *Run) ExitCode() int {
	switch {
	case r.State() == StateError:
		return 1
	case r.HasChanges():
		return 2
	case r.Failure != nil || slices.ContainsFunc(r.Roots, func(root Root) bool { return root.Failure != nil }):
		return 1 // refused before there was a plan, which is not "no changes"
	}
	return 0
}

// Counts totals the changes of all roots.
func (r *Run) Counts() Counts {
	var total Counts
	for i := range r.Roots {
		total.add(Count(r.Roots[i].Changes))
	}
	return total
}

// Blocked lists the blocked addresses, each once.
func (r *Run) Blocked() []string {
	var addresses []string
	for i := range r.Roots {
		addresses = append(addresses, r.Roots[i].BlockedAddresses()...)
	}
	return distinct(addresses)
}

// distinct keeps the first of each text. It is never nil, so that in JSON it is a list.
func distinct(texts []string) []string {
	kept := []string{}
	seen := map[string]bool{}
	for _, text := range texts {
		if !seen[text] {
			seen[text] = true
			kept = append(kept, text)
		}
	}
	return kept
}
