package publish

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/runlog"
)

// Drift keeps a drift check's issues and sends its alerts, from a trusted branch only.
type Drift struct {
	Issues     Issues
	KeepIssues bool
	Channels   []Channel
	RunID      string // from Identity.ID

	Trust   *change.Trust
	Now     func() time.Time
	Notices *runlog.Notices
}

// Deliver tries the issues and every channel, whatever became of the others.
func (d *Drift) Deliver(ctx context.Context, run *result.Run) error {
	keepIssues := d.KeepIssues && d.Issues.Repository.Workflow.Active
	if !keepIssues && len(d.Channels) == 0 {
		return nil
	}
	verdict, err := d.Trust.Check(ctx)
	if err != nil {
		return err
	}
	if !verdict.Trusted {
		d.Notices.Warnf("no issue or alert was touched: %s", verdict.Why)
		return nil
	}
	if err := d.Issues.Repository.checkWritable(); err != nil && keepIssues {
		d.Notices.Warnf("no drift issue was kept: %v", err)
		keepIssues = false
	}
	checked, issueErr := d.Issues.keep(ctx, run, keepIssues, d.Now().UTC())
	errs := []error{issueErr}

	news := newsOf(run, checked, d.Issues.Repository.Workflow, d.RunID)
	for _, channel := range d.Channels {
		missed, err := channel.Send(ctx, news)
		errs = append(errs, err)
		for _, root := range checked {
			if slices.Contains(missed, root.id) {
				root.delivered = channel.Rewind(root.delivered, root.before)
			}
		}
	}
	for _, root := range checked {
		errs = append(errs, d.Issues.rememberUndelivered(ctx, root))
	}
	return errors.Join(errs...)
}
