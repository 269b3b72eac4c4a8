package github

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
)

// maxLookups is the most commits that are worth a request each.
const maxLookups = 10

// Merged returns the pull requests that were merged into a branch with one of the commits as their merge, squash or
// last rebased commit. The commits are oldest first, and so is the answer.
//
// Just after a merge GitHub may know no pull request for the newest commit, or one without its merge commit. With
// justMerged that lookup is repeated for some seconds.
//
// Of more than 10 commits, all but the newest are sought among the 300 closed pull requests that were updated last.
func (c *Client) Merged(ctx context.Context, branch string, commits []string, justMerged bool) ([]PullRequest, error) {
	pushed := push{branch: branch, commits: commits}
	many := len(commits) > maxLookups
	lookedUp := commits
	if many {
		lookedUp = commits[len(commits)-1:]
	}
	found := mergeSet{}
	for i, commit := range slices.Backward(lookedUp) {
		if slices.Contains(lookedUp[i+1:], commit) {
			continue
		}
		expectMerge := justMerged && i == len(lookedUp)-1
		merged, err := c.pollMerges(ctx, pushed, commit, expectMerge)
		if err != nil {
			return nil, err
		}
		found.add(merged)
	}
	if many {
		err := c.addRecentMerges(ctx, pushed, found)
		if err != nil {
			return nil, err
		}
	}
	return found.inOrderOf(commits), nil
}

func (c *Client) addRecentMerges(ctx context.Context, pushed push, found mergeSet) error {
	for page := 1; page <= maxRecentPages; page++ {
		pulls, more, err := c.listPulls(ctx, "closed", pushed.branch, page)
		if err != nil {
			return err
		}
		merged, _ := pushed.merges(pulls)
		found.add(merged)
		if !more || found.accountsFor(pushed.commits) {
			break
		}
	}
	return nil
}

// RecentlyMerged returns the merged ones among the 100 closed pull requests into a branch that were updated last,
// the latest merge first.
func (c *Client) RecentlyMerged(ctx context.Context, branch string) ([]PullRequest, error) {
	pulls, _, err := c.listPulls(ctx, "closed", branch, 1)
	pulls = slices.DeleteFunc(pulls, func(pull PullRequest) bool { return !pull.Merged })
	slices.SortStableFunc(pulls, func(a, b PullRequest) int { return b.MergedAt.Compare(a.MergedAt) })
	return pulls, err
}

// RecentlyOpen returns the 100 open pull requests into a branch that were updated last, the latest first.
func (c *Client) RecentlyOpen(ctx context.Context, branch string) ([]PullRequest, error) {
	pulls, _, err := c.listPulls(ctx, "open", branch, 1)
	return pulls, err
}

func (c *Client) listPulls(ctx context.Context, state, branch string, page int) (pulls []PullRequest, more bool, err error) {
	filter := url.Values{"state": {state}, "sort": {"updated"}, "direction": {"desc"}}
	if branch != "" {
		filter.Set("base", branch)
	}
	replies, resp, err := get[[]pullReply](ctx, c, "/pulls", onPage(filter, page))
	if err != nil {
		return nil, false, fmt.Errorf("list %s pull requests: %w", state, err)
	}
	for _, reply := range replies {
		pulls = append(pulls, toPullRequest(reply))
	}
	return pulls, resp.NextPage != 0, nil
}

// mergeSet holds merged pull requests by number.
type mergeSet map[int]PullRequest

func (s mergeSet) add(pulls []PullRequest) {
	for _, pull := range pulls {
		s[pull.Number] = pull
	}
}

func (s mergeSet) accountsFor(commits []string) bool {
	merges := map[string]bool{}
	for _, pull := range s {
		merges[pull.MergeCommitSHA] = true
	}
	return !slices.ContainsFunc(commits, func(commit string) bool { return !merges[commit] })
}

func (s mergeSet) inOrderOf(commits []string) []PullRequest {
	position := map[string]int{}
	for i, commit := range commits {
		position[commit] = i
	}
	return slices.SortedFunc(maps.Values(s), func(a, b PullRequest) int {
		return cmp.Or(position[a.MergeCommitSHA]-position[b.MergeCommitSHA], a.Number-b.Number)
	})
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
