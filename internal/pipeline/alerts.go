package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tfwarden/tfwarden/internal/alert"
	"github.com/tfwarden/tfwarden/internal/drift"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

var newsWords = map[drift.News]string{drift.Found: "New drift", drift.Changed: "Drift changed", drift.Resolved: "Drift resolved"}

// tellOfDrift keeps the issues and sends the alerts. It tries every channel,
// whatever became of the others.
func (s *session) tellOfDrift(ctx context.Context) error {
	keepsIssues := s.Issue && s.Workflow.Active
	if !keepsIssues && s.SlackWebhook == "" && s.PagerDutyKey == "" {
		return nil
	}
	if why, err := s.distrust(ctx); err != nil {
		return err
	} else if why != "" {
		s.warn("no issue or alert was touched: %s", why)
		return nil
	}
	if err := s.cannotWrite(); err != nil && keepsIssues {
		s.warn("no drift issue was kept: %v", err)
		keepsIssues = false
	}
	all, issueErr := s.keepIssues(ctx, keepsIssues)

	failed := s.failedChecks()
	slackErr := s.tellSlack(ctx, all, failed)
	errs := []error{issueErr, slackErr}
	// One alert stands for every check of this run that failed. Resolving it is
	// harmless when it is not open, so nothing has to remember it.
	pagerErr := s.page(ctx, "check-"+review.ID(s.Workflow.Repository, s.identity()), failed)
	for _, t := range all {
		state := t.step.State
		if slackErr != nil {
			state.NotifiedDigest = t.before.NotifiedDigest
		}
		if t.step.Page && t.text != "" || t.step.Unpage {
			var message *alert.Message
			if t.step.Page {
				message = s.message("Drift that nobody has taken", t.root)
			}
			if err := s.page(ctx, "drift-"+t.id, message); err != nil {
				pagerErr, state.Paged = err, t.before.Paged
			}
		}
		errs = append(errs, s.remember(ctx, t, state))
	}
	return errors.Join(append(errs, pagerErr)...)
}

// keepIssues writes the issue of each root that was checked in full. Without
// issues there is no memory, and all drift is new.
func (s *session) keepIssues(ctx context.Context, write bool) (all []*tracked, err error) {
	checked := func(root result.Root) bool { return root.Drift != nil && root.Failure == nil }
	now, issues := s.Now().UTC(), []github.Issue(nil)
	if write && slices.ContainsFunc(s.run.Roots, checked) {
		if issues, err = s.ownIssues(ctx); err != nil {
			write, err = false, explainWrite("list the drift issues", err, "issues")
		} else if theirs, ok := s.github.Now(); ok {
			now = theirs.UTC()
		}
	}
	for i := range s.run.Roots {
		root := &s.run.Roots[i]
		if !checked(*root) || root.Partial != "" && len(s.Targets) == 0 && !root.HasChanges() {
			continue
		}
		t, failed := s.track(root, issues, now)
		if failed == nil {
			if all = append(all, t); write {
				failed = s.writeIssue(ctx, t, now)
			}
		}
		if err = cmp.Or(err, failed); !write {
			for i := range root.Drift.Findings {
				root.Drift.Findings[i].FirstSeen = time.Time{} // nothing knows
			}
		}
	}
	return all, err
}

// failedChecks is the news of the checks that did not run to their end, or nil.
func (s *session) failedChecks() *alert.Message {
	if s.run.State() != result.StateError {
		return nil
	}
	m := &alert.Message{Title: "Drift check failed" + s.inRepository() + ": " + report.Headline(s.run), Links: s.links("")}
	for i := range s.run.Roots {
		if root := &s.run.Roots[i]; root.Failure != nil && len(s.run.Roots) > 1 {
			m.Lines = append(m.Lines, report.AlertTitle(root))
		}
	}
	return m
}

func (s *session) tellSlack(ctx context.Context, all []*tracked, failed *alert.Message) error {
	if s.SlackWebhook == "" {
		return nil
	}
	var messages []alert.Message
	if failed != nil {
		messages = append(messages, *failed)
	}
	for _, t := range all {
		if t.step.News != drift.NoNews {
			messages = append(messages, *s.message(newsWords[t.step.News], t.root))
		}
	}
	return alert.Slack{Webhook: s.SlackWebhook, HTTP: s.HTTP}.Send(ctx, messages)
}

// page triggers an alert, or without a message resolves it.
func (s *session) page(ctx context.Context, key string, m *alert.Message) error {
	if s.PagerDutyKey == "" {
		return nil
	}
	pager := alert.PagerDuty{URL: s.PagerDutyURL, RoutingKey: s.PagerDutyKey, Source: cmp.Or(s.Workflow.Repository, "tfwarden"), HTTP: s.HTTP}
	if m == nil {
		return pager.Resolve(ctx, "tfwarden-"+key)
	}
	return pager.Trigger(ctx, "tfwarden-"+key, *m)
}

func (s *session) message(news string, root *result.Root) *alert.Message {
	return &alert.Message{Title: news + s.inRepository() + " · " + report.AlertTitle(root), Lines: report.AlertLines(root), Links: s.links(root.Drift.IssueURL)}
}

func (s *session) inRepository() string {
	if s.Workflow.Repository == "" {
		return ""
	}
	return " in " + s.Workflow.Repository
}

func (s *session) links(issueURL string) []alert.Link {
	return slices.DeleteFunc([]alert.Link{{Text: "Issue", URL: issueURL}, {Text: "Run", URL: s.run.URL}}, func(l alert.Link) bool { return l.URL == "" })
}
