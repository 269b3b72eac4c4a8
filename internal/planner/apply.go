package planner

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// Applied is what became of an apply.
type Applied struct {
	// Result is nil if the tool changed nothing, for a lock or a stale plan.
	Result   *result.Apply
	Warnings []string

	// After a failure there is either a plan of what is left, or advice.
	Rest   *Planned
	Advice string
	// StateCopy is the sealed copy of a state that could not be stored, as an output names it.
	StateCopy string
}

// Apply carries out the directory's saved plan, whose changes it is given to
// tell how far a failed one came.
func Apply(ctx context.Context, d *WorkingDir, planned Planned, changes []result.Change, rescue Rescue) (Applied, error) {
	if err := ctx.Err(); err != nil {
		return Applied{}, err
	}
	if d.unit != nil {
		d.unit.Destroys = planned.Flags.Destroy
	}
	d.log.Announce("Applying", d.root.Name)
	variables := terraform.Variables{
		Ephemeral:  d.options.Tree.Module(d.root.Path).EphemeralVariables(),
		Planned:    planned.Plan.Variables,
		TypedLines: d.values.TypedLines(planned.Plan.Variables),
	}
	restore := d.runner.WithEnv(encryptionEnviron(d, variables.Planned))
	progress, err := d.runner.Apply(ctx, d.planFile, variables)
	restore()
	noteLock(ctx, d, err)
	if reason := result.ReasonOf(err, ""); reason.IsRefusal() || reason == result.ReasonStateLocked {
		return Applied{}, err
	}
	if planned.Plan.HasEphemeral || progress.OpenedEphemeral {
		withholdQuotedValues(d, "nothing tells which of them come from an ephemeral resource")
	}
	applied := Applied{Result: &result.Apply{}}
	if err == nil {
		hasSomethingToShow := len(planned.Plan.Values)+len(planned.Plan.Outputs)+len(d.runner.Reported())+len(d.hookOutput()) > 0
		if hasSomethingToShow {
			applied.Result.Outputs, applied.Warnings = readState(ctx, d, "")
		}
		return applied, nil
	}

	applied.Result.Tally(changes, progress.Steps, progress.InFlight, progress.Failed)
	switch {
	case slices.ContainsFunc(d.runner.Reported(), saysStateIsLost):
		file := erroredState(d)
		_, applied.Warnings = readState(ctx, d, file)
		applied.Advice, applied.StateCopy = rescue.keep(d, file)
	case terraform.Died(err):
		// There is no plan of the rest, which would offer to make again what the state lacks.
		withholdAfterDeath(ctx, d)
		harm, advice := afterDeath(applied.Result)
		applied.Advice = advice
		err = fmt.Errorf("%w %s", err, harm)
	case ctx.Err() != nil:
		_, applied.Warnings = readState(ctx, d, "")
		applied.Advice = "To finish, run this job again. It goes on if what is left was reviewed, and otherwise prints the inputs to give."
	default:
		applied.Rest = planTheRest(ctx, d, planned, applied.Result.Done)
		if applied.Rest == nil {
			_, applied.Warnings = readState(ctx, d, "")
			applied.Advice = "To finish, fix the cause and run this job again. If what is left was not reviewed, it prints the inputs to give."
		}
	}
	return applied, result.WithReason(result.ReasonApply, err)
}

// afterDeath says what a tool that died may have cost, and how to go on.
func afterDeath(a *result.Apply) (harm, advice string) {
	const runAgain = "run this job again. If what is left was not reviewed, it prints the inputs to give."
	if len(a.Done)+len(a.InFlight)+len(a.Failed) == 0 {
		return "It had not started on any resource.", "To finish, fix the cause and " + runAgain
	}
	return "It could not save the state at its end, so the state may lack what was done and what was in flight.",
		"Before you apply again, compare the resources that were done or in flight with the real ones, " +
			"and import those that exist but that the state lacks: an apply would make them a second time. Then " + runAgain
}

// planTheRest plans what a failed apply left. It returns nil if that fails too.
func planTheRest(ctx context.Context, d *WorkingDir, failed Planned, done []string) *Planned {
	request := Request{Flags: failed.Flags, Lock: true}
	request.Flags.Replace = slices.DeleteFunc(slices.Clone(failed.Flags.Replace), func(address string) bool {
		return slices.Contains(done, address)
	})
	var rest Planned
	err := d.runner.Quietly(func() (err error) {
		rest, err = runPlan(ctx, d, request)
		return err
	})
	if err != nil {
		return nil
	}
	return &rest
}

// readState learns the secrets that the apply made, which no plan knew, from the
// backend or from a file. If it cannot, it withholds whatever might quote them.
func readState(ctx context.Context, d *WorkingDir, file string) (outputs map[string]jsontext.Value, warnings []string) {
	state, err := learnState(ctx, d, file)
	if err != nil {
		withholdProviderMessages(d.runner.Reported())
		d.withholdHookOutput()
		return nil, []string{"The state was not read after the apply, so `outputs` is empty and the providers' messages are withheld."}
	}
	return state.Outputs, nil
}

// learnState reads a state, and adds its secrets to the directory's.
func learnState(ctx context.Context, d *WorkingDir, file string) (*plan.State, error) {
	var state *plan.State
	decode := func(input io.Reader) (err error) {
		state, err = plan.ReadState(input)
		return err
	}
	err := d.runner.Quietly(func() error { return d.runner.Show(ctx, file, decode) })
	if err != nil {
		return nil, err
	}
	d.secrets.AddContents(&state.Contents, d.options.DeclaredOutputs)
	d.knowsState = true
	return state, nil
}

func saysStateIsLost(d result.Diagnostic) bool {
	isAboutState := strings.HasPrefix(d.Summary, "Failed to persist state") || strings.HasPrefix(d.Summary, "Failed to save state")
	return d.Error && isAboutState
}
