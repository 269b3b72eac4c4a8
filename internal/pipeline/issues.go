package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfwarden/tfwarden/internal/drift"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

var driftLabel = github.Label{Name: "tfwarden:drift", Color: "fbca04", Description: "The infrastructure differs from its code"}

// tracked is a root that was checked, with its issue.
type tracked struct {
	root   *result.Root
	id     string
	issue  *github.Issue // nil while there is none
	before drift.State
	step   drift.Step
	text   string // the issue's body below the state, once it is written
}

// ownIssues returns our issues, the open ones first and then the newest.
func (s *session) ownIssues(ctx context.Context) ([]github.Issue, error) {
	open, err := s.github.OwnIssues(ctx, true)
	if err != nil {
		return nil, err
	}
	closed, err := s.github.OwnIssues(ctx, false)
	return append(open, closed...), err
}

// track finds a root's issue among ours and decides what happens next.
func (s *session) track(root *result.Root, issues []github.Issue, now time.Time) (*tracked, error) {
	t := &tracked{root: root, id: review.ID(s.Workflow.Repository, root.Name, root.Location, s.Label, strings.Join(s.Targets, "\n"))}
	var (
		last    *drift.Issue
		history []drift.TimeToResolve
	)
	for i, issue := range issues {
		switch state, found, err := drift.ParseState(issue.Body, t.id); {
		case err != nil && issue.Open:
			return nil, fmt.Errorf("read issue %d: %w", issue.Number, err)
		case !found || err != nil:
		case last == nil:
			t.issue, t.before = &issues[i], state
			last = &drift.Issue{State: state, Open: issue.Open, Assigned: issue.Assigned, Opened: issue.CreatedAt}
		default:
			history = append(history, state.TimesToResolve...)
		}
	}
	if last != nil && last.Open {
		drift.Recall(root.Drift, last.State)
	}
	if t.step = drift.Next(last, root.Drift.Findings, now, s.PageAfter); t.step.Move == drift.Open {
		history = append(history, t.before.TimesToResolve...)
	}
	root.Drift.Medians = drift.Medians(slices.Concat(history, t.step.State.TimesToResolve))
	return t, nil
}

// writeIssue opens, edits or closes the root's issue.
func (s *session) writeIssue(ctx context.Context, t *tracked, now time.Time) (err error) {
	line, title := t.step.State.Line(t.id), report.IssueTitle(t.root, s.Label)
	alone := *s.run
	alone.Roots, alone.Warnings, alone.Failure = []result.Root{*t.root}, nil, nil
	const spare = 1024 // for the line that closing adds, and a state that grows
	text := report.Markdown(&alone, report.CommentBytes-len(line)-spare)

	switch t.step.Move {
	case drift.Leave:
		return nil
	case drift.Open:
		var issue github.Issue
		if issue, err = s.github.CreateIssue(ctx, title, line+text, driftLabel); err != nil {
			return explainWrite("open the drift issue", err, "issues")
		}
		t.issue = &issue
	case drift.Update:
		// The comment goes first: were it to fail after the edit, no later check would repeat it.
		if t.step.Differs {
			_, err = s.github.CreateComment(ctx, t.issue.Number, report.IssueComment(t.step.Added, t.step.Altered, t.step.Gone, now))
		}
		if err == nil {
			err = s.github.EditIssue(ctx, t.issue.Number, title, line+text)
		}
	case drift.Close:
		if _, text, _ = strings.Cut(t.issue.Body, "\n"); t.issue.Open || t.before.Digest != "" {
			text = report.IssueResolved(now.Sub(t.issue.CreatedAt), now) + text
		}
		text = strings.ToValidUTF8(text[:min(len(text), report.CommentBytes-len(line))], "")
		err = s.github.CloseIssue(ctx, t.issue.Number, line+text)
	}
	if t.root.Drift.IssueURL = t.issue.URL; err != nil {
		return explainWrite("update the drift issue", err, "issues")
	}
	t.text = text
	return nil
}

// remember puts back into the issue what could not be delivered, so that the
// next check tries again.
func (s *session) remember(ctx context.Context, t *tracked, state drift.State) error {
	if t.text == "" || state.NotifiedDigest == t.step.State.NotifiedDigest && state.Paged == t.step.State.Paged {
		return nil
	}
	if err := s.github.EditIssue(ctx, t.issue.Number, report.IssueTitle(t.root, s.Label), state.Line(t.id)+t.text); err != nil {
		return errors.New("the next check will not repeat this alert, because the issue could not be edited")
	}
	return nil
}
