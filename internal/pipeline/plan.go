package pipeline

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/drift"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

func (s *session) plan(ctx context.Context) error {
	return s.eachRoot(ctx, (*job).judge)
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

// judge describes the plan and puts it before the guard.
func (j *job) judge(context.Context) error {
	j.describer().Plan(j.plan, j.out)
	j.out.Undone = drift.Undone(j.plan, j.describer())
	guard.Judge(j.out, j.AllowDestroy)
	return nil
}
