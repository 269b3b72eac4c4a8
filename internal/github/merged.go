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
