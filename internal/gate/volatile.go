package gate

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/volatile"
)

// Volatility returns what the volatile rules in force make of a plan: those that both the base and the change have.
func (r *Rulebook) Volatility(ctx context.Context, root string, p *plan.Plan) (volatile.Effects, error) {
	own := volatile.For(root, r.Own.Volatile)
	if len(own) == 0 {
		return volatile.Effects{}, nil
	}
	rules, err := r.Rules(ctx)
	if err != nil {
		return volatile.Effects{}, err
	}
	return own.Within(volatile.For(root, rules.Volatile)).Apply(p, precious(rules)), nil
}

// OwnVolatility is Volatility by the checkout's rules. They are an apply's, since its checkout is merged.
// A record still proves nothing under a rule that its plan did not have.
func (r *Rulebook) OwnVolatility(root string, p *plan.Plan) volatile.Effects {
	return volatile.For(root, r.Own.Volatile).Apply(p, precious(guard.Rules{Guard: r.Own.Guard}))
}

func precious(rules guard.Rules) func(*plan.Change) bool {
	return func(c *plan.Change) bool {
		return rules.IsPrecious(&result.Change{Address: c.Address, MovedFrom: c.PreviousAddress, Type: c.Type})
	}
}

func waived(effects volatile.Effects) map[string]bool {
	keys := map[string]bool{}
	for key, effect := range effects.ByKey {
		keys[key] = effect.Waives
	}
	return keys
}
