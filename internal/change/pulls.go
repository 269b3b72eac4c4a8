package change

import (
	"context"
	"fmt"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/memo"
)

// PullRequest is the pull request that a run is about.
type PullRequest struct {
	Number int // 0 if there is none

	github *github.Client
	first  memo.Value[*github.PullRequest]
}

// Get returns the pull request as this run first saw it, or nil if there is
// none or no way to ask.
func (p *PullRequest) Get(ctx context.Context) (*github.PullRequest, error) {
	return p.first.Get(func() (*github.PullRequest, error) { return p.Refetch(ctx) })
}

// Refetch is Get for the pull request as it is now.
func (p *PullRequest) Refetch(ctx context.Context) (*github.PullRequest, error) {
	if p.github == nil || p.Number == 0 {
		return nil, nil
	}
	pull, err := p.github.PullRequest(ctx, p.Number)
	if err != nil {
		return nil, err
	}
	return &pull, nil
}

// Merges finds the pull requests that a run's commits came from.
type Merges struct {
	workflow *actions.Workflow
	github   *github.Client
	checkout *Checkout
	pull     *PullRequest
	bases    *Bases

	sinceBase memo.Value[[]github.PullRequest]
}

// SinceBase returns the pull requests that were merged since the base, oldest first.
func (m *Merges) SinceBase(ctx context.Context) ([]github.PullRequest, error) {
	return m.sinceBase.Get(func() ([]github.PullRequest, error) { return m.fetch(ctx) })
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

func (m *Merges) fetch(ctx context.Context) ([]github.PullRequest, error) {
	base, err := m.bases.Base(ctx)
	if err != nil || m.github == nil {
		return nil, err
	}
	head := m.checkout.Commit(ctx)
	var commits []string
	if base.Commit != "" {
		comparison, err := m.github.Compare(ctx, base.Commit, head)
		if err != nil {
			return nil, fmt.Errorf("list the commits since the base: %w", err)
		}
		commits = comparison.Commits
	}
	justMerged := m.workflow.Event == "push" || m.workflow.Merged
	return m.github.MergedInto(ctx, m.workflow.Branch(), append(commits, head), justMerged)
}
