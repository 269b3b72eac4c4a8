package pipeline

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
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
			return result.Failf(reason, "Skipped, because it depends on %s, which was not applied.", result.Code(other.root.Name))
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
		j.out.Apply.Outputs = j.describer().Outputs(j.plan.Values)
		return nil
	}
	var ephemeral []string
	for _, v := range j.module.Variables {
		if v.Ephemeral {
			ephemeral = append(ephemeral, v.Name)
		}
	}
	j.log("Applying " + result.Code(j.root.Name))
	stranded := filepath.Join(j.dir(), "errored.tfstate")
	applied, err := j.runner.Apply(ctx, j.planFile, ephemeral)
	switch reason := result.ReasonOf(err, ""); {
	case err == nil:
		if len(j.plan.Values)+len(j.plan.Outputs)+len(j.runner.Diagnostics) > 0 {
			j.out.Apply.Outputs = j.describer().Outputs(j.readState(ctx))
		}
		return nil
	case reason.IsRefusal() || reason == result.ReasonStateLocked:
		j.out.Apply = nil
		return err
	}
	j.out.Apply.Tally(j.out.Changes, applied.Steps, applied.Failed)
	if state, readErr := os.ReadFile(stranded); readErr == nil {
		j.rescue(stranded, state)
	} else if ctx.Err() == nil {
		j.planTheRest(ctx)
	} else {
		j.advise(result.Help{Text: "To finish, run this job again. It goes on if what is left was reviewed, and otherwise prints the inputs to give."})
	}
	return err
}

// readState learns the secrets that the apply made, which no plan knew, and
// returns the outputs.
func (j *job) readState(ctx context.Context) map[string]jsontext.Value {
	var state *plan.State
	if err := j.quietly(func() error {
		return j.runner.Show(ctx, "", func(input io.Reader) (err error) {
			state, err = plan.ReadState(input)
			return err
		})
	}); err != nil {
		j.out.Warnings = append(j.out.Warnings, "The state could not be read after the apply, so `outputs` is empty.")
		return nil
	}
	j.secrets.AddMarked(state.Marked)
	return state.Outputs
}

// planTheRest shows what a failed apply left, and the inputs that apply it.
func (j *job) planTheRest(ctx context.Context) {
	if err := j.quietly(func() error { return j.runPlan(ctx, false) }); err != nil {
		j.readState(ctx)
		j.advise(result.Help{Text: "To finish, fix the cause and run this job again. If what is left was not reviewed, it prints the inputs to give."})
		return
	}
	rest := result.Root{}
	if j.describer().Plan(j.plan, &rest); rest.HasChanges() {
		j.out.Apply.Remaining = slices.Concat(rest.Changes, rest.Outputs, rest.Invocations)
		j.advise(j.wayOn("To finish, fix the cause, read what is left to do, and apply again with these inputs:", &rest, review.Fingerprint(j.plan, j.PlanKey)))
	}
}

// rescue tells of a state that the tool could not store. It is the only record
// of what was applied, and the runner is about to throw it away.
func (j *job) rescue(file string, state []byte) {
	text := "The state could not be stored and is in " + result.Code(j.inWorkspace(file)) + ". Do not apply again before you have pushed it with " +
		result.Code(string(j.runner.Binary.Name)+" state push errored.tfstate") + ". It holds secrets in clear."
	if j.PlanKey == "" {
		j.advise(result.Help{Text: text + " With `plan-key` there would be a sealed copy to upload."})
		return
	}
	copied := filepath.Join(j.reportDir(), "errored-"+review.ID(j.root.Name)+".tfstate.age")
	sealed, err := bundle.Encrypt(state, j.PlanKey)
	if err == nil {
		err = j.writeFile(copied, sealed, 0o644)
	}
	if err != nil {
		j.advise(result.Help{Text: text + " A sealed copy could not be written."})
		return
	}
	j.addOutputLine("errored-state", j.inWorkspace(copied))
	j.advise(result.Help{Text: text + " Upload the sealed copy " + result.Code(j.inWorkspace(copied)) + "; `age --decrypt` opens it with `plan-key`."})
}

func (j *job) advise(help ...result.Help) { j.out.Guard.Help = append(j.out.Guard.Help, help...) }
