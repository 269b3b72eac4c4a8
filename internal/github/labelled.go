package github

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	gh "github.com/google/go-github/v60/github"
)

// Labelled is a pull request that has a label.
type Labelled struct {
	Number int
	Open   bool
}

// LabelledPullRequests returns the pull requests with a label, open or closed, the one that was updated longest ago
// first. It reads 300, and isCut says that there are more.
func (c *Client) LabelledPullRequests(ctx context.Context, label string) (pulls []Labelled, isCut bool, err error) {
	// The list of issues has them, and may leave them out without a word for a token that cannot read them.
	if _, _, err := get[[]pullReply](ctx, c, "/pulls", url.Values{"per_page": {"1"}}); err != nil {
		return nil, false, fmt.Errorf("list pull requests: %w", err)
	}
	issues, isCut, err := firstPages(maxRecentPages, func(page gh.ListOptions) ([]issueReply, *gh.Response, error) {
		filter := url.Values{"labels": {label}, "state": {"all"}, "sort": {"updated"}, "direction": {"asc"}}
		return get[[]issueReply](ctx, c, "/issues", onPage(filter, page.Page))
	})
	if err != nil {
		return nil, false, fmt.Errorf("list what has the label %q: %w", label, err)
	}
	for _, issue := range issues {
		if issue.PullRequest != nil {
			pulls = append(pulls, Labelled{Number: issue.Number, Open: issue.State != "closed"})
		}
	}
	return pulls, isCut, nil
}

type issueReply struct {
	Number      int       `json:"number"`
	State       string    `json:"state"`
	PullRequest *struct{} `json:"pull_request"`
}

// DefinesLabel reports whether the repository has a label of that name.
func (c *Client) DefinesLabel(ctx context.Context, name string) (bool, error) {
	_, _, err := c.api.Issues.GetLabel(ctx, c.owner, c.repo, url.PathEscape(name))
	if err != nil && !NotFound(err) {
		return false, fmt.Errorf("read the label %q: %w", name, explain(err))
	}
	return err == nil, nil
}

// HasLabel reports whether the pull request has a label. Their names ignore case.
func (p PullRequest) HasLabel(name string) bool {
	return slices.ContainsFunc(p.Labels, func(label string) bool { return strings.EqualFold(label, name) })
}
