package command

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/tfwarden/tfwarden/internal/drift"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/volatile"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// source gets each root's plan: from the tool, or from plan-json.
type source struct {
	planner *planner.Planner
	request planner.Request
	json    *planner.JSONFile // nil if the tool plans
	sources sources
	jsonOut string // plan-json-out
	dir     workdir.Dir
}

func newSource(ctx context.Context, s *setup, several, needsJSON bool) source {
	o := s.options
	keepJSON := needsJSON || o.PlanJSONOut != ""
	src := source{
		planner: newPlanner(ctx, s, several, keepJSON),
		request: planner.Request{Flags: planFlags(o), RefreshOnly: o.RefreshOnly, Lock: o.Lock},
		sources: newSources(ctx, s, several),
		jsonOut: o.PlanJSONOut,
		dir:     s.dir,
	}
	if o.PlanJSON != "" {
		src.json = &planner.JSONFile{Name: o.PlanJSON, Dir: s.dir, Stdin: s.host.Stdin}
	}
	return src
}

// initialise makes the root ready to plan, and notes what that found out.
func (src source) initialise(ctx context.Context, r *rootRun) error {
	found, err := src.runInit(ctx, r)
	r.draft.Identities = found.Identities
	r.draft.WrongCredentials = found.WrongCredentials
	r.draft.Tool = found.Tool
	r.draft.Location = found.Location
	r.warn(found.Warnings...)
	return err
}

func (src source) runInit(ctx context.Context, r *rootRun) (planner.InitResult, error) {
	if src.json != nil {
		return planner.WithoutTool(r.root)
	}
	return r.dir.Init(ctx)
}

// plan makes or reads the root's plan.
func (src source) plan(ctx context.Context, r *rootRun) (planned planner.Planned, err error) {
	if src.json != nil {
		planned, err = src.json.Read(ctx, r.dir, src.request)
	} else {
		planned, err = planner.Plan(ctx, r.dir, src.request)
	}
	if err != nil {
		return planner.Planned{}, err
	}
	return planned, src.accept(ctx, r, planned)
}

// accept notes a plan's coverage, and keeps its JSON if the inputs ask for it.
func (src source) accept(ctx context.Context, r *rootRun, planned planner.Planned) error {
	r.draft.Partial = planned.Partial
	r.draft.Preview = planned.Preview
	r.warn(planned.Warnings...)
	if src.jsonOut != "" {
		if err := workdir.WriteFile(src.dir.Abs(src.jsonOut), planned.JSON, 0o600); err != nil {
			return result.Failf(result.ReasonInput, "write %s: %v. Check `plan-json-out`", prose.Code(src.jsonOut), workdir.Cause(err))
		}
	}
	return ctx.Err()
}

// describe puts what a plan does into the result, and returns its fingerprint.
func (src source) describe(ctx context.Context, r *rootRun, planned planner.Planned, key review.Key, effects volatile.Effects) (review.Fingerprint, error) {
	redactor := r.startPrinting()
	var (
		fingerprint review.Fingerprint
		undone      []result.Finding
		beside      errgroup.Group // the two halves only read the plan
	)
	beside.Go(func() error {
		return r.log.Recover(func() error {
			undone = drift.Undone(planned.Plan, redactor)
			fingerprint = review.FingerprintOf(planned.Plan, key, effects)
			return nil
		})
	})
	err := r.log.Recover(func() error {
		redactor.Plan(planned.Plan, r.draft)
		return nil
	})
	err = cmp.Or(err, beside.Wait())
	src.sources.locate(ctx, r)
	r.draft.Undone = undone
	r.draft.Fingerprint = fingerprint.Sum
	return fingerprint, err
}
