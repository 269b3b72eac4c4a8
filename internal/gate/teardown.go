package gate

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/expiry"
	"github.com/tfwarden/tfwarden/internal/github"
)

// commentsBeforeTeardown is how many recent comments each teardown reads, for another pull request that has applied to its state.
const commentsBeforeTeardown = 300

// Teardown fetches what decides whether the record's state may be destroyed now, apart from the time. thread is its pull request's.
func (e Environments) Teardown(ctx context.Context, record expiry.Record, thread expiry.Thread) (expiry.Teardown, error) {
	pull, err := e.GitHub.PullRequest(ctx, record.PullRequest)
	if err != nil {
		return expiry.Teardown{}, err
	}
	teardown := expiry.Teardown{Location: record.Location, PullRequest: pullRequestOf(pull)}
	teardown.PullRequest.Thread = thread
	teardown.Others, err = e.othersInState(ctx, record)
	if err != nil {
		return expiry.Teardown{}, err
	}
	teardown.Edited, err = e.edited(ctx, slices.Concat(teardown.Others, []expiry.PullRequest{teardown.PullRequest}))
	return teardown, err
}

// othersInState returns the other pull requests with a recent record of the same state, each with only those records.
func (e Environments) othersInState(ctx context.Context, record expiry.Record) ([]expiry.PullRequest, error) {
	viewer, err := e.GitHub.Viewer(ctx)
	if err != nil {
		return nil, err
	}
	comments, _, err := e.GitHub.RecentComments(ctx, commentsBeforeTeardown)
	if err != nil {
		return nil, err
	}
	comments = slices.DeleteFunc(comments, func(comment github.PlacedComment) bool {
		entry, _ := expiry.EntryOf(comment.Comment, comment.On)
		return comment.On == record.PullRequest || entry.Location != record.Location
	})
	numbers, _ := withRecords(comments, viewer)
	pulls, err := e.read(ctx, numbers)
	if err != nil {
		return nil, err
	}
	for i := range pulls {
		pulls[i].Thread = expiry.ThreadOf(commentsOn(pulls[i].Number, comments), pulls[i].Number, viewer)
	}
	return pulls, nil
}

func commentsOn(number int, comments []github.PlacedComment) []github.Comment {
	var on []github.Comment
	for _, comment := range slices.Backward(comments) {
		if comment.On == number {
			on = append(on, comment.Comment)
		}
	}
	return on
}
