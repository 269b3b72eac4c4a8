package gate

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// Guard puts destroys before package guard, with the rules and approvals that they need.
type Guard struct {
	Rulebook      *Rulebook
	Approvals     *Approvals
	Standing      []string // allow-destroy
	DefaultReason string
}

// DefaultReason is the reason of an allow entry that a denial prints.
func DefaultReason(pullRequest int, now time.Time) string {
	if pullRequest != 0 {
		return "intended in pull request " + strconv.Itoa(pullRequest)
	}
	return "intended in the change of " + now.Format(time.DateOnly)
}

// Judge rules on the root's destroys. reviewed holds those that passed the guard
// when they were reviewed. With an error, every destroy is blocked.
func (g Guard) Judge(ctx context.Context, root *result.Root, p *plan.Plan, fingerprint review.Fingerprint, reviewed map[string]string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c, err := g.caseFor(ctx, root, fingerprint)
	if err != nil {
		guard.Judge(root, guard.Case{})
		root.Guard.Help = nil // it would not help
		return result.WithReason(result.ReasonInput, err)
	}
	c.Reviewed = reviewed
	guard.Judge(root, c)
	guard.OfferMoves(root, p)
	return nil
}

// JudgeRemoval rules on a root that the change deletes.
func (g Guard) JudgeRemoval(ctx context.Context, root *result.Root) error {
	rules, err := g.Rulebook.Rules(ctx)
	if err != nil {
		return err
	}
	guard.JudgeRemoval(root, g.newCase(rules))
	return nil
}

func (g Guard) caseFor(ctx context.Context, root *result.Root, fingerprint review.Fingerprint) (guard.Case, error) {
	rules := guard.RulesFor(g.Rulebook.Own.Config, nil, guard.OwnConfig) // enough for the notes on unused consent
	if root.Destroys() > 0 {
		var err error
		rules, err = g.Rulebook.Rules(ctx)
		if err != nil {
			return guard.Case{}, err
		}
	}
	c := g.newCase(rules)
	if !rules.NeedsApproval(root) {
		return c, nil
	}
	approved, err := g.Approvals.Of(ctx, subjectOf(root), fingerprint, rules)
	if err != nil {
		return guard.Case{}, fmt.Errorf("the verdict needs the approvals, which cannot be read: %w. "+
			"Give the job `pull-requests: read`, and run again", err)
	}
	c.Approved = approved.By
	c.Why = approved.WhyNot
	return c, nil
}

func (g Guard) newCase(rules guard.Rules) guard.Case {
	return guard.Case{Rules: rules, Standing: g.Standing, ConfigName: g.Rulebook.Own.Name, DefaultReason: g.DefaultReason}
}
