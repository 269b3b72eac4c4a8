package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// lastTry is how long a cancelled apply may take to say how far it came.
const lastTry = 5 * time.Second

// maxBystanders is how many of the newest pull requests hear of an apply that did not
// use their records. GitHub lets a token post only 80 comments a minute.
const maxBystanders = 3

// onlyAMark is the text of a comment that is there for its hidden lines.
func onlyAMark(run *result.Run) string {
	subject := "An apply has run"
	if run.URL != "" {
		subject = "[An apply](" + run.URL + ") has run"
	}
	return subject + ". This comment keeps an older job from undoing it, and its changes from being applied again.\n"
}

// ApplyComments posts a new comment on each pull request that an apply is for.
// It edits none: the plan's comment is the record of what was reviewed. The new one
// is what marks that record as used, so CommentNever only makes it a single line.
type ApplyComments struct {
	Mode  CommentMode
	RunID string // from Identity.ID

	Repository Repository
	Merges     *change.Merges
	Outputs    *Outputs
}

// Post implements Poster.
func (a ApplyComments) Post(ctx context.Context, run *result.Run) error {
	tellsOtherRuns := len(usedRecords(run)) > 0 || slices.ContainsFunc(run.Roots, concernsOtherRuns)
	tellsPeople := a.Mode != CommentNever && run.State() != result.StateNoChanges
	if !tellsOtherRuns && !tellsPeople || a.Repository.Client == nil {
		return nil
	}
	notPosted := "the result was not posted"
	if len(usedRecords(run)) > 0 {
		notPosted += ", so nothing marks the review as used"
	}
	if err := a.Repository.checkWritable(); err != nil {
		return fmt.Errorf("%s: %w", notPosted, err)
	}
	ctx, stop := withLastTry(ctx)
	defer stop()
	if err := a.postOnEach(ctx, run); err != nil {
		return explainWrite(notPosted, err, "pull-requests")
	}
	return nil
}

// postOnEach goes on after a failure, and returns the first.
func (a ApplyComments) postOnEach(ctx context.Context, run *result.Run) error {
	pulls, err := a.Merges.OwnOrSinceBase(ctx)
	if err != nil {
		return err
	}
	hidden := applyLines(run, a.RunID, a.Repository.Workflow.SHA)
	body := hidden + report.Markdown(run, report.CommentBytes-len(hidden))
	if a.Mode == CommentNever {
		body = hidden + onlyAMark(run)
	}
	var first error
	for i, pull := range pulls {
		if i < len(pulls)-maxBystanders && !slices.Contains(usedRecords(run), pull.Number) {
			continue
		}
		posted, err := a.Repository.Client.CreateComment(ctx, pull.Number, body)
		a.Outputs.Set("comment-url", posted.URL)
		first = cmp.Or(first, err)
	}
	return first
}

// withLastTry lets a run that was cancelled go on for a moment.
func withLastTry(ctx context.Context) (context.Context, func()) {
	if ctx.Err() == nil {
		return ctx, func() {}
	}
	return context.WithTimeout(context.WithoutCancel(ctx), lastTry)
}

// applyLines are the hidden lines of an apply's comment.
func applyLines(run *result.Run, runID, commit string, started ...review.Subject) string {
	marker := review.Marker{ID: runID, Command: result.CommandApply, State: run.State(), Head: commit}
	return marker.String() + review.AppliedLine(run.Roots, started...) + review.OffersLine(run.Roots)
}

// concernsOtherRuns reports whether a root has used up an approval, or had nothing to apply while an earlier run is still going.
func concernsOtherRuns(root result.Root) bool {
	return root.Apply != nil && (root.Guard.UsesApproval || root.Apply.Overtakes && !root.HasChanges())
}

// usedRecords returns the pull requests whose records proved a change that is now made.
func usedRecords(run *result.Run) []int {
	var numbers []int
	for i := range run.Roots {
		if root := &run.Roots[i]; root.Apply != nil && len(root.Apply.Digests) > 0 {
			numbers = append(numbers, root.Apply.PullRequests...)
		}
	}
	return numbers
}
