package fakegithub

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// maxBody is in bytes, the stricter reading of GitHub's limit.
const maxBody = 65536

// Comment is a comment on a pull request or issue.
type Comment struct {
	ID                   int64
	Author, Body, URL    string
	CreatedAt, UpdatedAt time.Time
	// Edits counts the edits since it was posted.
	Edits int
}

type comment struct {
	Comment
	number int
	edits  []edit // oldest first
}

type edit struct {
	editor string
	at     time.Time
}

// AddComment posts a comment as anyone, and returns its id.
func (s *Server) AddComment(number int, author, body string) int64 {
	s.t.Helper()
	defer s.lock()()
	return s.newComment(s.mustIssue(number), author, body).ID
}

// EditComment replaces a comment's body as anyone.
func (s *Server) EditComment(id int64, editor, body string) {
	s.t.Helper()
	defer s.lock()()
	found := s.comment(id)
	if found == nil {
		s.t.Fatalf("fakegithub: no comment %d", id)
		return
	}
	found.rewrite(editor, body, s.tick())
}

// DeleteComment removes a comment.
func (s *Server) DeleteComment(id int64) {
	defer s.lock()()
	s.comments = slices.DeleteFunc(s.comments, func(c *comment) bool { return c.ID == id })
}

// Comments returns everyone's comments on a pull request or issue, oldest first.
func (s *Server) Comments(number int) []Comment {
	defer s.lock()()
	var list []Comment
	for _, comment := range s.comments {
		if comment.number == number {
			list = append(list, comment.Comment)
		}
	}
	return list
}

func (s *Server) newComment(on *issue, author, body string) *comment {
	id := s.nextID()
	now := s.tick()
	on.updatedAt = now
	url := fmt.Sprintf("%s#issuecomment-%d", on.URL, id)
	made := &comment{number: on.Number, Comment: Comment{ID: id, Author: author, Body: body, URL: url, CreatedAt: now, UpdatedAt: now}}
	s.comments = append(s.comments, made)
	return made
}

func (s *Server) comment(id int64) *comment {
	for _, comment := range s.comments {
		if comment.ID == id {
			return comment
		}
	}
	return nil
}

func (c *comment) rewrite(editor, body string, now time.Time) {
	c.Body = body
	c.UpdatedAt = now
	c.Edits++
	c.edits = append(c.edits, edit{editor: editor, at: now})
}

func (s *Server) listComments(c call, on *issue) reply {
	var list []commentJSON
	for _, comment := range s.comments {
		if comment.number == on.Number {
			list = append(list, comment.json())
		}
	}
	return ok(page(c, list))
}

// listAllComments knows one order, the latest edit first. It has only what the token may read.
func (s *Server) listAllComments(c call) reply {
	if query := c.URL.Query(); query.Get("sort") != "updated" || query.Get("direction") != "desc" {
		return invalid("sort", "is not one that the fake knows")
	}
	var list []commentJSON
	for _, comment := range s.comments {
		if c.grant.allows(s.issues[comment.number].scope(), levelRead) {
			encoded := comment.json()
			encoded.IssueURL = fmt.Sprintf("%s/repos/%s/issues/%d", s.APIURL, s.Repository, comment.number)
			list = append(list, encoded)
		}
	}
	slices.SortStableFunc(list, func(a, b commentJSON) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return ok(page(c, list))
}

func (s *Server) createComment(c call, on *issue) reply {
	body := decode[commentJSON](c).Body
	if problem := bodyProblem(body); problem != "" {
		return invalid("body", problem)
	}
	return created(s.newComment(on, c.grant.Login, body).json())
}

func (s *Server) editComment(c call) reply {
	found := s.comment(c.id("id"))
	if found == nil {
		return notFound()
	}
	if !c.grant.allows(s.issues[found.number].scope(), levelWrite) {
		return notAccessible()
	}
	body := decode[commentJSON](c).Body
	if problem := bodyProblem(body); problem != "" {
		return invalid("body", problem)
	}
	found.rewrite(c.grant.Login, body, s.tick())
	return ok(found.json())
}

func bodyProblem(body string) string {
	switch {
	case strings.TrimSpace(body) == "":
		return "cannot be blank"
	case len(body) > maxBody:
		return "is too long (maximum is 65536 characters)"
	}
	return ""
}

type commentJSON struct {
	ID        int64     `json:"id"`
	NodeID    string    `json:"node_id"`
	User      userJSON  `json:"user"`
	Body      string    `json:"body"`
	URL       string    `json:"html_url"`
	IssueURL  string    `json:"issue_url,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

func (c *comment) nodeID() string { return fmt.Sprintf("IC_%d", c.ID) }

func (c *comment) json() commentJSON {
	return commentJSON{
		ID: c.ID, NodeID: c.nodeID(), User: user(c.Author), Body: c.Body, URL: c.URL,
		CreatedAt: c.CreatedAt, UpdatedAt: c.UpdatedAt,
	}
}
