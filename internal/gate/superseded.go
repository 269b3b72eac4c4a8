package gate

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// MustBeNewest reports whether a plan may be applied only from the newest commit
// that affects its root. Names and ids repeat, so an old job that is run again
// could destroy what a later change made anew.
func MustBeNewest(w *actions.Workflow, destroys int, sealedDestroyPlan bool) bool {
	// The teardown of a merged pull request's own environment has no later run to leave it to.
	teardown := w.Merged && sealedDestroyPlan
	return destroys > 0 && w.Branch() != "" && !teardown
}

// Successors looks at the commits that the branch has after the run's own.
type Successors struct {
	Branch string
	Files  *change.Files
	Tree   *roots.Tree
	Known  []roots.Root
}

// CheckNewest refuses a root that one of them affects.
func (s Successors) CheckNewest(ctx context.Context, root roots.Root) error {
	newer, err := s.Files.SinceCheckout(ctx)
	if err != nil {
		return result.Failf(result.ReasonInput, "find out whether a newer commit supersedes this one: %v. "+
			"Give the job a token with `contents: read`, and run again", err)
	}
	if !newer.Incomplete && len(newer.Paths) == 0 {
		return nil
	}
	if len(s.Tree.Affected([]roots.Root{root}, s.Known, newer)) == 0 {
		return nil
	}
	return result.Failf(result.ReasonSuperseded, "Nothing was applied: this plan destroys something, and a newer commit on %s affects the root. "+
		"Let the run for that commit apply both, or start one on the branch's tip.", prose.Code(s.Branch))
}
