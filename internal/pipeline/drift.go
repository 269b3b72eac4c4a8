package pipeline

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/drift"
)

func (s *session) drift(ctx context.Context) error {
	return s.eachRoot(ctx, (*job).checkDrift)
}

func (j *job) checkDrift(context.Context) error {
	j.describer().Plan(j.plan, j.out)
	j.out.Drift = drift.Check(j.plan, drift.Rules{RefreshOnly: j.RefreshOnly}, j.describer())
	return nil
}
