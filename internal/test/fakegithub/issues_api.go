package fakegithub

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const maxTitle = 256

func (s *Server) onIssue(next func(call, *issue) reply) handler {
	return func(c call) reply {
		found := s.issues[int(c.id("number"))]
		switch {
		case found == nil:
			return notFound()
		case !c.grant.allows(found.scope(), c.level()):
			return notAccessible()
		}
		return next(c, found)
	}
}

// listIssues includes pull requests, as GitHub does.
func (s *Server) listIssues(c call) reply {
	query := c.URL.Query()
	state := cmp.Or(query.Get("state"), "open")
	creator := query.Get("creator")
	label := query.Get("labels")
	var list []issueJSON
	for _, found := range s.byNumber() {
		inState := state == "all" || state == found.state()
		byCreator := creator == "" || strings.EqualFold(creator, found.Author)
		hasLabel := label == "" || slices.ContainsFunc(found.Labels, func(name string) bool { return strings.EqualFold(name, label) })
		if inState && byCreator && hasLabel {
			list = append(list, found.json())
		}
	}
	slices.SortStableFunc(list, func(a, b issueJSON) int { return a.CreatedAt.Compare(b.CreatedAt) })
	if query.Get("sort") == "updated" {
		slices.SortStableFunc(list, func(a, b issueJSON) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	}
	if query.Get("direction") != "asc" {
		slices.Reverse(list)
	}
	return ok(page(c, list))
}

func (s *Server) createIssue(c call) reply {
	if s.issuesDisabled {
		return failure(http.StatusGone, "Issues are disabled for this repo")
	}
	request := decode[issueRequest](c)
	if request.Title == nil {
		return invalid("title", "is missing")
	}
	if refusal, bad := request.refusal(); bad {
		return refusal
	}
	seed := Issue{Author: c.grant.Login, Title: *request.Title, Labels: request.Labels}
	if request.Body != nil {
		seed.Body = *request.Body
	}
	return created(s.newIssue(seed, nil).json())
}

func getIssue(_ call, found *issue) reply { return ok(found.json()) }

func (s *Server) editIssue(c call, found *issue) reply {
	request := decode[issueRequest](c)
	if refusal, bad := request.refusal(); bad {
		return refusal
	}
	found.Title = *cmp.Or(request.Title, &found.Title)
	if request.Body != nil {
		found.rewrite(c.grant.Login, *request.Body, s.now)
	}
	if request.State != "" {
		s.setClosed(found, request.State == "closed")
		found.StateReason = request.StateReason
	}
	return ok(found.json())
}

type issueRequest struct {
	Title       *string  `json:"title"`
	Body        *string  `json:"body"`
	Labels      []string `json:"labels"`
	State       string   `json:"state"`
	StateReason string   `json:"state_reason"`
}

func (r issueRequest) refusal() (reply, bool) {
	switch {
	case r.Title != nil && (strings.TrimSpace(*r.Title) == "" || utf8.RuneCountInString(*r.Title) > maxTitle):
		return invalid("title", "is blank or too long (maximum is 256 characters)"), true
	case r.Body != nil && bodyProblem(*r.Body) != "":
		return invalid("body", bodyProblem(*r.Body)), true
	case slices.ContainsFunc(r.Labels, badLabelName):
		return invalid("labels", "is invalid"), true
	}
	return reply{}, false
}

type issueJSON struct {
	NodeID      string      `json:"node_id"`
	Number      int         `json:"number"`
	User        userJSON    `json:"user"`
	Title       string      `json:"title"`
	Body        string      `json:"body"`
	URL         string      `json:"html_url"`
	State       string      `json:"state"`
	Labels      []labelJSON `json:"labels"`
	Assignees   []userJSON  `json:"assignees"`
	CreatedAt   time.Time   `json:"created_at"`
	UpdatedAt   time.Time   `json:"updated_at"`
	ClosedAt    *time.Time  `json:"closed_at"`
	PullRequest *struct{}   `json:"pull_request,omitempty"`
}

func (i *issue) json() issueJSON {
	encoded := issueJSON{
		NodeID: i.description().nodeID(), Number: i.Number, User: user(i.Author), Title: i.Title, Body: i.Body, URL: i.URL, State: i.state(),
		Labels: i.labelsJSON(), Assignees: []userJSON{}, CreatedAt: i.CreatedAt, UpdatedAt: i.updatedAt, ClosedAt: orNull(i.ClosedAt),
	}
	for _, login := range i.Assignees {
		encoded.Assignees = append(encoded.Assignees, user(login))
	}
	if i.pull != nil {
		encoded.PullRequest = &struct{}{}
	}
	return encoded
}

// orNull makes a zero value encode as null.
func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
