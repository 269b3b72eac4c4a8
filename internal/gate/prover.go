package gate

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/runlog"
)

// Prover fetches what Prove needs.
type Prover struct {
	Merges  *change.Merges
	Records *Records
}

// Prove finds out whether the root's plan was reviewed.
func (p Prover) Prove(ctx context.Context, root *result.Root, evidence Evidence, log *runlog.Log) (Proof, error) {
	kind := ChooseProof(evidence)
	var merged []review.Merged
	if kind == MergedRecords {
		var err error
		merged, err = p.merged(ctx, subjectOf(root))
		if err != nil {
			return Proof{}, result.WithReason(result.ReasonInput, fmt.Errorf("find out whether this plan was reviewed: %w. "+
				"Give the job `pull-requests: read` and `contents: read`, and run again", err))
		}
	}
	proof := Prove(evidence, merged)
	log.Debugf("proof: by %s, %s. %s", kind, cmp.Or(proof.Reason, "reviewed"), cmp.Or(strings.Join(proof.Why, " "), proof.Summary))
	return proof, nil
}

func (p Prover) merged(ctx context.Context, subject review.Subject) ([]review.Merged, error) {
	pulls, err := p.Merges.SinceBase(ctx)
	if err != nil {
		return nil, err
	}
	return p.Records.OfMerged(ctx, pulls, subject)
}
