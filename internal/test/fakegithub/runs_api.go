package fakegithub

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
)

// SearchLag is how old a run must be, on the server's clock, to show in a filtered list. GitHub serves those from a
// search index, which can be days behind.
const SearchLag = 48 * time.Hour

var runFilters = []string{"branch", "event", "status", "created", "actor", "head_sha"}

func (s *Server) getRun(c call) reply {
	at := s.runIndex(c.id("id"))
	if at < 0 {
		return notFound()
	}
	return ok(s.runJSON(s.runs[at]))
}

func (s *Server) listRuns(c call) reply {
	query := c.URL.Query()
	filtered := slices.ContainsFunc(runFilters, query.Has)
	var list []Run
	for _, run := range slices.Backward(s.runs) {
		indexed := s.now.Sub(run.CreatedAt) >= SearchLag
		if run.WorkflowID == c.id("id") && (!filtered || indexed && run.matches(query)) {
			list = append(list, run)
		}
	}
	slices.SortStableFunc(list, func(a, b Run) int { return b.CreatedAt.Compare(a.CreatedAt) })
	answer := runListJSON{Total: len(list), Runs: []runJSON{}}
	for _, run := range page(c, list) {
		answer.Runs = append(answer.Runs, s.runJSON(run))
	}
	return ok(answer)
}

// matches knows `created` only in the form <=TIME.
func (r Run) matches(query url.Values) bool {
	is := func(filter, value string) bool { return !query.Has(filter) || query.Get(filter) == value }
	latest, err := time.Parse(time.RFC3339, strings.TrimPrefix(query.Get("created"), "<="))
	inTime := err != nil || !r.CreatedAt.After(latest)
	return inTime && is("branch", r.Branch) && is("event", r.Event) && is("status", r.Conclusion) && is("head_sha", r.HeadSHA)
}

type runListJSON struct {
	Total int       `json:"total_count"`
	Runs  []runJSON `json:"workflow_runs"`
}

type runJSON struct {
	ID             int64           `json:"id"`
	WorkflowID     int64           `json:"workflow_id"`
	Event          string          `json:"event"`
	Branch         string          `json:"head_branch"`
	HeadSHA        string          `json:"head_sha"`
	Status         string          `json:"status"`
	Conclusion     *string         `json:"conclusion"`
	URL            string          `json:"html_url"`
	CreatedAt      time.Time       `json:"created_at"`
	Actor          userJSON        `json:"actor"`
	Repository     *repositoryJSON `json:"repository"`
	HeadRepository *repositoryJSON `json:"head_repository"`
}

func (s *Server) runJSON(run Run) runJSON {
	status := "completed"
	if run.Conclusion == "" {
		status = "in_progress"
	}
	return runJSON{
		ID:             run.ID,
		WorkflowID:     run.WorkflowID,
		Event:          run.Event,
		Branch:         run.Branch,
		HeadSHA:        run.HeadSHA,
		Status:         status,
		Conclusion:     orNull(run.Conclusion),
		URL:            fmt.Sprintf("%s/%s/actions/runs/%d", s.URL, s.Repository, run.ID),
		CreatedAt:      run.CreatedAt,
		Actor:          user("author"),
		Repository:     s.repositoryJSON(),
		HeadRepository: s.repositoryJSON(),
	}
}
