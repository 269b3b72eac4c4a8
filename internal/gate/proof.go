package gate

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// Evidence is what an apply has to show for its plan.
type Evidence struct {
	Fingerprint review.Fingerprint
	Expected    []string // expect-fingerprint
	Sealed      bool     // the plan came out of a sealed file, where it had passed
	Request     *Request // nil unless a comment asked for a plan
}

// ProofKind is a way to show that a plan was reviewed.
type ProofKind string

// The kinds of proof, in the order in which they are tried.
const (
	WrongRequest     ProofKind = "a comment that asks for another plan"
	AskingComment    ProofKind = "the comment"
	WrongFingerprint ProofKind = "another plan's fingerprint" // refuses, whatever else there is
	SealedPlan       ProofKind = "the sealed plan"
	GivenFingerprint ProofKind = "the given fingerprint"
	MergedRecords    ProofKind = "the records of the merged pull requests"
)

// ChooseProof decides which evidence counts. Only MergedRecords needs GitHub.
func ChooseProof(e Evidence) ProofKind {
	switch {
	case e.Request != nil && e.Request.Offer.Fingerprint != e.Fingerprint.Sum:
		return WrongRequest
	case e.Request != nil:
		return AskingComment
	case len(e.Expected) > 0 && !review.Expected(e.Fingerprint, e.Expected):
		return WrongFingerprint
	case e.Sealed:
		return SealedPlan
	case len(e.Expected) > 0:
		return GivenFingerprint
	}
	return MergedRecords
}

// Proof says whether a plan was reviewed. It was if Reason is "".
type Proof struct {
	review.Decision
	Summary string // for the report
}

// Prove weighs the evidence that ChooseProof picks.
func Prove(e Evidence, merged []review.Merged) Proof {
	switch ChooseProof(e) {
	case WrongRequest:
		const why = "The plan has changed since the one that the comment names."
		return Proof{Decision: review.Decision{Reason: result.ReasonPlanChanged, Why: []string{why}}}
	case AskingComment:
		asker := prose.Code(e.Request.Asker)
		return Proof{Decision: wholly(e.Fingerprint, "consent in the comment of "+asker), Summary: "Applied because " + asker + " asked for this plan."}
	case WrongFingerprint:
		const why = "This plan is not the one that `expect-fingerprint` names. A fingerprint also depends on `plan-key`."
		return Proof{Decision: review.Decision{Reason: result.ReasonPlanChanged, Why: []string{why}}}
	case SealedPlan:
		return Proof{Decision: wholly(e.Fingerprint, "passed the guard when the plan was sealed"), Summary: "Applied from a sealed plan."}
	case GivenFingerprint:
		// Whoever gave it has read the plan, which is not yet consent to its destroys.
		return Proof{Summary: "Applied because the plan matches `expect-fingerprint`."}
	default:
		decision := review.Decide(e.Fingerprint, merged)
		places := slices.Compact(slices.Sorted(maps.Values(decision.Reviewed)))
		return Proof{Decision: decision, Summary: prose.Sentence(strings.Join(places, ", "))}
	}
}

// wholly takes every change of a plan as reviewed.
func wholly(fingerprint review.Fingerprint, where string) review.Decision {
	reviewed := map[string]string{}
	for _, item := range fingerprint.Items {
		reviewed[item.Name] = where
	}
	return review.Decision{Reviewed: reviewed}
}

// Refusal is the failure of an apply whose plan was not reviewed, or nil.
func (p Proof) Refusal() error {
	if p.Reason == "" {
		return nil
	}
	return &result.Failure{Reason: p.Reason, Message: strings.TrimSpace("Nothing was applied. " + strings.Join(p.Why, " "))}
}
