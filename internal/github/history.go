package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"
)

// Run is a workflow run.
type Run struct {
	HeadSHA string
	// Ended says that it ran to its end, green or red. A cancelled one may never have left the queue.
	Ended bool
}

// RunHistory is what happened around one run, among the runs of its workflow that a push to one branch started.
type RunHistory struct {
	// LastGreen is the head commit of the newest earlier run that succeeded, or "".
	LastGreen string
	// SinceGreen holds the head commits of the runs between that one and this, newest first and without repeats.
	// They failed, were cancelled, or are still going.
	SinceGreen []string
	// EarlierIsGoing says that one of those has yet to end.
	EarlierIsGoing bool
	// BeforeGreen holds the head commits of some of the runs before that one: those that came on the same page.
	BeforeGreen []string
	// Later holds the runs that were created after this one, newest first.
	Later []Run
}

type runReply struct {
	ID         int64     `json:"id"`
	WorkflowID int64     `json:"workflow_id"`
	Event      string    `json:"event"`
	Branch     string    `json:"head_branch"`
	HeadSHA    string    `json:"head_sha"`
	Conclusion string    `json:"conclusion"`
	CreatedAt  time.Time `json:"created_at"`
}

// RunHistory reads the newest 300 runs of runID's workflow at most, and looks further back for LastGreen alone. The
// token needs actions: read.
func (c *Client) RunHistory(ctx context.Context, runID int64, branch string) (RunHistory, error) {
	current, _, err := get[runReply](ctx, c, fmt.Sprintf("/actions/runs/%d", runID), nil)
	if err != nil {
		return RunHistory{}, fmt.Errorf("read workflow run %d: %w", runID, err)
	}
	history, err := c.historyAround(ctx, current, branch)
	if err != nil {
		return RunHistory{}, fmt.Errorf("list workflow runs on %s: %w", branch, err)
	}
	return history, nil
}

// historyAround filters last, because a filtered list comes from a search index that can be days old.
func (c *Client) historyAround(ctx context.Context, current runReply, branch string) (RunHistory, error) {
	var seen []runReply
	var history RunHistory
	for page := 1; page <= maxRecentPages; page++ {
		runs, more, err := c.listRuns(ctx, current.WorkflowID, onPage(nil, page))
		if err != nil {
			return RunHistory{}, err
		}
		seen = append(seen, runs...)
		history = historyOf(current, branch, seen)
		if history.LastGreen != "" || !more {
			return history, nil
		}
	}
	filter := url.Values{
		"branch":  {branch},
		"event":   {"push"},
		"status":  {"success"},
		"created": {"<=" + current.CreatedAt.UTC().Format(time.RFC3339)},
	}
	green, _, err := c.listRuns(ctx, current.WorkflowID, onPage(filter, 1))
	if err != nil {
		return RunHistory{}, err
	}
	history.LastGreen = historyOf(current, branch, slices.Concat(seen, green)).LastGreen
	return history, nil
}

func (c *Client) listRuns(ctx context.Context, workflowID int64, query url.Values) (runs []runReply, more bool, err error) {
	type reply struct {
		Runs []runReply `json:"workflow_runs"`
	}
	list, resp, err := get[reply](ctx, c, fmt.Sprintf("/actions/workflows/%d/runs", workflowID), query)
	if err != nil {
		return nil, false, err
	}
	if list.Runs == nil {
		return nil, false, outagef("the reply holds no list of runs")
	}
	return list.Runs, resp.NextPage != 0, nil
}

// historyOf takes runs in any order. Of a run that is listed twice, the first listing counts.
func historyOf(current runReply, branch string, runs []runReply) RunHistory {
	runs = slices.Clone(runs)
	slices.SortStableFunc(runs, func(a, b runReply) int { return compareAge(b, a) })
	runs = slices.CompactFunc(runs, func(a, b runReply) bool { return a.ID == b.ID })
	var history RunHistory
	for _, run := range runs {
		if run.ID == current.ID || run.Event != "push" || run.Branch != branch {
			continue
		}
		switch {
		case compareAge(run, current) > 0:
			ended := slices.Contains([]string{"success", "failure", "timed_out"}, run.Conclusion)
			history.Later = append(history.Later, Run{HeadSHA: run.HeadSHA, Ended: ended})
		case history.LastGreen != "":
			history.BeforeGreen = append(history.BeforeGreen, run.HeadSHA)
		case run.Conclusion == "success":
			history.LastGreen = run.HeadSHA
		default:
			history.EarlierIsGoing = history.EarlierIsGoing || run.Conclusion == ""
			if !slices.Contains(history.SinceGreen, run.HeadSHA) {
				history.SinceGreen = append(history.SinceGreen, run.HeadSHA)
			}
		}
	}
	return history
}

// compareAge puts the older run first. It falls back on ids, which only grow, for runs created in the same second.
func compareAge(a, b runReply) int {
	return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID))
}
