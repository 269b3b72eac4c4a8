package gate

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/runlog"
)

// Origins finds the pull requests that a run's change consists of.
type Origins struct {
	Change  change.Change
	Records *Records
	Notices *runlog.Notices
}

// Bind spends the consent that names any other pull request, or one that the root
// was applied after. A run that cannot know its pull requests, such as one on a
// developer's machine, keeps it all.
func (o Origins) Bind(ctx context.Context, rules guard.Rules, subject review.Subject) (guard.Rules, error) {
	if !slices.ContainsFunc(rules.Fresh, func(entry config.Consent) bool { return guard.PullRequestOf(entry) != 0 }) {
		return rules, nil
	}
	if own := o.Change.PullRequest.Number; own != 0 {
		return rules.ForPullRequests([]int{own}), nil
	}
	base, _ := o.Change.Bases.Base(ctx) // the rules came from it
	if !base.Pushed {
		return rules, nil
	}
	if o.Records.GitHub == nil {
		o.Notices.Warnf(unboundConsent, "`github-token`")
		return rules, nil
	}
	waiting, _, err := o.newestUntil(ctx, base.Commit, subject, func(m review.Merged) bool { return m.Applied })
	if isRefused(err) { // the pull request's own check has bound it
		o.Notices.Warnf(unboundConsent, "`pull-requests: read`")
		return rules, nil
	}
	if err != nil {
		return guard.Rules{}, explainUnknownOrigins(err)
	}
	return rules.ForPullRequests(waiting), nil
}

const unboundConsent = "without %s nothing checks that an `allow` entry is for a pull request of this push"

func explainUnknownOrigins(err error) error {
	return change.Explain("find the merged pull requests that the consent is for", err,
		"Give the job `pull-requests: read` and `contents: read`, and run again")
}

// isRefused reports whether the token lacks a permission.
func isRefused(err error) bool { return github.Forbidden(err) && !github.Unavailable(err) }

// MoveSettledSince reports whether an apply between a commit and this push is known to have let the root's move pass.
func (o Origins) MoveSettledSince(ctx context.Context, commit string, subject review.Subject) (bool, error) {
	if !o.isPush(ctx) {
		return false, nil
	}
	_, settled, err := o.newestUntil(ctx, commit, subject, func(m review.Merged) bool { return m.MoveSettled })
	if err != nil && !isRefused(err) {
		return false, explainUnknownOrigins(err)
	}
	return settled, nil
}

// WithMarks adds what the applies since the base have said of a new state that does not show by itself that it is a copy.
func (o Origins) WithMarks(ctx context.Context, r Relocation, subject review.Subject) (Relocation, error) {
	if !o.isPush(ctx) || !r.needsMarks() {
		return r, nil
	}
	base, _ := o.Change.Bases.Base(ctx) // isPush has read it
	var appliedIDs []string
	_, _, err := o.newestUntil(ctx, base.Commit, subject, func(m review.Merged) bool {
		appliedIDs = append(appliedIDs, m.AppliedIDs...)
		return false
	})
	if err != nil && !isRefused(err) { // a token that cannot read the comments has posted none
		return r, change.Explain("read what earlier applies did to the root's new state", err, "Run again")
	}
	r.Marks = review.MarksOf(subject, r.Old.Digest(), appliedIDs)
	return r, nil
}

// WithoutMergedAfter spends the consent of the pull requests that came after a commit.
func (o Origins) WithoutMergedAfter(ctx context.Context, rules guard.Rules, commit string) (guard.Rules, error) {
	pulls, err := o.Change.Merges.Since(ctx, commit)
	if err != nil && !isRefused(err) { // Bind has spoken of a refusal
		return guard.Rules{}, explainUnknownOrigins(err)
	}
	var numbers []int
	for _, pull := range pulls {
		numbers = append(numbers, pull.Number)
	}
	return rules.WithoutPullRequests(numbers), nil
}

// newestUntil goes back through the pull requests that were merged since a commit. It
// returns those that are newer than the first to meet the condition, and whether one did.
func (o Origins) newestUntil(
	ctx context.Context, commit string, subject review.Subject, condition func(review.Merged) bool,
) (numbers []int, met bool, err error) {
	pulls, err := o.Change.Merges.Since(ctx, commit)
	if err != nil {
		return nil, false, err
	}
	history, _ := o.Change.Runs.History(ctx) // the base came from it
	for _, pull := range slices.Backward(pulls) {
		// It was on the branch before the base was, so a forced push took it off, and another change has brought it back.
		if slices.Contains(history.BeforeGreen, pull.MergeCommitSHA) {
			continue
		}
		merged, err := o.Records.OfMerged(ctx, pull, subject)
		if err != nil {
			return nil, false, err
		}
		if condition(merged) {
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
