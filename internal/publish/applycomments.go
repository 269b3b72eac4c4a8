package publish

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// lastTry is how long a cancelled apply may take to say how far it came.
const lastTry = 5 * time.Second

// ApplyComments posts a new comment on each pull request that an apply is for.
// It edits none: the plan's comment is the record of what was reviewed.
type ApplyComments struct {
	Mode  CommentMode
	RunID string // from Identity.ID

	Repository Repository
	Merges     *change.Merges
	Outputs    *Outputs
}

// Post implements Poster.
func (a ApplyComments) Post(ctx context.Context, run *result.Run) error {
	if a.Mode == CommentNever || run.State() == result.StateNoChanges || a.Repository.Client == nil {
		return nil
	}
	const notPosted = "the result was not posted"
	if err := a.Repository.checkWritable(); err != nil {
		return fmt.Errorf("%s: %w", notPosted, err)
	}
	if ctx.Err() != nil {
		var stop func()
		ctx, stop = context.WithTimeout(context.WithoutCancel(ctx), lastTry)
		defer stop()
	}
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
	marker := review.Marker{ID: a.RunID, Command: result.CommandApply, State: run.State(), Head: a.Repository.Workflow.SHA}
	hidden := marker.String() + review.AppliedLine(run.Roots)
	body := hidden + report.Markdown(run, report.CommentBytes-len(hidden))
	var first error
	for _, pull := range pulls {
		posted, err := a.Repository.Client.CreateComment(ctx, pull.Number, body)
		a.Outputs.Set("comment-url", posted.URL)
		first = cmp.Or(first, err)
	}
	return first
}
