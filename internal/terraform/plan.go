package terraform

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfwarden/tfwarden/internal/result"
)

// PlanOptions are the flags of one plan.
type PlanOptions struct {
	Targets     []string
	Replace     []string
	Destroy     bool
	RefreshOnly bool
	Lock        bool
}

// Plan saves a plan in file. A failed plan may leave that file too.
func (r *Runner) Plan(ctx context.Context, file string, o PlanOptions) error {
	options := []tfexec.PlanOption{
		tfexec.Out(file), tfexec.Lock(o.Lock), tfexec.LockTimeout(r.settings.LockTimeout),
		tfexec.Destroy(o.Destroy), tfexec.RefreshOnly(o.RefreshOnly),
	}
	if r.settings.Parallelism > 0 {
		options = append(options, tfexec.Parallelism(r.settings.Parallelism))
	}
	for _, file := range r.settings.VarFiles {
		options = append(options, tfexec.VarFile(file))
	}
	for _, assignment := range r.settings.Vars {
		options = append(options, tfexec.Var(assignment))
	}
	for _, target := range o.Targets {
		options = append(options, tfexec.Target(target))
	}
	for _, address := range o.Replace {
		options = append(options, tfexec.Replace(address))
	}

	s := &stream{}
	defer r.tf.SetStdout(io.Discard) // PlanJSON keeps the writer for every later command
	defer r.heartbeat(func() string { return s.status("Still planning") })()
	_, err := r.tf.PlanJSON(ctx, lineWriter(s.read), options...)
	r.Diagnostics = append(r.Diagnostics, s.diagnostics...)
	if err == nil && s.failed() {
		err = errors.New("it reported errors") // terraform-exec takes any exit status 2 for success
	}
	if err != nil {
		return r.failure(ctx, result.ReasonPlan, "plan", err)
	}
	return nil
}

// Show hands read the JSON of a saved plan while the tool writes it, or with no
// file that of the state.
//
// It does not go through terraform-exec, which holds that JSON in memory twice
// and then decodes all of it.
func (r *Runner) Show(ctx context.Context, file string, read func(io.Reader) error) error {
	cmd := exec.CommandContext(ctx, r.Binary.Path, "show", "-json", "-no-color")
	if file != "" {
		cmd.Args = append(cmd.Args, file)
	}
	cmd.Dir, cmd.Stderr = r.settings.Dir, &r.stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // lets it stop its providers
	for name, text := range r.env {
		if !strings.HasPrefix(name, "TF_LOG") && name != "TF_WORKSPACE" {
			cmd.Env = append(cmd.Env, name+"="+text)
		}
	}
	tracer{r.settings}.command(cmd.String())
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return r.failure(ctx, result.ReasonPlan, "show", err)
	}
	defer r.heartbeat(func() string { return "Still reading the plan" })()
	readErr := read(out)
	_, _ = io.Copy(io.Discard, out) // the tool must be able to finish; Wait reports on it
	if err := cmd.Wait(); err != nil {
		return r.failure(ctx, result.ReasonPlan, "show", err)
	}
	return readErr
}
