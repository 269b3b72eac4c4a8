package terraform

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Unformatted lists the root's files that `fmt` would change.
func (r *Runner) Unformatted(ctx context.Context) ([]string, error) {
	_, files, err := r.tf.FormatCheck(ctx)
	if err != nil {
		return nil, r.failure(ctx, result.ReasonInit, "fmt", err)
	}
	return files, nil
}
