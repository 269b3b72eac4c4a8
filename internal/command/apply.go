package command

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/publish"
	"github.com/tfwarden/tfwarden/internal/redact"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// runApply takes the roots one at a time, in dependency order, since each plan
// may read what the ones before it made.
func runApply(ctx context.Context, s *setup, run *result.Run) error {
	checks, err := loadChecks(ctx, s)
	if err != nil {
		return err
	}
	unsealed, err := openSealed(s)
	if err != nil {
		return err
	}
	guard := newGuard(s, run.Time)
	cover, err := coverChange(ctx, s, guard)
	if err != nil {
		return err
	}
	warnOfUnapplied(s, unsealed, cover.dependents.all())
	lifetimes := newLifetimes(s, cover)
	if err := lifetimes.check(ctx); err != nil {
		return err
	}

	src := newSource(ctx, s, cover.several(), checks.NeedPlan())
	a := applying{
		dependents: cover.dependents,
		source:     src,
		unsealed:   unsealed,
		authoriser: newAuthoriser(s, cover, checks, newStateCheck(s, cover, guard), src.sources),
		lifetimes:  lifetimes,
		rescue:     planner.Rescue{Key: s.options.PlanKey, Folder: publish.ReportsDir(s.dir)},
		outputs:    s.step.Outputs,
		checkout:   s.change.Checkout,
		runs:       s.change.Runs,
		key:        s.options.PlanKey,
		reply:      s.reply,
	}
	a.source.request.Lock = true
	runs := a.inOrder(ctx, s)
	for _, r := range runs {
		run.Roots = append(run.Roots, r.finish())
	}
	s.step.MaskLater(s.secrets.Values())
	run.Roots = append(run.Roots, cover.removals.results()...)
	noteUnplanned(s, run, cover)
	return nil
}

// applying is what apply does with each root.
type applying struct {
	dependents dependents
	source     source
	unsealed   *planner.Unsealed // nil without plan-file
	authoriser authoriser
	lifetimes  lifetimes
	rescue     planner.Rescue
	outputs    *publish.Outputs
	checkout   *change.Checkout
	runs       *change.Runs
	key        review.Key
	reply      *publish.Reply // nil unless a comment asked for the run
}

// applyAndNote adds what the apply's comment must tell the runs before and after this one.
// It asks first, since a cancelled apply posts that comment too.
func (a applying) applyAndNote(ctx context.Context, r *rootRun) error {
	history, _ := a.runs.History(ctx) // without it no run is known to be going
	err := a.applyRoot(ctx, r)
	if r.draft.Apply != nil {
		r.draft.Apply.Overtakes = history.EarlierIsGoing
	}
	return err
}

func (a applying) applyRoot(ctx context.Context, r *rootRun) error {
	planned, err := a.plan(ctx, r)
	if err != nil {
		a.lookPastLock(ctx, r, err)
		return err
	}
	if err := r.dir.CheckMocks(); err != nil {
		return err
	}
	fingerprint, err := a.source.describe(ctx, r, planned, a.key, a.authoriser.offerer.volatility(r, planned))
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := a.judgeState(ctx, r, planned); err != nil || !r.draft.Passes() {
		return err
	}
	r.draft.SettlesMove = a.authoriser.states.settlesMove(ctx, r.root, a.unsealed != nil)
	if !r.draft.HasChanges() {
		return a.applyNothing(ctx, r, planned)
	}
	proof, err := a.authoriser.authorise(ctx, r, planned, fingerprint)
	if a.authoriser.mayLeaveOut(fingerprint, err) {
		leaveOut(r.draft)
		return a.applyNothing(ctx, r, planned)
	}
	if err != nil || !r.draft.Passes() {
		return err
	}
	return a.lifetimes.around(ctx, r, planned, func() error { return a.execute(ctx, r, planned, proof, fingerprint) })
}

// lookPastLock has the report of a locked root ask at once for the consent that the next run would ask for.
func (a applying) lookPastLock(ctx context.Context, r *rootRun, failure error) {
	isInitialised := r.draft.Location != ""
	if isInitialised && result.ReasonOf(failure, "") == result.ReasonStateLocked {
		_ = a.authoriser.states.judgeUnplanned(ctx, r) // the root has failed already, and the next run looks again
	}
}

// judgeState leaves the moves of a sealed plan to the job that made it.
func (a applying) judgeState(ctx context.Context, r *rootRun, planned planner.Planned) error {
	if a.unsealed != nil {
		return a.authoriser.states.takeOver(ctx, r)
	}
	return a.authoriser.states.judge(ctx, r, planned)
}

// applyNothing is for an empty plan, which still extends a temporary environment's time, or ends it.
func (a applying) applyNothing(ctx context.Context, r *rootRun, planned planner.Planned) error {
	return a.lifetimes.around(ctx, r, planned, func() error {
		r.draft.Apply = &result.Apply{Outputs: planned.Plan.Values}
		return nil
	})
}

