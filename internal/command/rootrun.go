package command

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/redact"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/runlog"
	"github.com/tfwarden/tfwarden/internal/secret"
)

// rootRun keeps one root's failure and log apart from those of the others.
type rootRun struct {
	root    roots.Root
	dir     *planner.WorkingDir
	secrets *secret.Set // those of all the run's roots
	log     *runlog.Log
	draft   *result.Root // not scrubbed: only finish lets it out

	// What one phase leaves for the next, where roots run side by side.
	planned planner.Planned
	packed  packing

	changedOutputs []string // by its plan, or in an apply by what was applied
	readersLeftOut int
	originals      []original

	reasons          redact.Reasons
	knownWhenPrinted int // the secrets' Len
}

// openRoots starts the work on each root. With holdLogs each one's log comes
// whole, when it is finished.
func openRoots(s *setup, p *planner.Planner, chosen []roots.Root, holdLogs bool) []*rootRun {
	runs := make([]*rootRun, len(chosen))
	for i, root := range chosen {
		log := s.log.ForRoot(root.Name, holdLogs)
		runs[i] = &rootRun{
			root:    root,
			dir:     p.Open(root, s.secrets, log),
			secrets: s.secrets,
			log:     log,
			draft:   &result.Root{Name: root.Name, Path: root.Path, Files: root.Files()},
		}
	}
	return runs
}

// do runs work unless the root has failed, and records its failure or its panic.
func (r *rootRun) do(ctx context.Context, work func(context.Context, *rootRun) error) {
	if r.draft.Failure == nil {
		r.attempt(ctx, func() error { return work(ctx, r) })
	}
}

func (r *rootRun) attempt(ctx context.Context, work func() error) {
	if err := r.log.Recover(work); err != nil {
		r.draft.Failure = result.FailureOf(ctx, err, result.ReasonPlan)
	}
}

func (r *rootRun) warn(warnings ...string) { r.draft.Warnings = append(r.draft.Warnings, warnings...) }

// startPrinting returns the redactor for the root's plan.
func (r *rootRun) startPrinting() redact.Redactor {
	r.knownWhenPrinted = r.secrets.Len()
	return redact.Redactor{Secrets: r.secrets, Reasons: &r.reasons}
}

// close ends the work with the tool.
func (r *rootRun) close(s *setup) {
	r.planned = planner.Planned{}
	explainLock(s, r)
	diagnostics, err := r.dir.Close()
	if err != nil {
		s.notices.Warnf("%v", err)
	}
	for _, diagnostic := range diagnostics {
		diagnostic.File = inRepository(s, diagnostic.File)
		r.draft.Diagnostics = append(r.draft.Diagnostics, diagnostic)
	}
}

// finish returns the root's result, scrubbed. It comes when every secret of the run is known.
func (r *rootRun) finish() result.Root {
	out := *r.draft
	err := r.log.Recover(func() error {
		r.reasons.Explain(&out)
		redact.Root(&out, r.secrets, r.secrets.Since(r.knownWhenPrinted))
		return nil
	})
	if err != nil { // what may be only half scrubbed is not shown
		failure := result.Failf(result.ReasonPlan, "tfwarden has a fault, which the log shows. Please report it.")
		out = result.Root{Name: out.Name, Path: out.Path, Failure: failure}
	}
	r.log.Flush(report.AlertTitle(&out))
	return out
}
