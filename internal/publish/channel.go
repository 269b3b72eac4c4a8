package publish

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/alert"
	"github.com/tfwarden/tfwarden/internal/drift"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// Channel is a place that hears of drift.
type Channel interface {
	// Send delivers whatever of the news concerns the channel. It returns the IDs
	// of the roots whose part did not arrive.
	Send(ctx context.Context, news News) (missed []string, err error)
	// Rewind takes back what an issue's state says that this channel has heard,
	// so that the next check sends it again.
	Rewind(state, before drift.State) drift.State
}

// News is all that one drift run has to tell. It holds addresses and attribute
// names, never values.
type News struct {
	ID       string         // the same in every run of this check
	JobID    string         // the same in every run of this job, whatever its inputs
	Failure  *alert.Message // nil if every check ran to its end
	BadInput bool           // the failure is in the inputs, whose correction may change ID
	Roots    []RootNews
}

// RootNews is the news of one root that was checked.
type RootNews struct {
	ID       string // the same in every check of this root
	Step     drift.Step
	HasIssue bool // its issue was written in this run

	subject string
	lines   []string
	links   []alert.Link
}

// Message is the root's findings under a headline, such as "New drift".
func (r RootNews) Message(headline string) alert.Message {
	return alert.Message{Title: headline + r.subject, Lines: r.lines, Links: r.links}
}

func newsOf(run *result.Run, checked []*checkedRoot, w *actions.Workflow, runID string) News {
	repository := w.Repository
	where := ""
	if repository != "" {
		where = " in " + repository
	}
	news := News{ID: review.ID(repository, runID), JobID: review.ID(repository, w.Name, w.Job, run.Label)}
	if run.State() == result.StateError {
		news.Failure = failureMessage(run, where)
		wrongCredentials := slices.ContainsFunc(run.Roots, func(root result.Root) bool { return root.WrongCredentials })
		news.BadInput = run.Reason() == result.ReasonInput && !wrongCredentials
	}
	for _, entry := range checked {
		news.Roots = append(news.Roots, RootNews{
			ID:       entry.id,
			Step:     entry.step,
			HasIssue: entry.text != "",
			subject:  where + " · " + report.AlertTitle(entry.root),
			lines:    report.AlertLines(entry.root),
			links:    links(entry.root.Drift.IssueURL, run.URL),
		})
	}
	return news
}

func failureMessage(run *result.Run, where string) *alert.Message {
	message := &alert.Message{Title: "Drift check failed" + where + ": " + report.Headline(run), Links: links("", run.URL)}
	if len(run.Roots) == 1 {
		return message // the title says it all
	}
	for i := range run.Roots {
		if root := &run.Roots[i]; root.State() == result.StateError || root.Failure != nil {
			message.Lines = append(message.Lines, report.AlertTitle(root))
		}
	}
	return message
}

func links(issueURL, runURL string) []alert.Link {
	var all []alert.Link
	if issueURL != "" {
		all = append(all, alert.Link{Text: "Issue", URL: issueURL})
	}
	if runURL != "" {
		all = append(all, alert.Link{Text: "Run", URL: runURL})
	}
	return all
}
