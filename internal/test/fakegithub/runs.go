package fakegithub

import (
	"cmp"
	"slices"
	"time"
)

// Run is a workflow run.
type Run struct {
	// ID defaults to a new one, WorkflowID to 1, Event to push, Branch to the default branch, and CreatedAt to now.
	ID         int64     `json:"id"`
	WorkflowID int64     `json:"workflow_id"`
	Event      string    `json:"event"`
	Branch     string    `json:"head_branch"`
	CreatedAt  time.Time `json:"created_at"`
	HeadSHA    string    `json:"head_sha"`
	// Conclusion is success, failure or cancelled, and empty while the run goes on.
	Conclusion string `json:"conclusion,omitempty"`
}

// AddRun records a workflow run and returns its id.
func (s *Server) AddRun(run Run) int64 {
	defer s.lock()()
	run.ID = cmp.Or(run.ID, s.nextID())
	run.WorkflowID = cmp.Or(run.WorkflowID, 1)
	run.Event = cmp.Or(run.Event, "push")
	run.Branch = cmp.Or(run.Branch, s.defaultBranch)
	run.CreatedAt = cmp.Or(run.CreatedAt, s.tick())
	s.runs = append(s.runs, run)
	return run.ID
}

// FinishRun sets a run's conclusion.
func (s *Server) FinishRun(id int64, conclusion string) {
	s.t.Helper()
	defer s.lock()()
	at := s.runIndex(id)
	if at < 0 {
		s.t.Fatalf("fakegithub: no workflow run %d", id)
	}
	s.runs[at].Conclusion = conclusion
}

func (s *Server) runIndex(id int64) int {
	return slices.IndexFunc(s.runs, func(run Run) bool { return run.ID == id })
}

func (s *Server) getRun(c call) reply {
	if at := s.runIndex(c.id("id")); at >= 0 {
		return ok(s.runs[at])
	}
	return notFound()
}

func (s *Server) listRuns(c call) reply {
	query := c.URL.Query()
	matches := func(filter, value string) bool { return query.Get(filter) == "" || query.Get(filter) == value }
	var list []Run
	for _, run := range slices.Backward(s.runs) {
		if run.WorkflowID == c.id("id") && matches("branch", run.Branch) && matches("event", run.Event) && matches("status", run.Conclusion) {
			list = append(list, run)
		}
	}
	slices.SortStableFunc(list, func(a, b Run) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return ok(struct {
		Total int   `json:"total_count"`
		Runs  []Run `json:"workflow_runs"`
	}{len(list), page(c, list)})
}
