package github

import (
	"context"
	"slices"
)

// MergedInto returns the pull requests that were merged into a branch with one
// of the commits as their merge, squash or last rebased commit. The commits are
// oldest first, and so is the answer.
//
// Just after a merge GitHub may know no pull request for the newest commit, or
// one without its merge commit. With justMerged that lookup is repeated for some seconds.
func (c *Client) MergedInto(ctx context.Context, branch string, commits []string, justMerged bool) ([]PullRequest, error) {
	pushed := push{branch: branch, commits: commits}
	var merged []PullRequest
	asked := map[string]bool{}
	listed := map[int]bool{}
	for i, commit := range slices.Backward(commits) {
		if asked[commit] {
			continue
		}
		asked[commit] = true
		expectMerge := justMerged && i == len(commits)-1
		found, err := c.pollMerges(ctx, pushed, commit, expectMerge)
		if err != nil {
			return nil, err
		}
		for _, pr := range found {
			if !listed[pr.Number] {
				listed[pr.Number] = true
				merged = append(merged, pr)
			}
		}
	}
	slices.Reverse(merged)
	return merged, nil
}

// pollMerges returns the pull requests of a commit that the push merged, some
// perhaps twice. It asks again while GitHub's answer seems to lag.
func (c *Client) pollMerges(ctx context.Context, pushed push, commit string, expectMerge bool) ([]PullRequest, error) {
	const maxRetries = 4
	var found []PullRequest
	for retries := 0; ; retries++ {
		pulls, err := c.PullRequestsOf(ctx, commit)
		if err != nil {
			return nil, err
		}
		merged, pending := pushed.merges(pulls)
		found = append(found, merged...)
		missing := expectMerge && len(merged) == 0
		lagging := pending || missing
		if !lagging || retries == maxRetries {
			return found, nil
		}
		if err := c.policy.Pause(ctx, retries); err != nil {
			return nil, err
		}
	}
}

// push is the commits that a branch gained. An empty branch stands for any.
type push struct {
	branch  string
	commits []string
}

// merges picks the pull requests that the push merged. pending says that one
// more is merged, but does not name its merge commit yet.
func (p push) merges(pulls []PullRequest) (merged []PullRequest, pending bool) {
	for _, pr := range pulls {
		intoBranch := p.branch == "" || pr.BaseRef == p.branch
		if !pr.Merged || !intoBranch {
			continue
		}
		switch {
		case pr.MergeCommitSHA == "":
			pending = true
		case slices.Contains(p.commits, pr.MergeCommitSHA):
			merged = append(merged, pr)
		}
	}
	return merged, pending
}
