package github

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"strconv"

	gh "github.com/google/go-github/v60/github"
)

// PlacedComment is a comment, with the number of its pull request or issue.
type PlacedComment struct {
	Comment
	On int
}

// RecentComments returns the comments of the whole repository that were written or edited last, whoever wrote them,
// the latest first. It reads as many as limit, in whole pages, and isCut says that there are older ones.
func (c *Client) RecentComments(ctx context.Context, limit int) (comments []PlacedComment, isCut bool, err error) {
	replies, isCut, err := firstPages(limit/pageSize, func(page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
		return get[[]*gh.IssueComment](ctx, c, "/issues/comments", onPage(url.Values{"sort": {"updated"}, "direction": {"desc"}}, page.Page))
	})
	if err != nil {
		return nil, false, fmt.Errorf("list the repository's comments: %w", err)
	}
	for _, reply := range replies {
		on, err := strconv.Atoi(path.Base(reply.GetIssueURL()))
		if err != nil {
			return nil, false, outagef("list the repository's comments: the reply does not say where comment %d is", reply.GetID())
		}
		comments = append(comments, PlacedComment{Comment: toComment(reply), On: on})
	}
	return comments, isCut, nil
}
