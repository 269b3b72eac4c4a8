package change

import (
	"context"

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
