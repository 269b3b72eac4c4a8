package publish

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// Reply answers a comment that asks for an apply, whatever the comment mode.
type Reply struct {
	RunID string // from Identity.ID

	Repository Repository
	Outputs    *Outputs

	claim   int64 // the comment that Claim posted
	claimed []review.Subject
}

// Claim says that the root is about to be applied. That uses up the comments which
// asked for it, even if the runner is lost before there is a result.
func (r *Reply) Claim(ctx context.Context, root *result.Root, asker string) error {
	const doing = "reply to the comment, so that it counts only once"
	if err := r.Repository.checkWritable(); err != nil {
		return result.Failf(result.ReasonInput, "%s: %v", doing, err)
	}
	w := r.Repository.Workflow
	claimed := []review.Subject{review.SubjectOf(root)}
	marker := review.Marker{ID: r.RunID, Command: result.CommandApply, State: root.State(), Head: w.SHA}
	body := marker.String() + review.AppliedLine(nil, claimed...) + report.Applying(root, asker, w.RunURL())
	posted, err := r.Repository.Client.CreateComment(ctx, w.Comment.On, body)
	if err != nil {
		return change.Explain(doing, err, "Give the job `"+r.permission()+": write`, and run it again")
	}
	r.claim = posted.ID
	r.claimed = claimed
	return nil
}

// Post implements Poster. The result takes the place of the claim.
func (r *Reply) Post(ctx context.Context, run *result.Run) error {
	const notPosted = "the reply was not posted"
	if err := r.Repository.checkWritable(); err != nil {
		return fmt.Errorf("%s: %w", notPosted, err)
	}
	ctx, stop := withLastTry(ctx)
	defer stop()
	hidden := applyLines(run, r.RunID, r.Repository.Workflow.SHA, r.claimed...)
	body := hidden + report.Markdown(run, report.CommentBytes-len(hidden))
	posted, err := r.Repository.editOrPost(ctx, r.claim, r.Repository.Workflow.Comment.On, body)
	r.Outputs.Set("comment-url", posted.URL)
	if err != nil {
		return explainWrite(notPosted, err, r.permission())
	}
	return nil
}

func (r *Reply) permission() string {
	if r.Repository.Workflow.PullRequest != 0 {
		return "pull-requests"
	}
	return "issues"
}

// ReplyAndMark also leaves a line on the pull request of the applied commit, which is where other runs look for applies.
type ReplyAndMark struct {
	*Reply
	Merges *change.Merges
}

// Post implements Poster.
func (r ReplyAndMark) Post(ctx context.Context, run *result.Run) error {
	err := r.Reply.Post(ctx, run)
	if r.claim == 0 {
		return err
	}
	return cmp.Or(err, r.mark(ctx, run))
}

func (r ReplyAndMark) mark(ctx context.Context, run *result.Run) error {
	const notMarked = "the newest merged pull request was not told of this apply"
	ctx, stop := withLastTry(ctx)
	defer stop()
	w := r.Repository.Workflow
	pulls, err := r.Merges.SinceBase(ctx)
	if err != nil {
		return explainWrite(notMarked, err, "pull-requests")
	}
	if len(pulls) == 0 || pulls[len(pulls)-1].Number == w.Comment.On {
		return nil
	}
	marker := review.Marker{ID: r.RunID, Command: result.CommandApply, State: run.State(), Head: w.SHA}
	body := marker.String() + review.AppliedLine(run.Roots) + onlyAMark(run)
	if _, err := r.Repository.Client.CreateComment(ctx, pulls[len(pulls)-1].Number, body); err != nil {
		return explainWrite(notMarked, err, "pull-requests")
	}
	return nil
}
