package pipeline

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// apply takes the roots one at a time, in dependency order, since each plan may
// read what the ones before it made.
func (s *session) apply(ctx context.Context) error {
	if why, err := s.distrust(ctx); err != nil {
		return err
	} else if why != "" {
		return result.Failf(result.ReasonDenied, "Nothing was applied: %s. Merge the change and let that branch apply it.", why)
	}
	if err := s.loadPolicy(ctx); err != nil {
		return err
	}
	if err := s.unseal(); err != nil {
		return err
	}
	jobs, err := s.selectJobs(ctx)
	if err != nil {
		return err
	}
	s.noteUnapplied(jobs)
	for i, j := range jobs {
		j.step(ctx, result.ReasonApply, func(context.Context) error { return j.awaits(jobs[:i]) })
		j.step(ctx, result.ReasonInput, j.matchSeal)
		j.step(ctx, result.ReasonInit, j.prepare)
		j.step(ctx, result.ReasonPlan, j.obtain)
		j.step(ctx, result.ReasonPlan, j.describe)
		j.step(ctx, result.ReasonInput, j.authorise)
		j.step(ctx, result.ReasonApply, j.execute)
		j.finish()
	}
	return nil
}

// awaits fails a root that depends on one that was not applied.
func (j *job) awaits(earlier []*job) error {
	for _, other := range earlier {
		if slices.Contains(j.root.Needs, other.root.Name) && other.out.State() >= result.StateDenied {
			j.out.Skipped = true
			reason := (&result.Run{Roots: []result.Root{*other.out}}).Reason()
			return result.Failf(reason, "Skipped, because it depends on %s, which was not applied.", prose.Code(other.root.Name))
		}
	}
	return nil
}

// execute applies the saved plan, if the guard and the policies let it.
func (j *job) execute(ctx context.Context) error {
	if j.out.State() >= result.StateDenied {
		return nil
	}
	j.out.Apply = &result.Apply{Proof: j.proof}
	if !j.out.HasChanges() {
		j.out.Apply.Outputs = j.redactor().Outputs(j.plan.Values)
		return nil
	}
	var ephemeral []string
	for _, v := range j.module.Variables {
		if v.Ephemeral {
			ephemeral = append(ephemeral, v.Name)
		}
	}
	j.log("Applying " + prose.Code(j.root.Name))
	applied, err := j.runner.Apply(ctx, j.planFile, ephemeral)
	switch reason := result.ReasonOf(err, ""); {
	case err == nil:
		if len(j.plan.Values)+len(j.plan.Outputs)+len(j.runner.Diagnostics) > 0 {
			j.out.Apply.Outputs = j.redactor().Outputs(j.readState(ctx, ""))
		}
		return nil
	case reason.IsRefusal() || reason == result.ReasonStateLocked:
		j.out.Apply = nil
		return err
	}
	j.out.Apply.Tally(j.out.Changes, applied.Steps, applied.Failed)
	switch {
	case j.runner.HasError("Failed to persist state") || j.runner.HasError("Failed to save state"):
		j.rescue(ctx)
	case ctx.Err() == nil:
		j.planTheRest(ctx)
	default:
		j.readState(ctx, "")
		j.advise(result.Help{Text: "To finish, run this job again. It goes on if what is left was reviewed, and otherwise prints the inputs to give."})
	}
	return err
}

func (j *job) advise(help ...result.Help) { j.out.Guard.Help = append(j.out.Guard.Help, help...) }
