package planner

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// ReadInventory lists what the state of an initialised directory holds.
func ReadInventory(ctx context.Context, d *WorkingDir) (plan.Inventory, error) {
	return pullInventory(ctx, d.runner)
}

// ReadInventoryAt lists what another state holds, with the directory's tool. It
// takes no lock, and works in a folder of its own that has only the backend.
func ReadInventoryAt(ctx context.Context, d *WorkingDir, backend roots.Backend, workspace string) (plan.Inventory, error) {
	if backend.Inexact {
		return plan.Inventory{}, errors.New("its settings cannot be evaluated")
	}
	dir, err := os.MkdirTemp(d.options.Temp, "old-state-")
	if err != nil {
		return plan.Inventory{}, err
	}
	defer os.RemoveAll(dir)
	if err := writeBackend(dir, backend); err != nil {
		return plan.Inventory{}, err
	}
	// init would download every provider that the state names, and the state can be pulled without them.
	noProviders := "TF_CLI_ARGS_init=" + env.Get(d.options.Environ, "TF_CLI_ARGS_init") + " -plugin-dir=."
	runner, err := d.options.Tools.Start(d.binary, terraform.Settings{
		Dir:       dir,
		DataDir:   ".terraform",
		Environ:   env.With(d.options.Environ, noProviders, "TF_CLI_ARGS_plan="), // its var files are not here
		Workspace: workspace,
		IsCloud:   backend.Type == "cloud",
		Temp:      d.options.Temp,
		Progress:  func(string) {},
		Heartbeat: d.log.Heartbeat,
		Trace:     func(command string) { d.log.Debugf("run, on the old state: %s", command) },
	})
	if err != nil {
		return plan.Inventory{}, err
	}
	defer runner.Close()
	_ = runner.Init(ctx) // it fails over the providers; if it failed over the backend, so does the pull
	opened, err := runner.Backend()
	if err != nil {
		return plan.Inventory{}, errors.New("its backend did not open")
	}
	if !opened.IsWorkspace(workspace) {
		return plan.Inventory{}, errors.New("its workspace is gone")
	}
	return pullInventory(ctx, runner)
}

func writeBackend(dir string, backend roots.Backend) error {
	wrap := func(name string, value cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{name: value}) }
	block := wrap(backend.Type, cty.ObjectVal(backend.Settings))
	if backend.Type != "cloud" {
		block = wrap("backend", block)
	}
	file := wrap("terraform", block)
	data, err := ctyjson.SimpleJSONValue{Value: file}.MarshalJSON()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "backend.tf.json"), data, 0o600)
}

func pullInventory(ctx context.Context, runner Runner) (plan.Inventory, error) {
	var state []byte
	err := runner.Quietly(func() (err error) {
		state, err = runner.PullState(ctx)
		return err
	})
	if err != nil {
		return plan.Inventory{}, errors.New("`state pull` failed") // its diagnostics may quote the backend's credentials
	}
	return plan.ReadInventory(state)
}
