package pipeline

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

func (s *session) plan(ctx context.Context) error {
	if err := s.loadPolicy(ctx); err != nil {
		return err
	}
	s.noteRuleEdits()
	return s.eachRoot(ctx, func(j *job, ctx context.Context) error {
		j.step(ctx, result.ReasonPlan, j.describe)
		j.step(ctx, result.ReasonInput, j.judge)
		if j.out.Failure == nil {
			j.leaveRecord(ctx)
		}
		return nil
	})
}

func (s *session) eachRoot(ctx context.Context, conclude func(*job, context.Context) error) error {
	var list []roots.Root
	for _, dir := range s.WorkingDirectory {
		root := roots.Root{Name: s.Name, Path: relative(s.Dir, s.abs(dir)), Workspace: s.Workspace, VarFiles: s.VarFiles, BackendConfig: s.BackendConfig}
		if root.Name == "" {
			root.Name = root.DefaultName()
		}
		list = append(list, root)
	}
	for _, j := range s.newJobs(list) {
		j.step(ctx, result.ReasonInit, j.prepare)
		j.step(ctx, result.ReasonPlan, j.obtain)
		j.step(ctx, result.ReasonInput, func(ctx context.Context) error { return conclude(j, ctx) })
		j.finish()
	}
	return nil
}
