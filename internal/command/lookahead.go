package command

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// lookahead asks GitHub what judging a plan will ask, while the tool still saves and prints that plan.
// It starts only once a plan is known to have changes, so that an empty one costs no request more.
type lookahead struct {
	neighbours  neighbours
	rulebook    *gate.Rulebook
	records     *gate.Records
	pullRequest int
	requests    background
}

func newLookahead(s *setup, n neighbours, rulebook *gate.Rulebook) *lookahead {
	return &lookahead{
		neighbours:  n,
		rulebook:    rulebook,
		records:     s.records,
		pullRequest: s.change.PullRequest.Number,
		requests:    background{log: s.log},
	}
}

// begin returns at once.
func (l *lookahead) begin(ctx context.Context, subject review.Subject, summary terraform.Summary) {
	if summary == (terraform.Summary{}) || !l.neighbours.canAsk || l.neighbours.isInQueue {
		return
	}
	l.requests.start(func() { l.neighbours.waiting.ReadAhead(ctx, subject) })
	l.requests.start(func() { l.neighbours.overlaps.ReadAhead(ctx) })
	if summary.Remove > 0 {
		l.requests.start(func() { _, _ = l.rulebook.Rules(ctx) })
		l.requests.start(func() { _, _, _ = l.records.Of(ctx, l.pullRequest, subject) })
	}
}

func (l *lookahead) wait() { l.requests.wait() }
