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
	var merged []PullRequest
	asked := map[string]bool{}
	for i, commit := range slices.Backward(commits) {
		for try := 0; !asked[commit]; try++ {
			found, err := c.PullRequestsOf(ctx, commit)
			if err != nil {
				return nil, err
			}
			settled, pending := i < len(commits)-1 || !justMerged, false
			for _, pr := range found {
				switch {
				case branch != "" && pr.BaseRef != branch:
				case pr.Merged && pr.MergeCommitSHA == "":
					pending = true
				case pr.Merged && slices.Contains(commits, pr.MergeCommitSHA):
					settled = true
					if !slices.ContainsFunc(merged, func(m PullRequest) bool { return m.Number == pr.Number }) {
						merged = append(merged, pr)
					}
				}
			}
			const lagTries = 4
			if asked[commit] = settled && !pending || try == lagTries; !asked[commit] {
				if err := c.policy.Pause(ctx, try); err != nil {
					return nil, err
				}
			}
		}
	}
	slices.Reverse(merged)
	return merged, nil
}
