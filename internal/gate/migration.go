package gate

import (
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// OldState is what the guard is told of a state that a root has left.
type OldState struct {
	Since     string // the newest commit that had the root there
	NextSince string // the same for the state that it had next, if it has left that one too
	// MayHaveMoved says that the change has a new root, too.
	MayHaveMoved bool
	// SeesCopies says that this job would find a copy of the state in any of the new roots.
	SeesCopies bool
	// HadNoBackend says that the deleted directory declared none, and so may never have had a state.
	HadNoBackend bool
	// Lookalikes are the new roots whose states have all the names of this one, for what may be other objects.
	Lookalikes []string
}

// Explain adds to a denial what the guard cannot know.
func (s OldState) Explain(root *result.Root) {
	if root.Passes() {
		return
	}
	for _, text := range s.advice() {
		root.Guard.Help = append(root.Guard.Help, result.Help{Text: text})
	}
}

func (s OldState) advice() []string {
	var texts []string
	if s.NextSince != "" {
		texts = append(texts, "The root has left two states since the last successful run. This is about the one that it had at "+
			prose.Code(s.Since[:min(len(s.Since), 7)])+", which a later pull request's entry does not cover.")
	}
	if s.HadNoBackend {
		texts = append(texts, "The directory declared no backend, but a job may have given it one. "+
			"If it was an example or an unused module, it has no state, and that entry is all it needs.")
	}
	switch {
	case len(s.Lookalikes) > 0:
		texts = append(texts, whyNoCopy("The state of "+prose.Codes(s.Lookalikes, 5))+" "+lookalikeRemedy)
	case !s.MayHaveMoved:
	case s.SeesCopies && !s.HadNoBackend:
		texts = append(texts, "If the root has only moved, do not add that entry: the new root would create everything again. "+
			"Copy the state with `init -migrate-state`, keep the old one until the merge is applied, and run this job again. "+namesNeedBoth)
	default:
		texts = append(texts, "If the root has a state and has only moved, first copy the state with `init -migrate-state`, "+
			"or the new root would create everything again. Then add that entry, because this job cannot check the copy.")
	}
	return texts
}

func whyNoCopy(state string) string {
	return state + " has resources of the same names as the old one, but a name does not show that they are the same objects: " +
		"another server can have such roles or databases too."
}

const (
	lookalikeRemedy = "If you copied the state there, give up the old one. If not, it is probably another environment's: correct the backend."
	namesNeedBoth   = "If its resources have only names, as database roles do, the check still fails after the copy, and then needs the consent too."
)

// Relocation is what is known of a root that the change points at another state.
type Relocation struct {
	OldState
	Differs []string // the names of the settings
	// RenamedFrom is the root's former name or directory, if nothing else is seen to differ.
	RenamedFrom string
	Old, New    plan.Inventory
	Unread      error // why one of the two states was not read
	Marks       review.StateMarks
}

// isComparable reports whether both states were read, and the new one holds something.
func (r Relocation) isComparable() bool { return r.Unread == nil && !r.New.IsEmpty() }

// IsLookalike reports whether only names suggest that the new state is a copy.
func (r Relocation) IsLookalike() bool { return r.isComparable() && r.New.IsLookalikeOf(r.Old) }

// needsMarks reports whether only an earlier run can have seen a copy in the new state.
func (r Relocation) needsMarks() bool {
	return r.isComparable() && (r.IsLookalike() || len(r.New.Lacking(r.Old)) > 0)
}

// IsMigration decides whether the new state has taken over from the old, and
// says what happened in either case. Addresses would not do: another environment's
// state has the same ones, for other objects.
func IsMigration(r Relocation) (migrated bool, what string) {
	if r.RenamedFrom != "" {
		return false, "The change renames the root from " + prose.Code(r.RenamedFrom) + ", and its state is now empty. " +
			"If the backend's key or the workspace follows the name, this is another state: give the root the old one again, or move it."
	}
	what = "The change points the root at another state: its " + prose.Codes(r.Differs, 5) + " differs from the base commit's."
	lacking := r.New.Lacking(r.Old)
	switch {
	case r.Unread != nil:
		return false, what + " The two could not be compared, because " + r.Unread.Error() + "."
	case r.New.IsEmpty():
		return false, what + " The new state is empty."
	case r.needsMarks() && r.Marks.WasCopy && r.Marks.WasApplied:
		return true, what + " The new state held every resource of the old one until an apply changed it, so this is a migration."
	case r.IsLookalike():
		return false, what + " " + whyNoCopy("The new state")
	case len(lacking) > 0:
		return false, what + " The new state lacks " + prose.Codes(lacking, 5) + "."
	}
	return true, what + " The new state holds every resource that the old one does, so this is a migration."
}
