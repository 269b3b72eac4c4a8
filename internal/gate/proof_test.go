package gate

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
)

func TestTheOrderOfProofs(t *testing.T) {
	fingerprint := deleting(t, "a_b.c", "")
	right := []string{fingerprint.Sum[:review.MinFingerprint]}
	wrong := []string{"0123456789abcdef"}
	mergedWith := func(f review.Fingerprint) []review.Merged {
		return []review.Merged{{Number: 1, Head: "abc", Branch: "main", Records: []result.Record{passedRecord(f, "")}}}
	}
	reviewed := mergedWith(fingerprint)

	for name, c := range map[string]struct {
		expected []string
		sealed   bool
		merged   []review.Merged

		kind     ProofKind
		refusal  result.Reason
		consents bool // the destroy needs no new consent
	}{
		"a wrong fingerprint beats a sealed plan": {wrong, true, nil, WrongFingerprint, result.ReasonPlanChanged, false},
		"and a record":                       {wrong, false, reviewed, WrongFingerprint, result.ReasonPlanChanged, false},
		"a sealed plan":                      {nil, true, nil, SealedPlan, "", true},
		"a sealed plan with its fingerprint": {right, true, nil, SealedPlan, "", true},
		"a fingerprint is no consent":        {right, false, reviewed, GivenFingerprint, "", false},
		"one of several fingerprints":        {append(wrong, right...), false, nil, GivenFingerprint, "", false},
		"a record":                           {nil, false, reviewed, MergedRecords, "", true},
		"the record of another plan":         {nil, false, mergedWith(deleting(t, "x_y.z", "")), MergedRecords, result.ReasonPlanChanged, false},
		"nothing at all":                     {nil, false, nil, MergedRecords, result.ReasonNotReviewed, false},
	} {
		evidence := Evidence{Fingerprint: fingerprint, Expected: c.expected, Sealed: c.sealed}
		if got := ChooseProof(evidence); got != c.kind {
			t.Errorf("%s: the proof is by %s", name, got)
		}
		proof := Prove(evidence, c.merged)
		if got := result.ReasonOf(proof.Refusal(), ""); got != c.refusal || (proof.Reviewed["a_b.c"] != "") != c.consents {
			t.Errorf("%s: got %+v", name, proof)
		}
	}
}

func TestARootWaitsOnlyForWhatItNeeds(t *testing.T) {
	earlier := []result.Root{
		{Name: "applied"},
		{Name: "locked", Failure: &result.Failure{Reason: result.ReasonStateLocked}},
		{Name: "denied", Guard: result.Guard{Denials: []string{"no"}}},
	}
	for needs, want := range map[string]result.Reason{
		"": "", "applied": "", "applied locked": result.ReasonStateLocked, "denied": result.ReasonDenied, "unselected": "",
	} {
		err := CheckDependencies(roots.Root{Needs: strings.Fields(needs)}, earlier)
		if got := result.ReasonOf(err, ""); got != want {
			t.Errorf("needing %q: got %q", needs, got)
		}
	}
}
