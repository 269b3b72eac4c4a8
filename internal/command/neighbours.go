package command

import (
	"context"
	"time"

	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/publish"
	"github.com/tfwarden/tfwarden/internal/review"
)

// neighbours tells a pull request's own changes from those of the ones before it.
type neighbours struct {
	waiting  gate.Waiting
	queue    gate.Queue
	offerer  offerer
	overlaps *gate.Overlaps

	canAsk    bool // about records that can match the run's plans
	isInQueue bool
}

func newNeighbours(s *setup, cover covered, guard gate.Guard, start time.Time) neighbours {
	w := s.host.Workflow
	comments := s.options.Comment != publish.CommentNever
	return neighbours{
		waiting:   gate.Waiting{Change: s.change, Records: s.records, Reach: newReach(s, cover), Start: start},
		queue:     gate.Queue{Workflow: w, Change: s.change, Records: s.records, Comments: comments, Start: start},
		offerer:   newOfferer(s, guard.Rulebook, cover.several()),
		overlaps:  newOverlaps(s),
		canAsk:    s.github != nil && s.change.PullRequest.Number != 0 && s.options.PlanJSON == "",
		isInQueue: w.Event == "merge_group",
	}
}

// setApart marks the others' changes in the root, and in the fingerprint for its record. In a merge queue it denies those of nobody.
func (n neighbours) setApart(ctx context.Context, r *rootRun, fingerprint review.Fingerprint) (review.Fingerprint, error) {
	switch {
	case !n.canAsk:
		return fingerprint, nil
	case !n.isInQueue:
		return n.waiting.SetApart(ctx, r.root, r.draft, fingerprint), nil
	}
	decision, err := n.queue.Review(ctx, r.draft, fingerprint)
	if decision.Reason != "" {
		gate.DenyUnreviewed(r.draft, decision, n.offerer.differences(r, r.planned, decision.Places))
	}
	return fingerprint, err
}

// newOverlaps is nil but for the job that comments, so that a matrix asks once.
func newOverlaps(s *setup) *gate.Overlaps {
	if s.options.Comment == publish.CommentNever {
		return nil
	}
	return &gate.Overlaps{GitHub: s.github, Change: s.change, IsEmpty: publish.IsLabelledEmpty, Recover: s.log.Recover}
}
