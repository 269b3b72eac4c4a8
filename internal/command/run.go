package command

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/container"
	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/runlog"
)

// Run carries out the command and publishes the result. Every failure is in that result.
func Run(ctx context.Context, options Options, host Host) *result.Run {
	return runFrom(ctx, Table(), options, host)
}

func runFrom(ctx context.Context, table []Command, options Options, host Host) *result.Run {
	run := &result.Run{
		Command: options.Command,
		Label:   options.Label,
		Commit:  cmp.Or(host.Workflow.HeadSHA, host.Workflow.SHA),
		URL:     host.Workflow.RunURL(),
		Trigger: trigger(host.Workflow),
		Time:    host.Now().UTC(),
	}
	s, connectErr := newSetup(options, host, run)
	command, known := find(table, options.Command)
	invalid := cmp.Or(options.Invalid, connectErr)
	if invalid == nil && !known {
		invalid = fmt.Errorf("there is no command %s", prose.Code(string(options.Command)))
	}
	s.hear(command, run)
	if invalid == nil {
		for _, warning := range options.Warnings {
			s.notices.Warnf("%s", warning)
		}
	}

	guest := enterWorkspace(host)
	defer leaveWorkspace(guest, s.log)
	stopWatching := s.step.WatchCancellation(ctx, *run)
	err := invalid
	if err == nil {
		err = s.log.Recover(func() error { return s.prepare(ctx, command, guest != nil) })
	}
	s.connectChange(ctx) // a failure is posted too
	if err == nil {
		err = s.log.Recover(func() error { return command.run(ctx, s, run) })
	}
	_ = os.RemoveAll(s.temp) // before GitHub can hang: it holds plans
	if err != nil {
		s.notices.Fail(ctx, err, result.ReasonInput)
	}
	stopWatching()

	if reported, ok := find(table, run.Command); ok {
		command.posts = reported.posts
	}
	newPublisher(s, command, run).Publish(ctx, run)
	return run
}

func checkTrustedBranch(ctx context.Context, trust *change.Trust, refusal string) error {
	verdict, err := trust.Check(ctx)
	if err != nil || verdict.Trusted {
		return err
	}
	return result.Failf(result.ReasonDenied, cmp.Or(refusal, "Nothing was done: %s. Run it from a trusted branch."), verdict.Why)
}

// enterWorkspace returns nil unless this is a run as root in the runner's workspace.
func enterWorkspace(host Host) *container.Guest {
	if !host.Workflow.Active {
		return nil
	}
	return container.Enter(host.Workflow.Workspace, env.Get(host.Environ, "HOME"), host.Workflow.Temp)
}

// leaveWorkspace hands over the run's files, which the runner could otherwise not remove before its next job.
func leaveWorkspace(guest *container.Guest, log *runlog.Log) {
	if guest == nil {
		return
	}
	if err := guest.Leave(); err != nil {
		log.Print("Some files still belong to root: " + err.Error() + ". Remove them before the runner's next job.")
	}
}

func trigger(w *actions.Workflow) string {
	switch {
	case w.Event == "":
		return ""
	case w.Schedule != "":
		return "schedule " + prose.Code(w.Schedule)
	case w.Event == "schedule" || w.Actor == "":
		return prose.Code(w.Event)
	}
	return prose.Code(w.Event) + " from " + prose.Code(w.Actor)
}
