package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// CanBeSuperseded reports whether a newer commit on the run's branch matters to a plan with changes.
func CanBeSuperseded(w *actions.Workflow, destroys int, sealedDestroyPlan bool) bool {
	// The teardown of a merged pull request's own environment has no later run to leave it to.
	teardown := w.Merged && sealedDestroyPlan
	// The ref of an open pull request's event can be its target, whose commits are another line.
	preview := w.PullRequest != 0 && !w.Merged && destroys == 0
	return w.Branch() != "" && !teardown && !preview
}

// Succession is what is known of a plan whose root a newer commit affects.
type Succession struct {
	Destroys     bool
	Dropped      bool // a forced push took the run's commit off the branch
	Rerun        bool // this is not the job's first attempt
	NewerApplied bool // a later run was green, or said that it applied the root
}

// WhySuperseded decides whether the plan is left to the newer commit's run, and is
// "" if not. The first of two quick merges goes ahead, since nothing is ahead of it.
func WhySuperseded(s Succession) string {
	switch {
	case s.Destroys: // the newer commit may be the revert that is meant to save it
		return "this plan destroys something"
	case s.Dropped:
		return "its commit is no longer on the branch"
	case s.Rerun:
		return "this is an old job that is run again"
	case s.NewerApplied:
		return "it would take the root back behind what is applied"
	}
	return ""
}

// Successors looks at the commits that the branch has after the run's own.
type Successors struct {
	Workflow *actions.Workflow
	Change   change.Change
	Records  *Records
	Tree     *roots.Tree
	Known    []roots.Root
}

// CheckNewest refuses a plan that one of them supersedes.
func (s Successors) CheckNewest(ctx context.Context, root roots.Root, planned *result.Root) error {
	why, err := s.whySuperseded(ctx, root, planned)
	if err != nil {
		return change.Explain("find out whether a newer commit supersedes this one", err,
			"Give the job a token with `contents: read` and `pull-requests: read`, and run again")
	}
	if why == "" {
		return nil
	}
	return result.Failf(result.ReasonSuperseded, "Nothing was applied: %s, and a newer commit on %s affects the root. "+
		"Let the run for that commit apply both, or start one on the branch's tip.", why, prose.Code(s.Workflow.Branch()))
}

func (s Successors) whySuperseded(ctx context.Context, root roots.Root, planned *result.Root) (string, error) {
	succession := Succession{Destroys: planned.Destroys() > 0, Rerun: s.Workflow.Attempt > 1}
	newer, err := s.Change.Files.SinceCheckout(ctx)
	if errors.Is(err, change.ErrNoToken) && !succession.Destroys {
		planned.Warnings = append(planned.Warnings, "Without `github-token` nothing checks that no newer commit was applied already.")
		return "", nil
	}
	if err != nil || !s.affects(newer.Change, root) {
		return "", err
	}
	succession.Dropped = newer.Dropped
	if why := WhySuperseded(succession); why != "" || newer.Tip == "" {
		return why, nil
	}
	succession.NewerApplied, err = s.newerApplied(ctx, newer.Tip, subjectOf(planned))
	return WhySuperseded(succession), err
}

func (s Successors) affects(newer roots.Change, root roots.Root) bool {
	if !newer.Incomplete && len(newer.Paths) == 0 {
		return false
	}
	return len(s.Tree.Affected([]roots.Root{root}, s.Known, newer)) > 0
}

// newerApplied has two witnesses. A run that had nothing to apply leaves no
// comment, and one that applied this root may have failed over another.
func (s Successors) newerApplied(ctx context.Context, tip string, subject review.Subject) (bool, error) {
	history, err := s.Change.Runs.History(ctx)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(history.Later, func(run github.Run) bool { return run.Succeeded }) {
		return true, nil
	}
	pulls, err := s.Change.Merges.UpTo(ctx, tip)
	if err != nil {
		return false, err
	}
	for _, pull := range slices.Backward(pulls) {
		merged, err := s.Records.OfMerged(ctx, pull, subject)
		if merged.Applied || err != nil {
			return merged.Applied, err
		}
	}
	return false, nil
}
