package command

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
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
	}
}

// authorise demands a proof of review, and then judges the plan again. The plan
// may be applied if there is no error and the root still passes.
func (a authoriser) authorise(ctx context.Context, r *rootRun, planned planner.Planned, fingerprint review.Fingerprint) (gate.Proof, error) {
	if gate.CanBeSuperseded(a.workflow, r.draft.Destroys(), a.sealed && planned.Flags.Destroy) {
		moves := len(a.states.comparison.MovesOf(r.root)) > 0
		if err := a.successors.CheckNewest(ctx, r.root, r.draft, moves); err != nil {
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
		r.draft.Guard.Help = gate.RefusalHelp(r.draft.Guard.Help, proof, recovery)
	}
	return proof, proof.Refusal()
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
