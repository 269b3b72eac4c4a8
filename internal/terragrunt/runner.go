// Package terragrunt runs the tool on a Terragrunt unit.
//
// Terragrunt does all that it would: it reads dependencies, fills its cache, generates files and runs hooks. But
// where it would start the tool it starts a shim, which tells us the folder, the arguments and the
// environment. We run the tool with those ourselves, and the shim ends as the tool did. So the
// tool's JSON never shares a stream with what a hook prints, and its signals come from us alone.
package terragrunt

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/unit"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Config is what a Runner needs beside the tool's settings, whose Dir is the unit's.
type Config struct {
	Program string // Terragrunt
	Temp    string // private
	Caches  *Caches

	Unit  *unit.Unit
	Abs   func(path string) string // resolves a path of the Unit's
	Needs []string                 // the directories of the units that it comes after, at any depth; absolute

	// LearnInputs hears what the tool is about to be given, and LearnOutput of each sensitive output of a dependency.
	LearnInputs func(Inputs)
	LearnOutput func(output *value.Value)
	// Recover runs work, and returns a panic as an error.
	Recover func(work func() error) error
}

// Inputs are what Terragrunt has made of a unit. They hold secrets.
type Inputs struct {
	Dir     string // where the tool runs
	Environ []string
	Args    []string
}

// Runner is a terraform.Runner for a unit, with the same contracts. Nothing but Init may come first.
type Runner struct {
	config   Config
	binary   terraform.Binary
	settings terraform.Settings
	addedEnv []string // by WithEnv

	tool         *terraform.Runner // as the last call had it
	toolSettings terraform.Settings
	isReady      bool // init has run

	diagnostics []result.Diagnostic
	sawMocks    bool
	outputs     *dependencyOutputs
	standIns    StandIns // of the last plan
	hadStandIns bool     // in any command

	Hooks HookOutput

	// Destroys tells Terragrunt that the plan to apply destroys everything, which prevent_destroy forbids.
	Destroys bool
}

// NewRunner prepares to run Terragrunt over the binary. The caller must Close the Runner.
func NewRunner(binary terraform.Binary, settings terraform.Settings, config Config) *Runner {
	outputs := &dependencyOutputs{config: config, tool: binary.Path}
	return &Runner{config: config, binary: binary, settings: settings, outputs: outputs}
}

// Init also has Terragrunt fill the unit's cache.
func (r *Runner) Init(ctx context.Context) error {
	r.isReady = false
	reported := r.diagnostics
	first := &session{runner: r, reason: result.ReasonInit, args: []string{"init"}, work: func(call) error { return r.init(ctx) }}
	err := first.run(ctx)
	if err == nil || first.reached || first.ranHooks || ctx.Err() != nil || !r.config.Unit.HasMocks() {
		return err
	}
	// Mocks are often allowed for plan and not for init, and then only the init that a plan starts with can pass.
	r.diagnostics = reported
	second := &session{runner: r, reason: result.ReasonInit, args: []string{"plan"}}
	if err := second.run(ctx); err != nil || r.isReady {
		return err
	}
	return r.init(ctx)
}

func (r *Runner) init(ctx context.Context) error {
	err := r.withTool(func() error { return r.tool.Init(ctx) })
	r.isReady = err == nil
	return err
}

// isOwnInit tells Terragrunt's automatic init of this unit from that of a dependency.
func (r *Runner) isOwnInit(c call) bool {
	return !slices.Contains(c.Args, "-get=false") && (c.Dir == r.toolSettings.Dir || isInCacheOf(r.settings.Dir, c.Dir))
}

// initAgain passes over the init that Terragrunt repeats before each command of a unit without providers.
func (r *Runner) initAgain(ctx context.Context, c call) error {
	if r.isReady && c.Dir == r.toolSettings.Dir && exists(r.tool.DataDir()) {
		return nil
	}
	if err := r.useTool(c); err != nil {
		return err
	}
	return r.init(ctx)
}

