package command

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// authoriser takes a plan through the gate before it is applied.
type authoriser struct {
	successors  gate.Successors
	prover      gate.Prover
	discussions gate.Discussions
	guard       gate.Guard
	states      stateCheck
	checks      gate.Checks
	sources     sources
	offerer     offerer

	workflow *actions.Workflow
	pull     *change.PullRequest
	request  *gate.Request // nil unless a comment asked for the run
	expected []string      // expect-fingerprint
	sealed   bool

	checkout      *change.Checkout
	sealedPreview *result.Record // of the root in hand, if the sealed plan has one that counts
}

func newAuthoriser(s *setup, cover covered, checks gate.Checks, states stateCheck, sources sources) authoriser {
	return authoriser{
		successors:  gate.Successors{Workflow: s.host.Workflow, Change: s.change, Records: s.records, Reach: newReach(s, cover)},
		prover:      gate.Prover{Merges: s.change.Merges, Records: s.records, Branch: s.host.Workflow.Branch()},
		discussions: newDiscussions(s),
		guard:       states.guard,
		states:      states,
		checks:      checks,
		sources:     sources,
		offerer:     newOfferer(s, states.guard.Rulebook, cover.several()),
		workflow:    s.host.Workflow,
		pull:        s.change.PullRequest,
		checkout:    s.change.Checkout,
		request:     s.request,
		expected:    s.options.ExpectFingerprint,
		sealed:      s.options.PlanFile != "",
	}
}

// authorise demands a proof of review, and then judges the plan again. The plan
// may be applied if there is no error and the root still passes.
func (a authoriser) authorise(ctx context.Context, r *rootRun, planned planner.Planned, fingerprint review.Fingerprint) (gate.Proof, error) {
	if err := a.checkNewest(ctx, r, planned, fingerprint); err != nil {
		return gate.Proof{}, err
	}
	proof, err := a.prover.Prove(ctx, r.draft, a.evidence(ctx, r, planned, fingerprint), r.log)
	if err != nil {
		return gate.Proof{}, err
	}
	guarded := a.states.guardedPlan(ctx, r, planned, fingerprint)
	guarded.Reviewed = proof.Reviewed
	guarded.Backing = a.backing(ctx, r, proof)
	if err := a.guard.Judge(ctx, r.draft, guarded); err != nil {
		return gate.Proof{}, err
	}
	isGuarded := !r.draft.Passes()
	if err := a.checks.Run(ctx, gate.AfterPlan, a.sources.subject(r, planned), r.draft); err != nil {
		return gate.Proof{}, err
	}
	if proof.Refusal() != nil || isGuarded {
		if err := a.offerRecovery(ctx, r, planned, proof); err != nil {
			return gate.Proof{}, err
		}
	}
	return proof, proof.Refusal()
}

func (a authoriser) offerRecovery(ctx context.Context, r *rootRun, planned planner.Planned, proof gate.Proof) error {
	recovery := a.offerer.recovery(ctx, r, planned, r.draft, proof.Places)
	r.draft.Offer = recovery.Offer
	r.draft.Guard.Help = gate.RefusalHelp(r.draft.Guard.Help, proof, recovery)
	if !recovery.Offers() || recovery.Offer != nil {
		return nil
	}
	consent, err := a.states.consentOnceChanged(ctx, r)
	r.draft.Guard.Help = append(r.draft.Guard.Help, consent...)
	return err
}

func (a authoriser) checkNewest(ctx context.Context, r *rootRun, planned planner.Planned, fingerprint review.Fingerprint) error {
	if a.request == nil && !gate.CanBeSuperseded(a.workflow, fingerprint.Losses(), a.sealed && planned.Flags.Destroy) {
		return nil
	}
	known := gate.Succession{
		Destroys:  fingerprint.Losses() > 0,
		Moves:     len(a.states.comparison.MovesOf(r.root)) > 0,
		Requested: a.request != nil,
	}
	return a.successors.CheckNewest(ctx, r.root, r.draft, known)
}

func (a authoriser) evidence(ctx context.Context, r *rootRun, planned planner.Planned, fingerprint review.Fingerprint) gate.Evidence {
	if a.request != nil && a.request.Offer.Signature == "" && a.offerer.key != "" { // a drift check without the key made it
		fingerprint = review.FingerprintOf(planned.Plan, "", a.offerer.volatility(r, planned))
	}
	isSealed := a.sealed || a.sealedPreview != nil && review.IsShownBy(a.sealedPreview, r.draft, fingerprint, a.checkout.Commit(ctx))
	return gate.Evidence{Fingerprint: fingerprint, Expected: a.expected, Sealed: isSealed, Request: a.request}
}

// backing returns the people behind a plan that is applied by hand.
func (a authoriser) backing(ctx context.Context, r *rootRun, proof gate.Proof) gate.Backing {
	switch {
	case a.request != nil && proof.Refusal() != nil:
		return gate.Backing{IsSole: true}
	case a.request != nil:
		return gate.Backing{Asker: a.request.Asker, Supporters: a.request.Supporters, IsSole: true}
	case len(a.expected) == 0 || !gate.NeedsSecondPerson(r.draft, a.guard.Rulebook.Own.Config):
		return gate.Backing{}
	}
	// What cannot be read only asks for more, and the guard's own look at the approvals says why.
	pull, _ := a.pull.Get(ctx)
	supporters, _ := a.discussions.Supporters(ctx, pull, r.draft)
	return gate.Backing{Asker: a.workflow.Actor, Supporters: supporters}
}

// mayLeaveOut reports whether a refused plan is as good as empty. A root with volatile
// attributes never has an empty one, and would fail on every push without a pull request.
func (a authoriser) mayLeaveOut(fingerprint review.Fingerprint, err error) bool {
	refusals := []result.Reason{result.ReasonNotReviewed, result.ReasonPlanChanged, result.ReasonDenied, result.ReasonSuperseded}
	return fingerprint.OnlyRecurs() && !a.sealed && len(a.expected) == 0 && slices.Contains(refusals, result.ReasonOf(err, ""))
}
