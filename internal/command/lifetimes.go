package command

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/expiry"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/publish"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/runlog"
)

// lifetimes keeps the records of temporary environments in step with what an apply does to them.
type lifetimes struct {
	records    publish.Environments
	finder     gate.Environments
	dependents dependents
	notices    *runlog.Notices

	lifetime    *time.Duration // nil without expires-after
	label       string
	hasRecords  bool // the run has a pull request, and a token to read it
	isScheduled bool
	isClosing   bool // the run's event is the closing of its pull request
}

func newLifetimes(s *setup, cover covered) lifetimes {
	return lifetimes{
		records: publish.Environments{
			Repository:  newWritable(s),
			PullRequest: s.change.PullRequest,
			Key:         s.options.PlanKey,
			Now:         func() time.Time { return nowOnGitHub(s) },
			Notices:     s.notices,
		},
		finder:      gate.Environments{GitHub: s.github, Notices: s.notices},
		dependents:  cover.dependents,
		notices:     s.notices,
		lifetime:    s.options.ExpiresAfter,
		label:       s.options.Label,
		hasRecords:  s.change.PullRequest.Number != 0 && s.github != nil,
		isScheduled: s.host.Workflow.IsScheduled(),
		isClosing:   s.host.Workflow.Closed,
	}
}

// check refuses expires-after where its records could not be written, or would not be believed.
func (l lifetimes) check(ctx context.Context) error {
	if l.lifetime == nil {
		return nil
	}
	if l.records.PullRequest.Number == 0 {
		return errors.New("`expires-after` records the environment on its pull request, and this run has none. Give `pr-number`, or remove `expires-after`")
	}
	if err := l.records.CheckWritable(); err != nil {
		return fmt.Errorf("`expires-after` records the environment on its pull request, but %w", err)
	}
	viewer, err := l.records.Repository.Client.Viewer(ctx)
	if err != nil {
		return change.Explain("record the temporary environment", err, "Check `github-token`")
	}
	if l.records.Key == "" && expiry.NeedsKey(viewer) {
		return errors.New("with a personal token `expires-after` needs `plan-key`, since the token's owner could edit the record unseen. " +
			"Give the same one to `command: expired`")
	}
	return nil
}

// around runs apply, which carries out a plan that has passed, between the changes to the root's record.
func (l lifetimes) around(ctx context.Context, r *rootRun, planned planner.Planned, apply func() error) error {
	isWhole := len(planned.Flags.Targets) == 0 && planned.Partial == ""
	switch {
	case planned.Flags.Destroy && l.hasRecords:
		return l.tearDown(ctx, r, isWhole, apply)
	case planned.Flags.Destroy, l.lifetime == nil, l.dependents.isOther(r.root):
		return apply()
	}
	return l.keepAlive(ctx, r, apply)
}

// keepAlive records first: an apply that fails or is killed has made things too.
func (l lifetimes) keepAlive(ctx context.Context, r *rootRun, apply func() error) error {
	const notRecorded = "Nothing was applied, because the temporary environment could not be recorded"
	record := l.recordOf(r)
	if record.Scrubbed(r.secrets.Scrub) != record {
		return result.Failf(result.ReasonInput, "%s: its name, path, workspace or label holds a secret, and the record is a comment. Choose another.", notRecorded)
	}
	if err := record.CheckNames(); err != nil {
		return result.Failf(result.ReasonInput, "%s: %v. It goes into the matrix of `command: expired`, so choose another.", notRecorded, err)
	}
	record, err := l.records.Renew(ctx, record, *l.lifetime)
	if err != nil {
		return change.Explain(notRecorded, err, "Give the job `pull-requests: write`, which runs for forks never get")
	}
	err = apply()
	if r.draft.HasChanges() && ctx.Err() == nil {
		record = l.renewAfterApply(ctx, record)
	}
	r.draft.Notes = append(r.draft.Notes, report.Lifetime(record.Environment()))
	return err
}

// renewAfterApply gives back the time that the apply took, and the record if a teardown that held the lock has cleared it.
func (l lifetimes) renewAfterApply(ctx context.Context, record expiry.Record) expiry.Record {
	renewed, err := l.records.Renew(ctx, record, *l.lifetime)
	if err != nil {
		l.notices.Warnf("the time of %s may count from the start of this apply, and not from its end: %v", prose.Code(record.Root), err)
		return record
	}
	return renewed
}

func (l lifetimes) recordOf(r *rootRun) expiry.Record {
	return expiry.Record{
		PullRequest: l.records.PullRequest.Number,
		Location:    r.draft.Location,
		Root:        r.root.Name,
		Path:        r.root.Path,
		Workspace:   r.root.Workspace,
		Label:       l.label,
	}
}
