package gate

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/review"
)

// Origins finds the pull requests that a run's change consists of.
type Origins struct {
	Change  change.Change
	Records *Records
}

// Bind spends the consent that names any other pull request, or one that the root
// was applied after. A run that cannot know its pull requests, such as one on a
// developer's machine, keeps it all.
func (o Origins) Bind(ctx context.Context, rules guard.Rules, subject review.Subject) (guard.Rules, error) {
	if !slices.ContainsFunc(rules.Fresh, func(entry config.Allow) bool { return guard.PullRequestOf(entry) != 0 }) {
		return rules, nil
	}
	if own := o.Change.PullRequest.Number; own != 0 {
		return rules.ForPullRequests([]int{own}), nil
	}
	if !o.isPush(ctx) {
		return rules, nil
	}
	base, _ := o.Change.Bases.Base(ctx) // isPush had it
	waiting, _, err := o.sinceLastApply(ctx, base.Commit, subject)
	return rules.ForPullRequests(waiting), err
}

// AppliedSince reports whether the root was applied after a merge between a commit and this push.
func (o Origins) AppliedSince(ctx context.Context, commit string, subject review.Subject) (bool, error) {
	if !o.isPush(ctx) {
		return false, nil
	}
	_, applied, err := o.sinceLastApply(ctx, commit, subject)
	return applied, err
}

// sinceLastApply returns the pull requests that were merged since a commit and
// since the root was last applied, and whether it was.
func (o Origins) sinceLastApply(ctx context.Context, commit string, subject review.Subject) (numbers []int, applied bool, err error) {
	const doing = "find the merged pull requests that the consent is for"
	const remedy = "Give the job `pull-requests: read` and `contents: read`, and run again"
	pulls, err := o.Change.Merges.Since(ctx, commit)
	if err != nil {
		return nil, false, change.Explain(doing, err, remedy)
	}
	history, _ := o.Change.Runs.History(ctx) // the base came from it
	for _, pull := range slices.Backward(pulls) {
		// It was on the branch before the base was, so a forced push took it off, and another change has brought it back.
		if slices.Contains(history.BeforeGreen, pull.MergeCommitSHA) {
			continue
		}
		merged, err := o.Records.OfMerged(ctx, pull, subject)
		if err != nil {
			return nil, false, change.Explain(doing, err, remedy)
		}
		if merged.Applied {
			return numbers, true, nil
		}
		numbers = append(numbers, pull.Number)
	}
	return numbers, false, nil
}

// isPush reports whether the change is a push to a trusted branch, and GitHub can be asked about it.
func (o Origins) isPush(ctx context.Context) bool {
	base, _ := o.Change.Bases.Base(ctx) // the rules came from it
	return base.Pushed && o.Records.GitHub != nil
}