// Plan saves a plan in file. If StandIns then has mocks, or outputs were fed, that plan must never be applied.
func (r *Runner) Plan(ctx context.Context, file string, options terraform.PlanOptions) error {
	r.standIns = StandIns{}
	args := []string{"plan", "-out=" + file}
	if options.Destroy {
		args = append(args, "-destroy")
	}
	s := &session{runner: r, reason: result.ReasonPlan, args: args}
	copied := ""
	s.work = func(c call) (err error) {
		if err := r.planWithStandIns(ctx, c, file, options); err != nil {
			return err
		}
		copied, err = copyForHooks(c, file)
		return err
	}
	err := s.run(ctx)
	if r.config.Unit.HidesBlocks && r.sawMocks && !r.standIns.HasMocks() {
		r.standIns.MayBeMocked = true
	}
	if copied != "" && (r.standIns.HasMocks() || len(r.outputs.planned) > 0) {
		_ = os.Remove(copied) // someone could apply it; a hook may have moved it
	}
	return err
}

// Apply refuses to start while a mock is in use.
func (r *Runner) Apply(ctx context.Context, file string, variables terraform.Variables) (terraform.Applied, error) {
	var applied terraform.Applied
	args := []string{"apply", file}
	if r.Destroys {
		args = []string{"apply", "-destroy", file}
	}
	s := &session{runner: r, reason: result.ReasonApply, args: args}
	s.work = func(call) error {
		if mocked := r.findStandIns(); mocked.HasMocks() {
			return mocked.Refusal()
		}
		variables.Ephemeral = r.module().EphemeralVariables() // only the cache has all the code
		return r.withTool(func() (err error) {
			applied, err = r.tool.Apply(ctx, file, variables)
			return err
		})
	}
	err := s.run(ctx)
	return applied, err
}

// Backend reads what init recorded.
func (r *Runner) Backend() (terraform.Backend, error) { return r.tool.Backend() }

// Show runs no hook.
func (r *Runner) Show(ctx context.Context, file string, read func(io.Reader) error) error {
	return r.withTool(func() error { return r.tool.Show(ctx, file, read) })
}

// PullState runs no hook.
func (r *Runner) PullState(ctx context.Context) (state []byte, err error) {
	err = r.withTool(func() error {
		state, err = r.tool.PullState(ctx)
		return err
	})
	return state, err
}

// TryLock runs no hook.
func (r *Runner) TryLock(ctx context.Context) error {
	return r.withTool(func() error { return r.tool.TryLock(ctx) })
}

// ForceUnlock runs no hook.
func (r *Runner) ForceUnlock(ctx context.Context, id string) error {
	return r.withTool(func() error { return r.tool.ForceUnlock(ctx, id) })
}

// Unformatted lists, from the unit's directory, the files that are the repository's.
func (r *Runner) Unformatted(ctx context.Context) ([]string, error) {
	var copies []string
	err := r.withTool(func() (err error) {
		copies, err = r.tool.Unformatted(ctx)
		return err
	})
	var files []string
	for _, name := range copies {
		if original := r.origins().originalOf(name); original != "" {
			relative, _ := filepath.Rel(r.settings.Dir, original) // both are absolute
			files = append(files, relative)
		}
	}
	return files, err
}

// Reported returns the diagnostics themselves, with the repository's files in place of the cache's.
func (r *Runner) Reported() []result.Diagnostic { return r.diagnostics }

// Quietly drops the diagnostics of some work.
func (r *Runner) Quietly(work func() error) error {
	reported := r.diagnostics
	defer func() { r.diagnostics = reported }()
	r.diagnostics = nil
	return work()
}

// WithEnv adds entries to Terragrunt's environment, and so to the tool's, until restore is called.
func (r *Runner) WithEnv(environ []string) (restore func()) {
	r.addedEnv = environ
	return func() {
		r.addedEnv = nil
		if r.tool != nil {
			r.tool.WithEnv(previousValues(environ, r.settings.Environ))
		}
	}
}

// WorkDir is where the tool runs: in the unit's cache, or "" until Terragrunt has said where.
func (r *Runner) WorkDir() string { return r.toolSettings.Dir }

// DataDir is "" as long as WorkDir is.
func (r *Runner) DataDir() string {
	if r.tool == nil {
		return ""
	}
	return r.tool.DataDir()
}

// Close puts back the workspace that was selected before, and leaves no stand-in in the cache.
func (r *Runner) Close() error {
	if r.hadStandIns {
		removeGenerated(r.WorkDir())
	}
	return r.closeTool()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
