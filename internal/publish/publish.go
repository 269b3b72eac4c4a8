// Package publish tells everyone of a run's result: the runner, the pull
// request, the drift issues and the alert channels. It sees only that result,
// which is scrubbed.
package publish

import (
	"context"
	"errors"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/runlog"
)

// Poster writes a result on pull requests. Its error is only a warning.
type Poster interface {
	Post(ctx context.Context, run *result.Run) error
}

// Publisher is the places that a result goes to.
type Publisher struct {
	Step       *Step
	ReportFile ReportFile
	Poster     Poster // nil if nothing is posted
	Drift      *Drift // nil if no issues and alerts are kept

	Log     *runlog.Log
	Notices *runlog.Notices // of the run that is published
}

// Publish tells everyone, and adds to the result what could not be delivered.
func (p Publisher) Publish(ctx context.Context, run *result.Run) {
	earlyErr := p.Step.Outputs.write(run) // first, since GitHub may hang
	if p.Drift != nil && ctx.Err() == nil {
		p.deliverDrift(ctx, run)
	}
	if !p.Step.workflow.Active {
		return
	}
	p.post(ctx, run)
	p.Step.annotate(run)
	p.writeReport(run)
	if err := errors.Join(earlyErr, p.Step.write(run)); err != nil {
		run.Failure = result.Failf(result.ReasonPublish, "Write the step's outputs and summary: %v.", err)
		_ = p.Step.Outputs.write(run) // the exit status tells, should this fail too
	}
	p.Step.mask()
}

// deliverDrift fails a check whose issues or alerts did not get through. One
// that had failed already keeps its own reason.
func (p Publisher) deliverDrift(ctx context.Context, run *result.Run) {
	err := p.Log.Recover(func() error { return p.Drift.Deliver(ctx, run) })
	switch {
	case err == nil:
	case run.State() == result.StateError:
		p.Notices.Warnf("%v", err)
	default:
		p.Notices.Fail(ctx, err, result.ReasonPublish)
	}
}

func (p Publisher) post(ctx context.Context, run *result.Run) {
	if p.Poster == nil {
		return
	}
	if err := p.Log.Recover(func() error { return p.Poster.Post(ctx, run) }); err != nil {
		p.Notices.Warnf("%v", err)
	}
}

func (p Publisher) writeReport(run *result.Run) {
	path, err := p.ReportFile.write(run)
	if err != nil {
		p.Notices.Warnf("the report file was not written: %v", err)
		return
	}
	p.Step.Outputs.Set("report-path", path)
}
