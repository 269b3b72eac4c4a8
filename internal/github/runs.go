package github

import (
	"cmp"
	"context"
	"fmt"

	gh "github.com/google/go-github/v60/github"
)

// LastSuccessfulRun returns the head commit of the newest run that was created before runID, belongs to the same
// workflow, was started by a push to branch, and succeeded. It returns "" when there is none. The token needs
// actions: read.
func (c *Client) LastSuccessfulRun(ctx context.Context, runID int64, branch string) (sha string, err error) {
	current, _, err := c.api.Actions.GetWorkflowRunByID(ctx, c.owner, c.repo, runID)
	if err != nil {
		return "", fmt.Errorf("read workflow run %d: %w", runID, explain(err))
	}
	newestFirst := func(page gh.ListOptions) ([]*gh.WorkflowRun, *gh.Response, error) {
		filter := &gh.ListWorkflowRunsOptions{Branch: branch, Event: "push", Status: "success", ListOptions: page}
		runs, resp, err := c.api.Actions.ListWorkflowRunsByID(ctx, c.owner, c.repo, current.GetWorkflowID(), filter)
		if err != nil {
			return nil, nil, err
		}
		return runs.WorkflowRuns, resp, nil
	}
	err = forEachItem(newestFirst, func(run *gh.WorkflowRun) bool {
		if run.GetHeadBranch() == branch && createdBefore(run, current) {
			sha = run.GetHeadSHA()
		}
		return sha == ""
	})
	if err != nil {
		return "", fmt.Errorf("list workflow runs on %s: %w", branch, err)
	}
	return sha, nil
}

// createdBefore falls back on ids, which only grow, for runs created in the same second.
func createdBefore(a, b *gh.WorkflowRun) bool {
	return cmp.Or(a.GetCreatedAt().Compare(b.GetCreatedAt().Time), cmp.Compare(a.GetID(), b.GetID())) < 0
}
