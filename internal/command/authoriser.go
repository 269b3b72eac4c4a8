package command

import (
	"context"
	"slices"
	"time"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/volatile"
)

// authoriser takes a plan through the gate before it is applied.
type authoriser struct {
	successors gate.Successors
	prover     gate.Prover
	guard      gate.Guard
	states     stateCheck
	checks     gate.Checks
	sources    sources

	workflow  *actions.Workflow
	merges    *change.Merges
	expected  []string // expect-fingerprint
	sealed    bool
	namesRoot bool // the same inputs may choose other roots in a manual run
	listed    []config.Root
	key       review.Key
	thisRun   volatile.Run // but for when it planned
}

func newAuthoriser(s *setup, cover covered, checks gate.Checks, states stateCheck, sources sources) authoriser {
	successors := gate.Successors{
		Workflow: s.host.Workflow,
		Change:   s.change,
		Records:  s.records,
		Config:   s.config,
		Dir:      s.dir,
		Tree:     s.tree,
		Known:    cover.Known,
	}
	return authoriser{
		successors: successors,
		prover:     gate.Prover{Merges: s.change.Merges, Records: s.records},
		guard:      states.guard,
		states:     states,
		checks:     checks,
		sources:    sources,
		workflow:   s.host.Workflow,
		merges:     s.change.Merges,
		expected:   s.options.ExpectFingerprint,
		sealed:     s.options.PlanFile != "",
		namesRoot:  cover.several() || len(s.options.Roots) > 0,
		listed:     s.config.Roots,
		key:        s.options.PlanKey,
		thisRun:    volatile.Run{ID: s.host.Workflow.RunID, Dirs: []string{s.dir.Top(), s.host.Workflow.Temp}, TempDir: s.temp},
	}
}

// authorise demands a proof of review, and then judges the plan again. The plan
// may be applied if there is no error and the root still passes.
func (a authoriser) authorise(ctx context.Context, r *rootRun, planned planner.Planned, fingerprint review.Fingerprint) (gate.Proof, error) {
	if gate.CanBeSuperseded(a.workflow, fingerprint.Losses(), a.sealed && planned.Flags.Destroy) {
		known := gate.Succession{Destroys: fingerprint.Losses() > 0, Moves: len(a.states.comparison.MovesOf(r.root)) > 0}
		if err := a.successors.CheckNewest(ctx, r.root, r.draft, known); err != nil {
			return gate.Proof{}, err
		}
	}
	evidence := gate.Evidence{Fingerprint: fingerprint, Expected: a.expected, Sealed: a.sealed}
	proof, err := a.prover.Prove(ctx, r.draft, evidence, r.log)
	if err != nil {
		return gate.Proof{}, err
	}
	guarded := a.states.guardedPlan(ctx, r, planned, fingerprint)
	guarded.Reviewed = proof.Reviewed
	if err := a.guard.Judge(ctx, r.draft, guarded); err != nil {
		return gate.Proof{}, err
	}
	if err := a.checks.Run(ctx, gate.AfterPlan, a.sources.subject(r, planned), r.draft); err != nil {
		return gate.Proof{}, err
	}
	// A check or a limit that denies the plan says so itself, and no input gets past it.
	if proof.Refusal() != nil || r.draft.Blocked() > 0 || r.draft.Guard.BlocksAccess {
		recovery := a.recovery(ctx, r.root, r.draft, planned.Flags, fingerprint)
		recovery.Differences = a.differences(r, planned, proof.Places)
		r.draft.Guard.Help = gate.RefusalHelp(r.draft.Guard.Help, proof, recovery)
	}
	return proof, proof.Refusal()
}

func (a authoriser) volatility(r *rootRun, planned planner.Planned) volatile.Effects {
	return a.guard.Rulebook.OwnVolatility(r.root.Name, planned.Plan)
}

// mayLeaveOut reports whether a refused plan is as good as empty. A root with volatile
// attributes never has an empty one, and would fail on every push without a pull request.
func (a authoriser) mayLeaveOut(fingerprint review.Fingerprint, err error) bool {
	refusals := []result.Reason{result.ReasonNotReviewed, result.ReasonPlanChanged, result.ReasonSuperseded}
	return fingerprint.OnlyRecurs() && !a.sealed && len(a.expected) == 0 && slices.Contains(refusals, result.ReasonOf(err, ""))
}

// differences holds a plan against the places that records have.
func (a authoriser) differences(r *rootRun, planned planner.Planned, reviewed []string) gate.Differences {
	run := a.thisRun
	run.End = time.Now() // the tool has the real clock
	run.Start = run.End
	if start, err := time.Parse(time.RFC3339, planned.Plan.Timestamp); err == nil {
		run.Start = start
	}
	return gate.Differences{
		Root:       r.root.Name,
		ConfigName: a.guard.Rulebook.Own.NameInRepository(),
		Places:     review.PlacesOf(planned.Plan, a.key, reviewed),
		Effects:    a.volatility(r, planned),
		Run:        run,
		Scrub:      r.secrets.Scrub,
	}
}

// recovery describes a plan of a root to the person who may apply it by hand.
func (a authoriser) recovery(ctx context.Context, root roots.Root, plan *result.Root, flags review.Flags, fingerprint review.Fingerprint) gate.Recovery {
	recovery := gate.Recovery{WasSealed: a.sealed, Flags: flags, Fingerprint: fingerprint.Sum, Changes: plan.Changes}
	isListed := slices.ContainsFunc(a.listed, func(entry config.Root) bool { return roots.New(entry).Path == root.Path })
	switch {
	case a.namesRoot && len(a.listed) > 0 && !isListed:
		recovery.Directory = root.Path
	case a.namesRoot:
		recovery.Root = root.Name
	}
	if plan.Destroys() == 0 && !plan.HasBroadAccess() {
		return recovery
	}
	pulls, _ := a.merges.OwnOrSinceBase(ctx) // only what is protected needs one, and then says so
	if len(pulls) > 0 {
		recovery.PullRequest = pulls[len(pulls)-1].Number
	}
	return recovery
}
