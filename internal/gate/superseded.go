package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/workdir"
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
	Destroys  bool
	Dropped   bool // a forced push took the run's commit off the branch
	Rerun     bool // this is not the job's first attempt
	Overtaken bool // a later run has ended, or said that it applied the root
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
	case s.Overtaken:
		return "it could take the root back behind a later run"
	}
	return ""
}

// Successors looks at the commits that the branch has after the run's own.
type Successors struct {
	Workflow *actions.Workflow
	Change   change.Change
	Records  *Records
	Config   config.File
	Dir      workdir.Dir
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
	tip, err := s.Change.Files.SinceCheckout(ctx)
	if errors.Is(err, change.ErrNoToken) && !succession.Destroys {
		planned.Warnings = append(planned.Warnings, "Without `github-token` nothing checks that no newer commit was applied already.")
		return "", nil
	}
	if err != nil {
		return "", err
	}
	affected, err := s.affects(ctx, tip, root)
	if err != nil {
		return "", err
	}
	succession.Dropped = tip.Dropped
	if !affected {
		succession = Succession{} // the tip wants the same, though a commit in between may not have
	}
	if why := WhySuperseded(succession); why != "" || tip.Commit == "" {
		return why, nil
	}
	succession.Overtaken, err = s.laterRunEnded(ctx, root)
	if affected && !succession.Overtaken && err == nil {
		succession.Overtaken, err = s.appliedAfterMerge(ctx, tip.Commit, subjectOf(planned))
	}
	if isRefused(err) {
		planned.Warnings = append(planned.Warnings, "Without `pull-requests: read` nothing checks that no newer commit is being applied.")
		return "", nil
	}
	return WhySuperseded(succession), err
}

// affects reports whether a newer commit changes the root's files, or its entry in the config.
func (s Successors) affects(ctx context.Context, newer change.Newer, root roots.Root) (bool, error) {
	if !newer.Incomplete && len(newer.Paths) == 0 {
		return false, nil
	}
	if len(s.Tree.Affected([]roots.Root{root}, s.Known, newer.Change)) > 0 {
		return true, nil
	}
	isChanged := func(name string) bool { return slices.Contains(newer.Paths, name) }
	if !slices.ContainsFunc(s.Dir.Clean(s.Config.Candidates...), isChanged) {
		return false, nil
	}
	later, err := s.Change.Contents.Config(ctx, change.Base{Commit: newer.Commit}, s.Config)
	if err != nil || later.Config == nil { // nothing runs under one that does not parse
		return false, err
	}
	return !slices.EqualFunc(entriesIn(s.Config.Roots, root.Path), entriesIn(later.Config.Roots, root.Path), roots.Root.SameEntry), nil
}

func entriesIn(entries []config.Root, dir string) []roots.Root {
	var found []roots.Root
	for _, entry := range entries {
		if root := roots.New(entry); root.Path == dir {
			found = append(found, root)
		}
	}
	return found
}

// maxLaterRuns is how many later runs are worth a request each. After more, the root counts as overtaken.
const maxLaterRuns = 10

// laterRunEnded reports whether one with other code for the root has ended. Even a red one may have applied it.
func (s Successors) laterRunEnded(ctx context.Context, root roots.Root) (bool, error) {
	history, err := s.Change.Runs.History(ctx)
	ended := slices.DeleteFunc(slices.Clone(history.Later), func(run github.Run) bool { return !run.Ended })
	if err != nil || len(ended) > maxLaterRuns {
		return true, err
	}
	for _, run := range ended {
		newer, err := s.Change.Files.UpTo(ctx, run.HeadSHA)
		if github.NotFound(err) { // a forced push has lost it
			continue
		}
		if err != nil {
			return false, err
		}
		if affected, err := s.affects(ctx, newer, root); affected || err != nil {
			return affected, err
		}
	}
	return false, nil
}

// appliedAfterMerge looks for the comment of a later apply. That shows a run
// which is still going, and needs no permission to read the runs.
func (s Successors) appliedAfterMerge(ctx context.Context, tip string, subject review.Subject) (bool, error) {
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
