package terraform

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/result"
)

// PullState returns the state file as the backend has it, secrets and all, or
// nothing if there is none. Unlike Show it needs no provider.
func (r *Runner) PullState(ctx context.Context) ([]byte, error) {
	state, err := r.tf.StatePull(ctx)
	if err != nil {
		return nil, r.failure(ctx, result.ReasonPlan, "state pull", err)
	}
	return []byte(state), nil
}
