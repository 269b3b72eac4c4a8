package gate

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// Waiting finds, in an open pull request's plan, the changes of those that are merged and not yet applied.
type Waiting struct {
	Change  change.Change
	Records *Records
	Reach   Reach
	Start   time.Time // of the run: a later apply may not be in its plans
}

// SetApart marks them in the root, and returns the fingerprint that knows them. What
// cannot be read is taken for the pull request's own, which only asks for more.
func (w Waiting) SetApart(ctx context.Context, root roots.Root, planned *result.Root, p review.Fingerprint) review.Fingerprint {
	bearsOnVerdict := planned.Destroys() > 0 || planned.HasBroadAccess()
	pull, _ := w.Change.PullRequest.Get(ctx)
	if pull == nil || !pull.Open || p.OnlyRecurs() || !bearsOnVerdict && w.Records.GitHub.IsShortOfRequests() {
		return p
	}
	waitsIn, err := w.find(ctx, root, planned, p, pull.BaseRef)
	if github.Unavailable(err) && bearsOnVerdict {
		planned.Warnings = append(planned.Warnings, "GitHub did not answer, so changes that a merged pull request has yet to apply count as this one's.")
	}
	planned.MarkWaiting(waitsIn)
	return p.Behind(waitsIn)
}

// ReadAhead fetches the merged pull requests' comments that SetApart will need for a root with changes.
func (w Waiting) ReadAhead(ctx context.Context, subject review.Subject) {
	pull, _ := w.Change.PullRequest.Get(ctx)
	if pull != nil && pull.Open && !w.Records.GitHub.IsShortOfRequests() {
		_, _ = unapplied(ctx, w.Change.Merges, w.Records, pull.BaseRef, subject, w.Start) // SetApart meets any failure again
	}
}

func (w Waiting) find(ctx context.Context, root roots.Root, planned *result.Root, p review.Fingerprint, branch string) (map[string]int, error) {
	merged, err := unapplied(ctx, w.Change.Merges, w.Records, branch, review.SubjectOf(planned), w.Start)
	if err != nil {
		return nil, err
	}
	merged, err = w.sinceForcedPush(ctx, merged)
	if err != nil {
		return nil, err
	}
	passed := slices.DeleteFunc(merged, func(m review.Merged) bool { return !hasPassed(m) })
	if len(passed) == 0 {
		return nil, nil
	}
	standing, err := w.standing(ctx, root, passed)
	if err != nil {
		return nil, err
	}
	var whole []review.Merged
	for _, m := range standing {
		if m.IsWhollyIn(p) {
			whole = append(whole, m)
		} else if shared := review.Touched(planned.Changes, m.Passed().Touches); len(shared) > 0 {
			planned.Warnings = append(planned.Warnings, overlapWarning(m.Number, shared))
		}
	}
	return review.WaitsIn(p, whole), nil
}

func hasPassed(m review.Merged) bool { return m.Passed() != nil }

// sinceForcedPush leaves out the pull requests before one that is no longer on the branch. That one's
// run may have been green, and no apply looks behind it. standing asks the same of those that have passed.
func (w Waiting) sinceForcedPush(ctx context.Context, merged []review.Merged) ([]review.Merged, error) {
	base, err := w.Change.Bases.Base(ctx)
	if err != nil {
		return nil, err
	}
	for i, m := range slices.Backward(merged) {
		if hasPassed(m) || m.Commit == base.Commit || !slices.ContainsFunc(merged[:i], hasPassed) {
			continue
		}
		between, err := w.Change.Files.Between(ctx, m.Commit, base.Commit)
		if between.Dropped || github.NotFound(err) {
			return merged[i+1:], nil
		}
		if err != nil {
			return nil, err
		}
	}
	return merged, nil
}

func overlapWarning(number int, shared []string) string {
	return "Pull request " + strconv.Itoa(number) + " is merged and not yet applied, and its plan has " + prose.Codes(shared, maxNamed) +
		" too. Once it is applied, this plan is out of date: run this check again before you merge."
}

// standing keeps the newest pull requests whose changes the base is sure to have. After a revert,
// which leaves no mark if it had nothing to apply, the same change is a new one and needs its own consent.
func (w Waiting) standing(ctx context.Context, root roots.Root, passed []review.Merged) ([]review.Merged, error) {
	base, err := w.Change.Bases.Base(ctx)
	if err != nil {
		return nil, err
	}
	fork, err := w.Change.Bases.ForkPoint(ctx, base)
	if err != nil {
		return nil, err
	}
	until := fork.Commit
	for i, m := range slices.Backward(passed) {
		later := passed[i+1:]
		if slices.ContainsFunc(later, func(next review.Merged) bool { return !next.Keeps(m) }) {
			return later, nil
		}
		isQuiet, err := w.isQuiet(ctx, root, m.Commit, until)
		if err != nil || !isQuiet {
			return later, err
		}
		until = m.Commit + "~1"
	}
	return passed, nil
}

// isQuiet reports whether the branch leads from one commit to another, and leaves the root alone on the way.
func (w Waiting) isQuiet(ctx context.Context, root roots.Root, from, to string) (bool, error) {
	if from == "" || to == "" || from == to {
		return from != "" && from == to, nil
	}
	between, err := w.Change.Files.Between(ctx, from, to)
	if github.NotFound(err) { // a forced push has lost it
		return false, nil
	}
	if err != nil {
		return false, err
	}
	affects, err := w.Reach.affects(ctx, between, root)
	return !affects && !between.Dropped, err
}

// unapplied returns the last pull requests that were merged into a branch with no apply of the root since, oldest first.
func unapplied(
	ctx context.Context, merges *change.Merges, records *Records, branch string, subject review.Subject, asOf time.Time,
) ([]review.Merged, error) {
	pulls, err := merges.RecentInto(ctx, branch)
	if err != nil {
		return nil, err
	}
	var merged []review.Merged
	for _, pull := range pulls {
		next, err := records.ofMergedAt(ctx, pull, subject, asOf)
		// A run at another state leaves no mark for this one. It may have been green, and no apply looks behind that.
		if err != nil || next.Applied || next.HadAnotherState() {
			return merged, err
		}
		merged = slices.Insert(merged, 0, next)
	}
	return merged, nil
}
