package change

import (
	"context"
	"fmt"
	"slices"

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

	since   memo.Map[string, []github.PullRequest]
	upToTip memo.Value[[]github.PullRequest]
	recent  memo.Map[string, []github.PullRequest]
	open    memo.Map[string, []github.PullRequest]
}

// SinceBase returns the pull requests that were merged since the base, oldest first.
func (m *Merges) SinceBase(ctx context.Context) ([]github.PullRequest, error) {
	base, err := m.bases.Base(ctx)
	if err != nil {
		return nil, err
	}
	return m.Since(ctx, base.Commit)
}

// Since returns the pull requests that were merged after a commit, up to the run's own, oldest first.
func (m *Merges) Since(ctx context.Context, commit string) ([]github.PullRequest, error) {
	if m.github == nil {
		return nil, nil
	}
	return m.since.Get(commit, func() ([]github.PullRequest, error) {
		justMerged := m.workflow.Event == "push" || m.workflow.Merged
		return m.between(ctx, commit, m.checkout.Commit(ctx), justMerged)
	})
}

// RecentInto returns the last few pull requests that were merged into a branch, whatever the base, the latest first.
func (m *Merges) RecentInto(ctx context.Context, branch string) ([]github.PullRequest, error) {
	return m.recent.Get(branch, func() ([]github.PullRequest, error) {
		pulls, err := m.github.RecentlyMerged(ctx, branch)
		return pulls[:min(len(pulls), newestOfIt)], err
	})
}

// OpenInto returns the pull requests into a branch that are open beside the run's own, the one that was updated last first.
func (m *Merges) OpenInto(ctx context.Context, branch string) ([]github.PullRequest, error) {
	return m.open.Get(branch, func() ([]github.PullRequest, error) {
		pulls, err := m.github.RecentlyOpen(ctx, branch)
		return slices.DeleteFunc(pulls, func(pull github.PullRequest) bool { return pull.Number == m.pull.Number }), err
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
		if comparison.Status == "behind" {
			return nil, nil // a forced push went back, to a merge that is older than the base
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
