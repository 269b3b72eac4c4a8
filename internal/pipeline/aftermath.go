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
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// readState learns the secrets that the apply made, which no plan knew, from
// the backend or from a file. It returns the outputs.
func (j *job) readState(ctx context.Context, file string) map[string]jsontext.Value {
	var state *plan.State
	if err := j.quietly(func() error {
		return j.runner.Show(ctx, file, func(input io.Reader) (err error) {
			state, err = plan.ReadState(input)
			return err
		})
	}); err != nil {
		j.out.Warnings = append(j.out.Warnings, "The state was not read after the apply, so `outputs` is empty and the providers' messages are withheld.")
		for i, d := range j.runner.Diagnostics {
			if d.File != "" || d.Address != "" {
				j.runner.Diagnostics[i].Summary, j.runner.Diagnostics[i].Detail = "A message that may quote a new secret", ""
			}
		}
		return nil
	}
	j.secrets.AddMarked(state.Marked)
	return state.Outputs
}

// planTheRest shows what a failed apply left, and the inputs that apply it.
func (j *job) planTheRest(ctx context.Context) {
	j.flags.Replace = slices.DeleteFunc(slices.Clone(j.flags.Replace), func(address string) bool { return slices.Contains(j.out.Apply.Done, address) })
	if err := j.quietly(func() error { return j.runPlan(ctx, false) }); err != nil {
		j.readState(ctx, "")
		j.advise(result.Help{Text: "To finish, fix the cause and run this job again. If what is left was not reviewed, it prints the inputs to give."})
		return
	}
	rest := result.Root{}
	if j.redactor().Plan(j.plan, &rest); rest.HasChanges() {
		j.out.Apply.Remaining = slices.Concat(rest.Changes, rest.Outputs, rest.Invocations)
		j.advise(j.wayOn("To finish, fix the cause, read what is left to do, and apply again with these inputs:", &rest, review.FingerprintOf(j.plan, j.PlanKey)))
	}
}

// rescue tells of a state that the tool could not store. It is the only record
// of what was applied, and the runner is about to throw it away.
func (j *job) rescue(ctx context.Context) {
	file := filepath.Join(j.dir(), "errored.tfstate")
	if own := filepath.Join(j.dir(), "errored-"+review.ID(j.root.Name)+".tfstate"); j.root.Shared && os.Rename(file, own) == nil {
		file = own // the directory's next environment would overwrite it
	}
	j.readState(ctx, file)
	state, err := os.ReadFile(file)
	if err != nil {
		j.advise(result.Help{Text: "The state could not be stored, and the tool left no copy. Import what is listed as done before you apply again."})
		return
	}
	text := "The state could not be stored and is in " + prose.Code(j.inWorkspace(file)) + ". Do not apply again before you have pushed it with " +
		prose.Code(string(j.runner.Binary.Name)+" state push "+filepath.Base(file)) + ". It holds secrets in clear."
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
	j.advise(result.Help{Text: text + " Upload the sealed copy " + prose.Code(j.inWorkspace(copied)) + "; `age --decrypt` opens it with `plan-key`."})
}
