package change

import (
	"context"
	"fmt"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/memo"
)

// The workflow's token has 1,000 requests an hour for the whole repository, and
// each pull request's comments cost one or two. So of a long backlog, which an
// apply that was broken for weeks can leave, only the newest pull requests count.
const (
	longBacklog = 100 // commits
	newestOfIt  = 8   // pull requests
)

// Merges finds the pull requests that commits came from.
type Merges struct {
	workflow *actions.Workflow
	github   *github.Client
	checkout *Checkout
	pull     *PullRequest
	bases    *Bases

	sinceBase memo.Value[[]github.PullRequest]
	upToTip   memo.Value[[]github.PullRequest]
}

// SinceBase returns the pull requests that were merged since the base, oldest first.
func (m *Merges) SinceBase(ctx context.Context) ([]github.PullRequest, error) {
	return m.sinceBase.Get(func() ([]github.PullRequest, error) {
		base, err := m.bases.Base(ctx)
		if err != nil || m.github == nil {
			return nil, err
		}
		justMerged := m.workflow.Event == "push" || m.workflow.Merged
		return m.between(ctx, base.Commit, m.checkout.Commit(ctx), justMerged)
	})
}

// UpTo returns the pull requests that were merged after the run's commit, up to the branch's tip.
func (m *Merges) UpTo(ctx context.Context, tip string) ([]github.PullRequest, error) {
	return m.upToTip.Get(func() ([]github.PullRequest, error) { return m.between(ctx, m.checkout.Commit(ctx), tip, false) })
}

// OwnOrSinceBase returns the run's own pull request, or without one SinceBase.
// These are where approvals are read and where an apply is reported.
func (m *Merges) OwnOrSinceBase(ctx context.Context) ([]github.PullRequest, error) {
	if m.pull.Number == 0 {
		return m.SinceBase(ctx)
	}
	pull, err := m.pull.Get(ctx)
	if pull == nil {
		return nil, err
	}
	return []github.PullRequest{*pull}, nil
}

// between looks only at head if there is no base.
func (m *Merges) between(ctx context.Context, base, head string, justMerged bool) ([]github.PullRequest, error) {
	var commits []string
	if base != "" {
		comparison, err := m.github.Compare(ctx, base, head)
		if err != nil {
			return nil, fmt.Errorf("list the commits: %w", err)
		}
		commits = comparison.Commits
	}
	if len(commits) == 0 || commits[len(commits)-1] != head {
		commits = append(commits, head)
	}
	pulls, err := m.github.Merged(ctx, m.workflow.Branch(), commits, justMerged)
	if len(commits) > longBacklog {
		pulls = pulls[max(len(pulls)-newestOfIt, 0):]
	}
	return pulls, err
}
