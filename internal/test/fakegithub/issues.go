package fakegithub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Issue is an issue.
type Issue struct {
	Number                   int
	Author, Title, Body, URL string
	Closed                   bool
	// StateReason is what the last close or reopen through the API gave.
	StateReason         string
	Labels, Assignees   []string
	CreatedAt, ClosedAt time.Time
}

// issue is an issue or a pull request: GitHub numbers, labels and lists them together.
type issue struct {
	Issue
	pull      *pull
	updatedAt time.Time // of the last comment, push, close or reopening
	edits     []edit    // of its description
}

// description is the issue's body as a comment, whose id no real one has.
func (i *issue) description() *comment {
	made := Comment{ID: -int64(i.Number), Author: i.Author, Body: i.Body, CreatedAt: i.CreatedAt}
	return &comment{Comment: made, number: i.Number, edits: i.edits}
}

func (i *issue) rewrite(editor, body string, now time.Time) {
	i.Body = body
	i.edits = append(i.edits, edit{editor: editor, at: now})
}

// EditIssue replaces an issue's description as anyone.
func (s *Server) EditIssue(number int, editor, body string) {
	s.t.Helper()
	defer s.lock()()
	s.mustIssue(number).rewrite(editor, body, s.tick())
}

// AddIssue seeds an issue and returns its number. Author defaults to Bot; the number, URL and times are filled in.
func (s *Server) AddIssue(seed Issue) int {
	s.t.Helper()
	defer s.lock()()
	s.mustBeFree(seed.Number)
	return s.newIssue(seed, nil).Number
}

// Issues returns the issues, open or closed, by number. It leaves out pull requests.
func (s *Server) Issues() []Issue {
	defer s.lock()()
	var list []Issue
	for _, found := range s.byNumber() {
		if found.pull == nil {
			copied := found.Issue
			copied.Labels = slices.Clone(copied.Labels)
			copied.Assignees = slices.Clone(copied.Assignees)
			list = append(list, copied)
		}
	}
	return list
}

// Assign replaces an issue's assignees.
func (s *Server) Assign(number int, logins ...string) {
	s.t.Helper()
	defer s.lock()()
	s.mustIssue(number).Assignees = slices.Clone(logins)
}

// Close closes an issue, or a pull request without merging it.
func (s *Server) Close(number int) {
	s.t.Helper()
	defer s.lock()()
	s.setClosed(s.mustIssue(number), true)
}

// Reopen undoes Close.
func (s *Server) Reopen(number int) {
	s.t.Helper()
	defer s.lock()()
	s.setClosed(s.mustIssue(number), false)
}

// DisableIssues makes creating an issue answer 410.
func (s *Server) DisableIssues() {
	defer s.lock()()
	s.issuesDisabled = true
}

func (s *Server) newIssue(seed Issue, pull *pull) *issue {
	seed.Number = cmp.Or(seed.Number, s.lastNumber+1)
	s.lastNumber = max(s.lastNumber, seed.Number)
	seed.Author = cmp.Or(seed.Author, Bot)
	seed.CreatedAt = cmp.Or(seed.CreatedAt, s.tick())
	if seed.Closed {
		seed.ClosedAt = cmp.Or(seed.ClosedAt, s.tick())
	}
	kind := "issues"
	if pull != nil {
		kind = "pull"
	}
	seed.URL = fmt.Sprintf("%s/%s/%s/%d", s.URL, s.Repository, kind, seed.Number)
	made := &issue{Issue: seed, pull: pull, updatedAt: s.now}
	made.Labels = nil
	s.attach(made, seed.Labels)
	s.issues[made.Number] = made
	return made
}

func (s *Server) setClosed(found *issue, closed bool) {
	if found.Closed == closed {
		return
	}
	found.Closed = closed
	found.ClosedAt = time.Time{}
	if closed {
		found.ClosedAt = s.tick()
	}
	found.updatedAt = s.now
}

func (s *Server) byNumber() []*issue {
	return slices.SortedFunc(maps.Values(s.issues), func(a, b *issue) int { return a.Number - b.Number })
}

func (s *Server) mustIssue(number int) *issue {
	s.t.Helper()
	if s.issues[number] == nil {
		s.t.Fatalf("fakegithub: no issue or pull request #%d", number)
	}
	return s.issues[number]
}

func (s *Server) mustBeFree(number int) {
	s.t.Helper()
	if s.issues[number] != nil {
		s.t.Fatalf("fakegithub: #%d already exists", number)
	}
}

func (i *issue) state() string {
	if i.Closed {
		return "closed"
	}
	return "open"
}
