package terraform

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Applied is how far an apply came, by address.
type Applied struct {
	Steps  map[string]int // the operations that completed; a replacement has two
	Failed map[string]bool
}

var stepWords = map[string]string{"apply_start": "started", "apply_complete": "done", "apply_errored": "failed"}

// Apply applies a saved plan, with the state locked. ephemeral names the
// variables that no plan stores, and that must therefore be given again.
func (r *Runner) Apply(ctx context.Context, file string, ephemeral []string) (Applied, error) {
	applied := Applied{map[string]int{}, map[string]bool{}}
	// Given no plan, terraform-exec would approve whatever the tool comes up with.
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return applied, result.Failf(result.ReasonApply, "There is no saved plan to apply.")
	}
	options := []tfexec.ApplyOption{tfexec.DirOrPlan(file), tfexec.Lock(true), tfexec.LockTimeout(r.settings.LockTimeout)}
	if r.settings.Parallelism > 0 {
		options = append(options, tfexec.Parallelism(r.settings.Parallelism))
	}
	for i := 0; len(ephemeral) > 0 && i < len(r.settings.VarFiles); i++ {
		options = append(options, tfexec.VarFile(r.settings.VarFiles[i]))
	}
	for _, assignment := range r.settings.Vars {
		if len(ephemeral) > 0 && (len(r.settings.VarFiles) > 0 || slices.Contains(ephemeral, strings.Split(assignment, "=")[0])) {
			options = append(options, tfexec.Var(assignment)) // with files, also those that override them
		}
	}

	s := &stream{onMessage: func(m *message) {
		address, word := m.Hook.Resource.Address, stepWords[m.Type]
		if word == "" || m.Hook.Action == "read" {
			return
		}
		r.settings.Progress(m.Hook.Action + " " + address + ": " + word)
		switch m.Type {
		case "apply_complete":
			applied.Steps[address]++
		case "apply_errored":
			applied.Failed[address] = true
		}
	}}
	defer r.tf.SetStdout(io.Discard)
	defer r.heartbeat(func() string { return s.status("Still applying") })()
	err := r.tf.ApplyJSON(ctx, lineWriter(s.read), options...)
	r.Diagnostics = append(r.Diagnostics, s.diagnostics...)
	if err == nil && s.failed() {
		err = errors.New("it reported errors")
	}
	if err == nil {
		return applied, nil
	}
	if err = r.failure(ctx, result.ReasonApply, "apply", err); r.HasError("Saved plan is stale") || r.HasError("Saved plan does not match") {
		err = result.Failf(result.ReasonPlanChanged, "The plan is stale: the state has changed since it was made. Nothing was applied. Plan again.")
	}
	return applied, err
}
