package command

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// runPlan plans the roots side by side, judges each plan and leaves its record.
func runPlan(ctx context.Context, s *setup, run *result.Run) error {
	if err := checkOwnCode(ctx, s, run); err != nil {
		return err
	}
	checks, err := loadChecks(ctx, s)
	if err != nil {
		return err
	}
	guard := newGuard(s, run.Time)
	cover, err := coverChange(ctx, s, guard)
	if err != nil {
		return err
	}
	warnOfRuleEdits(ctx, s, cover.Chosen)

	p := newPlanning(s, newSource(ctx, s, cover.several(), checks.NeedPlan()), checks, newStateCheck(s, cover, guard))
	p.neighbours = newNeighbours(s, cover, guard, run.Time)
	p.ahead = newLookahead(s, p.neighbours, guard.Rulebook)
	defer p.ahead.wait()
	previews := previewing{
		dependents: cover.dependents,
		source:     p.source,
		ordinary:   phases{initialise: p.initialise, plan: p.plan},
		limit:      concurrency(s.options),
	}
	runs := previews.planAll(ctx, s, openRoots(s, p.source.planner, cover.dependents.all(), cover.several()))
	conclude := func(r *rootRun) {
		r.do(ctx, p.judge)
		if r.draft.Failure != nil {
			r.draft.Record = p.recorder.Carry(ctx, r.draft)
		}
	}
	run.Roots = slices.Concat(concludeAll(ctx, s, runs, conclude), cover.removals.results())
	noteUnplanned(s, run, cover)
	p.neighbours.overlaps.Note(ctx, run.Roots)

	if s.options.PlanFile == "" {
		return nil
	}
	if err := sealedFile(s).Write(sealedParts(runs)); err != nil {
		return err
	}
	s.step.Outputs.Set("plan-file", s.dir.FromTop(s.options.PlanFile))
	return nil
}

// planning is what plan does with each root.
type planning struct {
	source     source
	checks     gate.Checks
	guard      gate.Guard
	states     stateCheck
	neighbours neighbours
	ahead      *lookahead
	recorder   gate.Recorder
	checkout   *change.Checkout
	key        review.Key
}

func newPlanning(s *setup, src source, checks gate.Checks, states stateCheck) *planning {
	src.request.ToSeal = s.options.PlanFile != ""
	recorder := gate.Recorder{
		Records:     s.records,
		PullRequest: s.change.PullRequest,
		Workflow:    s.host.Workflow,
		GivenAsJSON: src.json != nil,
		Dir:         s.dir,
		Git:         s.git,
	}
	return &planning{
		source:   src,
		checks:   checks,
		guard:    states.guard,
		states:   states,
		recorder: recorder,
		checkout: s.change.Checkout,
		key:      s.options.PlanKey,
	}
}

func (p *planning) initialise(ctx context.Context, r *rootRun) error {
	if err := p.source.initialise(ctx, r); err != nil || p.source.json != nil {
		return err
	}
	return p.checks.Run(ctx, gate.AfterInit, p.source.sources.subject(r, planner.Planned{}), r.draft)
}

// plan packs what is to be sealed at once: the next environment in the directory may write the same files.
func (p *planning) plan(ctx context.Context, r *rootRun) (err error) {
	src := p.source
	subject := review.SubjectOf(r.draft)
	src.request.OnSummary = func(summary terraform.Summary) { p.ahead.begin(ctx, subject, summary) }
	r.planned, err = src.plan(ctx, r)
	if err != nil || !p.source.request.ToSeal || r.planned.Preview != "" {
		return err
	}
	r.packed.part, r.packed.warnings, r.packed.err = planner.Pack(r.dir, r.planned, p.checkout.Commit(ctx))
	return nil
}

func (p *planning) judge(ctx context.Context, r *rootRun) error {
	planned := r.planned
	effects, rulesErr := p.guard.Rulebook.Volatility(ctx, r.root.Name, planned.Plan)
	fingerprint, err := p.source.describe(ctx, r, planned, p.key, effects)
	if err != nil || rulesErr != nil {
		return cmp.Or(err, rulesErr)
	}
	if p.source.json == nil {
		r.draft.Providers = p.source.sources.providerChanges(ctx, r.root)
	}
	whole := fingerprint
	fingerprint, err = p.neighbours.setApart(ctx, r, fingerprint)
	if err != nil {
		return err
	}
	if err := p.guard.Judge(ctx, r.draft, p.states.guardedPlan(ctx, r, planned, fingerprint)); err != nil {
		return err
	}
	if err := p.states.judge(ctx, r, planned); err != nil {
		return err
	}
	if err := p.checks.Run(ctx, gate.AfterPlan, p.source.sources.subject(r, planned), r.draft); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if p.source.request.ToSeal && r.draft.Passes() {
		if r.packed.err != nil {
			return r.packed.err
		}
		r.warn(r.packed.warnings...)
		if planned.Preview != "" {
			r.packed.preview = review.RecordForSeal(r.draft, whole, p.checkout.Commit(ctx))
		}
	}
	record, warnings := p.recorder.Record(ctx, r.draft, planned.Plan, fingerprint)
	r.draft.Record = record
	r.warn(warnings...)
	return nil
}

// packing is a root's part of the sealed plan, which counts only if the root passes.
type packing struct {
	part     bundle.Root
	preview  *result.Record // in its place
	warnings []string
	err      error
}

func sealedParts(runs []*rootRun) []bundle.Root {
	parts := make([]bundle.Root, len(runs))
	for i, r := range runs {
		switch {
		case r.draft.Preview != "":
			parts[i] = planner.Previewed(r.root.Name, r.packed.preview)
		case r.draft.Passes():
			parts[i] = r.packed.part
		default:
			parts[i] = planner.NotPassed(r.root.Name)
		}
	}
	return parts
}

func planRefuses(o Options) []string {
	return when(o.PlanFile != "" && o.PlanKey == "", "`plan-file` needs `plan-key`, since a saved plan holds every secret. "+
		"Runs for forks and Dependabot do not get the repository's secrets.")
}
