package publish

import (
	"cmp"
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

// spareIssueBytes is for the line that closing adds, and a state that grows.
const spareIssueBytes = 1024

// Issues keeps one issue for each drifted root.
type Issues struct {
	Repository Repository
	Label      string
	Targets    []string
	PageAfter  *time.Duration // nil: drift never pages
}

// checkedRoot is a root that was checked in full, with its issue.
type checkedRoot struct {
	root   *result.Root
	id     string
	issue  *github.Issue // nil while there is none
	before drift.State
	step   drift.Step

	text      string      // the issue's body below the state, once it is written
	delivered drift.State // step.State, less what a channel did not get
}

// keep decides each root's next step, and with write takes it. Without issues
// there is no memory, and all drift is new. It goes on after an error, and returns the first.
func (s Issues) keep(ctx context.Context, run *result.Run, write bool, now time.Time) (checked []*checkedRoot, first error) {
	var issues []github.Issue
	if write && slices.ContainsFunc(run.Roots, wasChecked) {
		issues, first = s.list(ctx)
		write = first == nil
		if theirs, ok := s.Repository.Client.Now(); ok && write {
			now = theirs.UTC()
		}
	}
	for i := range run.Roots {
		root := &run.Roots[i]
		if !wasChecked(*root) || s.isInconclusive(root) {
			continue
		}
		entry, err := s.decide(root, issues, now)
		if err != nil {
			first = cmp.Or(first, err)
			continue
		}
		if entry.step.Move == drift.Close && root.Drift.Unmanaged.HasGap(result.GapFailed) {
			continue
		}
		checked = append(checked, entry)
		if write {
			first = cmp.Or(first, s.write(ctx, run, entry, now))
		} else {
			forgetFirstSeen(root.Drift)
		}
	}
	return checked, first
}

func wasChecked(root result.Root) bool { return root.Drift != nil && root.Failure == nil }

// isInconclusive reports whether a check found nothing, but left out more than the user asked it to.
func (s Issues) isInconclusive(root *result.Root) bool {
	return root.Partial != "" && len(s.Targets) == 0 && !root.HasChanges()
}

func forgetFirstSeen(d *result.Drift) {
	for i := range d.Findings {
		d.Findings[i].FirstSeen = time.Time{}
	}
}

// list returns our issues, the open ones first and then the newest.
func (s Issues) list(ctx context.Context) ([]github.Issue, error) {
	open, err := s.Repository.Client.OwnIssues(ctx, true)
	if err != nil {
		return nil, explainWrite("list the drift issues", err, "issues")
	}
	closed, err := s.Repository.Client.OwnIssues(ctx, false)
	if err != nil {
		return open, explainWrite("list the drift issues", err, "issues")
	}
	return append(open, closed...), nil
}

// decide finds a root's issue among ours and decides what happens next.
func (s Issues) decide(root *result.Root, issues []github.Issue, now time.Time) (*checkedRoot, error) {
	id := review.ID(s.Repository.Workflow.Repository, root.Name, root.Location, s.Label, strings.Join(s.Targets, "\n"))
	entry := &checkedRoot{root: root, id: id}
	var (
		last    *drift.Issue
		history []drift.TimeToResolve
	)
	for i, issue := range issues {
		state, found, err := drift.ParseState(issue.Body, id)
		switch {
		case err != nil && issue.Open:
			return nil, fmt.Errorf("read issue %d: %w", issue.Number, err)
		case !found || err != nil:
		case last == nil:
			entry.issue = &issues[i]
			entry.before = state
			last = &drift.Issue{State: state, Open: issue.Open, Assigned: issue.Assigned, Opened: issue.CreatedAt}
		default:
			history = append(history, state.TimesToResolve...)
		}
	}
	if last != nil && last.Open {
		drift.Recall(root.Drift, last.State)
		dropRecalledTwins(root.Drift, last.State)
		keepUnseen(root.Drift, last.State)
	}
	entry.step = drift.Next(last, root.Drift.Findings, now, s.PageAfter)
	entry.delivered = entry.step.State
	if entry.step.Move == drift.Open {
		history = append(history, entry.before.TimesToResolve...)
	}
	root.Drift.Medians = drift.Medians(slices.Concat(history, entry.step.State.TimesToResolve))
	return entry, nil
}

// write opens, edits or closes the root's issue.
func (s Issues) write(ctx context.Context, run *result.Run, entry *checkedRoot, now time.Time) error {
	if entry.step.Move == drift.Leave {
		return nil
	}
	client := s.Repository.Client
	state := entry.step.State.Line(entry.id)
	title := report.IssueTitle(entry.root, s.Label)
	text := issueText(run, entry, len(state), now)

	var err error
	switch entry.step.Move {
	case drift.Open:
		issue, err := client.CreateIssue(ctx, title, state+text, driftLabel)
		if err != nil {
			return explainWrite("open the drift issue", err, "issues")
		}
		entry.issue = &issue
	case drift.Close:
		err = client.CloseIssue(ctx, entry.issue.Number, state+text)
	default:
		err = s.update(ctx, entry, title, state+text, now)
	}
	entry.root.Drift.IssueURL = entry.issue.URL
	if err != nil {
		return explainWrite("update the drift issue", err, "issues")
	}
	entry.text = text
	return nil
}

// update comments first: were that to fail after the edit, no later check would repeat it.
func (s Issues) update(ctx context.Context, entry *checkedRoot, title, body string, now time.Time) error {
	if step := entry.step; step.Differs {
		comment := report.IssueComment(step.Added, step.Altered, step.Gone, now)
		if _, err := s.Repository.Client.CreateComment(ctx, entry.issue.Number, comment); err != nil {
			return err
		}
	}
	return s.Repository.Client.EditIssue(ctx, entry.issue.Number, title, body)
}

// issueText is the body below the state: the root's report, or on closing its last one.
func issueText(run *result.Run, entry *checkedRoot, stateBytes int, now time.Time) string {
	room := report.CommentBytes - stateBytes
	if entry.step.Move != drift.Close {
		alone := *run
		alone.Roots = []result.Root{*entry.root}
		alone.Warnings = nil
		alone.Failure = nil
		alone.Roots[0].Offer = dated(entry, now)
		offers := review.OffersLine(alone.Roots)
		return offers + report.Markdown(&alone, room-len(offers)-spareIssueBytes)
	}
	_, text, _ := strings.Cut(entry.issue.Body, "\n")
	if entry.issue.Open || entry.before.Digest != "" {
		text = report.IssueResolved(now.Sub(entry.issue.CreatedAt), now) + text
	}
	return strings.ToValidUTF8(text[:min(len(text), room)], "")
}

// dated returns the root's offer with the time at which the issue first had it. Each check writes the issue anew.
func dated(entry *checkedRoot, now time.Time) *result.Offer {
	if entry.root.Offer == nil {
		return nil
	}
	offer := *entry.root.Offer
	offer.Since = now
	if entry.step.Move != drift.Update {
		return &offer
	}
	for _, earlier := range review.OffersIn(review.Comment{Body: entry.issue.Body, UpdatedAt: now}) {
		if earlier.Fingerprint == offer.Fingerprint {
			offer.Since = earlier.Since
		}
	}
	return &offer
}

// rememberUndelivered puts back into the issue what a channel did not get, so
// that the next check tries again.
func (s Issues) rememberUndelivered(ctx context.Context, entry *checkedRoot) error {
	state := entry.delivered.Line(entry.id)
	if entry.text == "" || state == entry.step.State.Line(entry.id) {
		return nil
	}
	if err := s.Repository.Client.EditIssue(ctx, entry.issue.Number, report.IssueTitle(entry.root, s.Label), state+entry.text); err != nil {
		return errors.New("the next check will not repeat this alert, because the issue could not be edited")
	}
	return nil
}
