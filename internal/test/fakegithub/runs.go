package fakegithub

import (
	"cmp"
	"slices"
	"time"
)

// Run is a workflow run.
type Run struct {
	// ID defaults to a new one, WorkflowID to 1, Event to push, Branch to the default branch, and CreatedAt to now.
	ID         int64
	WorkflowID int64
	Event      string
	Branch     string
	CreatedAt  time.Time
	HeadSHA    string
	// Conclusion is success, failure or cancelled, and empty while the run goes on.
	Conclusion string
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
