package gate

import (
	"github.com/tfwarden/tfwarden/internal/actions"
)

// CanBeSuperseded reports whether a newer commit on the run's branch matters to a plan with changes.
func CanBeSuperseded(w *actions.Workflow, destroys int, sealedDestroyPlan bool) bool {
	// The teardown of a merged pull request's own environment has no later run to leave it to.
	teardown := w.Merged && sealedDestroyPlan
	// The ref of an open pull request's event can be its target, whose commits are another line.
	preview := w.PullRequest != 0 && !w.Merged && destroys == 0
	return w.Branch() != "" && !teardown && !preview
}

// Succession is what is known of a plan whose branch has a newer commit.
type Succession struct {
	TipAffects bool // the branch's tip has other code for the root
	Destroys   bool
	Moves      bool // the run's commit points the root at another state
	Requested  bool // a comment asked for the plan of the branch's tip
	Dropped    bool // a forced push took the run's commit off the branch
	Rerun      bool // this is not the job's first attempt
	Reverted   bool // the tip has one of the root's files as it was before this change
	Overtaken  bool // a later run with other code for the root has ended, or said that it applied the root
}

// WhySuperseded decides whether the plan is left to the newer commit's run, and is
// "" if not. The first of two quick merges goes ahead, since nothing is ahead of it.
func WhySuperseded(s Succession) string {
	switch {
	case s.Overtaken: // though the tip may want the same, a commit in between did not
		return "it could take the root back behind a later run"
	case !s.TipAffects:
		return ""
	case s.Requested:
		return "a comment applies only the branch's tip"
	case s.Destroys: // the newer commit may be the revert that is meant to save it
		return "this plan destroys something"
	case s.Moves: // it may point the root back, or on to a third
		return "this commit points the root at another state"
	case s.Dropped:
		return "its commit is no longer on the branch"
	case s.Rerun:
		return "this is an old job that is run again"
	case s.Reverted:
		return "a file that it changed has been reverted or removed"
	}
	return ""
}