// leaveOut makes an empty plan of one that only volatile attributes fill.
func leaveOut(root *result.Root) {
	emptyPlan(root)
	root.Notes = append(root.Notes, "Only `volatile` attributes differ, and no unused review covers that, so nothing was applied. "+
		"It goes along with the next change that is reviewed.")
}

// emptyPlan takes back what a result says of a plan that is not applied after all.
func emptyPlan(root *result.Root) {
	root.Changes = nil
	root.Outputs = nil
	root.Guard = result.Guard{}
	root.Offer = nil
}

// plan plans afresh, or takes the root's part of the sealed plan.
func (a applying) plan(ctx context.Context, r *rootRun) (planner.Planned, error) {
	if a.unsealed == nil {
		if err := a.source.initialise(ctx, r); err != nil {
			return planner.Planned{}, err
		}
		if err := a.authoriser.request.CheckState(r.draft); err != nil {
			return planner.Planned{}, err
		}
		return a.source.plan(ctx, r)
	}
	saved, err := a.unsealed.Match(r.dir, a.checkout.Commit(ctx), a.source.request.Flags)
	if err != nil {
		return planner.Planned{}, err
	}
	if err := a.source.initialise(ctx, r); err != nil {
		return planner.Planned{}, err
	}
	planned, err := saved.Restore(ctx)
	if err != nil {
		return planner.Planned{}, err
	}
	return planned, a.source.accept(ctx, r, planned)
}

func (a applying) execute(ctx context.Context, r *rootRun, planned planner.Planned, proof gate.Proof, fingerprint review.Fingerprint) error {
	if request := a.authoriser.request; request != nil {
		if err := a.reply.Claim(ctx, r.draft, request.Asker); err != nil {
			return err
		}
	}
	applied, err := planner.Apply(ctx, r.dir, planned, r.draft.Changes, a.rescue)
	if applied.Result == nil {
		return err
	}
	r.draft.Apply = applied.Result
	r.draft.Apply.Proof = proof.Summary
	r.draft.Apply.PullRequests = proof.PullRequests
	r.draft.Apply.Digests = fingerprint.Digests()
	if err != nil {
		r.draft.Apply.Digests = proof.DigestsOf(fingerprint, r.draft.Apply.Done)
	} else {
		r.changedOutputs = planned.Plan.ChangingOutputs()
	}
	if r.draft.Guard.UsesApproval {
		r.draft.Apply.Digests = append(r.draft.Apply.Digests, fingerprint.DestroyedIn(r.draft.Apply.Digests)...)
	}
	r.warn(applied.Warnings...)
	if applied.StateCopy != "" {
		a.outputs.AddLine("errored-state", applied.StateCopy)
	}
	if applied.Advice != "" {
		r.draft.Guard.Help = append(r.draft.Guard.Help, result.Help{Text: applied.Advice})
	}
	if applied.Rest != nil {
		a.showTheRest(ctx, r, *applied.Rest)
	}
	return err
}

// showTheRest shows what a failed apply left, and the ways to apply it.
func (a applying) showTheRest(ctx context.Context, r *rootRun, planned planner.Planned) {
	var rest result.Root
	redact.Redactor{Secrets: r.secrets}.Plan(planned.Plan, &rest)
	if !rest.HasChanges() {
		return
	}
	r.draft.Apply.Remaining = slices.Concat(rest.Changes, rest.Outputs, rest.Invocations)
	offerer := a.authoriser.offerer
	rest.Fingerprint = review.FingerprintOf(planned.Plan, a.key, offerer.volatility(r, planned)).Sum
	recovery := offerer.recovery(ctx, r, planned, &rest, nil)
	r.draft.Offer = recovery.Offer
	r.draft.Guard.Help = append(r.draft.Guard.Help, recovery.Help("To finish, fix the cause, read what is left to do, and")...)
}

func openSealed(s *setup) (*planner.Unsealed, error) {
	if s.options.PlanFile == "" {
		return nil, nil
	}
	return sealedFile(s).Open()
}

// warnOfUnapplied says which roots of the sealed plan the inputs leave out.
func warnOfUnapplied(s *setup, unsealed *planner.Unsealed, chosen []roots.Root) {
	if unsealed == nil {
		return
	}
	names := roots.Names(chosen)
	left := slices.DeleteFunc(unsealed.Roots(), func(name string) bool { return slices.Contains(names, name) })
	if len(left) > 0 {
		s.notices.Warnf("the sealed plan also has %s, which this run does not apply", prose.Codes(left, 10))
	}
}

func applyRefuses(o Options) []string {
	return slices.Concat(
		when(o.PlanJSON != "" && o.PlanFile == "", onlyJudged),
		when(o.ExpiresAfter != nil && *o.ExpiresAfter == 0,
			"`expires-after` is zero, so the environment would be due at once. Give a time such as `72h`, or remove it."),
		planRefuses(o),
	)
}
