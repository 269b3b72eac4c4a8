package pipeline

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/result"
)

func (s *session) plan(ctx context.Context) error {
	if err := s.loadPolicy(ctx); err != nil {
		return err
	}
	jobs, err := s.selectJobs(ctx)
	if err != nil {
		return err
	}
	s.noteRuleEdits()
	s.planAll(ctx, jobs, func(j *job) {
		j.step(ctx, result.ReasonPlan, j.describe)
		j.step(ctx, result.ReasonInput, j.judge)
		if j.seals() {
			j.step(ctx, result.ReasonPlan, j.pack)
		}
		if j.step(ctx, result.ReasonPlan, j.leaveRecord); j.out.Failure != nil {
			j.carryRecord(ctx)
		}
	})
	if s.PlanFile != "" {
		return s.seal(jobs)
	}
	return nil
}
