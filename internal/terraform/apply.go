package terraform

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Applied is how far an apply came, by address.
type Applied struct {
	Steps  map[string]int // the operations that completed; a replacement has two
	Failed map[string]bool
	// InFlight counts the operations that started and were never heard of again.
	InFlight map[string]int
	// OpenedEphemeral is how Terraform shows that there are ephemeral resources: its plans leave them out.
	OpenedEphemeral bool
}

var stepWords = map[string]string{"apply_start": "started", "apply_complete": "done", "apply_errored": "failed"}

// Apply applies a saved plan, with the state locked.
func (r *Runner) Apply(ctx context.Context, file string, variables Variables) (Applied, error) {
	applied := Applied{Steps: map[string]int{}, Failed: map[string]bool{}, InFlight: map[string]int{}}
	// Given no plan, terraform-exec would approve whatever the tool comes up with.
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return applied, result.Failf(result.ReasonApply, "There is no saved plan to apply.")
	}
	given, cleanUp, err := r.variablesForApply(file, variables)
	defer cleanUp()
	if err != nil {
		return applied, result.Failf(result.ReasonApply, "write the plan's variables: %v. Check that `TMPDIR` has room.", err)
	}

	s := &stream{onMessage: func(m *message) {
		r.recordStep(applied, m)
		applied.OpenedEphemeral = applied.OpenedEphemeral || strings.HasPrefix(m.Type, "ephemeral_op_")
	}}
	defer r.tf.SetStdout(io.Discard)
	stopHeartbeat := r.heartbeat(func() string { return s.status("Still applying") })
	defer stopHeartbeat()
	err = r.tf.ApplyJSON(ctx, lineWriter(s.read), r.applyFlags(file, given)...)
	r.Diagnostics = append(r.Diagnostics, s.diagnostics...)
	if err == nil && s.failed() {
		err = errReportedErrors
	}
	if err == nil {
		return applied, nil
	}
	err = r.failure(ctx, result.ReasonApply, "apply", err)
	if r.HasError("Saved plan is stale") || r.HasError("Saved plan does not match") {
		return applied, result.Failf(result.ReasonPlanChanged,
			"The plan is stale: the state has changed since it was made. Nothing was applied. Plan again.")
	}
	return applied, err
}

func (r *Runner) applyFlags(file string, given givenVariables) []tfexec.ApplyOption {
	flags := []tfexec.ApplyOption{tfexec.DirOrPlan(file), tfexec.Lock(true), tfexec.LockTimeout(r.settings.LockTimeout)}
	if r.settings.Parallelism > 0 {
		flags = append(flags, tfexec.Parallelism(r.settings.Parallelism))
	}
	for _, varFile := range given.files {
		flags = append(flags, tfexec.VarFile(varFile))
	}
	for _, assignment := range given.assignments {
		flags = append(flags, tfexec.Var(assignment))
	}
	return flags
}

// recordStep logs an operation that starts or ends, and notes it in applied.
func (r *Runner) recordStep(applied Applied, m *message) {
	word, isStep := stepWords[m.Type]
	if !isStep || m.Hook.Action == "read" {
		return
	}
	address := m.Hook.Resource.Address
	r.settings.Progress(m.Hook.Action + " " + address + ": " + word)
	switch m.Type {
	case "apply_start":
		applied.InFlight[address]++
	case "apply_complete":
		applied.InFlight[address]--
		applied.Steps[address]++
	case "apply_errored":
		applied.InFlight[address]--
		applied.Failed[address] = true
	}
	if applied.InFlight[address] <= 0 {
		delete(applied.InFlight, address)
	}
}
