package terraform

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Settings say where and how a Runner runs the tool.
type Settings struct {
	Dir     string // the root, as an absolute path
	DataDir string // in place of .terraform
	Environ []string

	Temp string // a folder for the run's own files

	Workspace     string
	IsCloud       bool     // the root has a cloud block
	Vars          []string // name=value
	VarFiles      []string
	BackendConfig []string
	LockTimeout   string
	Parallelism   int
	// ExtraArgs are further arguments, by command. They come first, so that the other settings win.
	ExtraArgs map[string][]string
	// ExtraVariables are the -var and -var-file flags that init or the plan had among those. Commands such as show get them.
	// The apply does not, since they may hold the plan's credentials in place of its own.
	ExtraVariables []string

	// Progress gets a line for the log. Apart from addresses, it may need scrubbing.
	Progress func(line string)
	// Heartbeat gets a line every few seconds during long work.
	Heartbeat func(line string)
	// Trace, if set, gets each command line, without the values of Vars and BackendConfig.
	Trace func(command string)
}

// Runner runs the tool on one root. When a context is cancelled, the tool gets
// one interrupt and all the time it needs to save state and release its lock.
//
// Its methods return errors as *result.Failure, and add to Diagnostics. Neither
// is scrubbed.
type Runner struct {
	Binary      Binary
	Diagnostics []result.Diagnostic

	settings Settings
	tf       *tfexec.Terraform
	env      map[string]string
	stderr   tailBuffer

	restoreWorkspace func() error // nil if it was not changed
}

// NewRunner prepares to run the binary. The caller must Close the Runner.
func NewRunner(b Binary, s Settings) (*Runner, error) {
	program, relayEnv, err := programFor(b, s)
	if err != nil {
		return nil, err
	}
	tf, err := tfexec.NewTerraform(s.Dir, program)
	if err != nil {
		return nil, err
	}
	r := &Runner{Binary: b, settings: s, tf: tf, env: map[string]string{}}
	tf.SetStderr(&r.stderr)
	tf.SetLogger(tracer{s})
	// By default the tool is killed 60 s after the interrupt, lock held and state unsaved.
	if err := tf.SetWaitDelay(0); err != nil {
		return nil, err
	}
	// SetEnv refuses TF_VAR_* and TF_CLI_ARGS*, which users rely on, but keeps the map
	// that it is given; so the map is filled afterwards. A test holds this.
	if err := tf.SetEnv(r.env); err != nil {
		return nil, err
	}
	r.env["CHECKPOINT_DISABLE"] = "1"
	r.setEnv(s.Environ)
	r.setEnv(relayEnv)
	if s.DataDir != "" {
		r.env["TF_DATA_DIR"] = s.DataDir
	}
	variables := r.adoptCLIArgs()
	for command, args := range s.ExtraArgs {
		r.addCLIArgs(command, args...)
	}
	r.passVariables(slices.Concat(variables, s.ExtraVariables))
	return r, r.selectWorkspace()
}

// Close puts back the workspace that was selected before.
func (r *Runner) Close() error {
	if r.restoreWorkspace == nil {
		return nil
	}
	return r.restoreWorkspace()
}

// WithEnv adds NAME=value entries to the tool's environment until restore is called.
func (r *Runner) WithEnv(environ []string) (restore func()) {
	before := maps.Clone(r.env)
	r.setEnv(environ)
	return func() {
		clear(r.env) // terraform-exec holds this very map
		maps.Copy(r.env, before)
	}
}

func (r *Runner) setEnv(environ []string) {
	for _, entry := range environ {
		name, text, _ := strings.Cut(entry, "=")
		r.env[name] = text
	}
}

// DataDir is the absolute path of the root's .terraform folder, or of its stand-in.
func (r *Runner) DataDir() string {
	dir := cmp.Or(r.env["TF_DATA_DIR"], ".terraform")
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(r.settings.Dir, dir)
}

// Reported returns Diagnostics itself, not a copy.
func (r *Runner) Reported() []result.Diagnostic { return r.Diagnostics }

// Quietly runs the tool for something that no report is about, and drops its diagnostics.
func (r *Runner) Quietly(work func() error) error {
	reported := r.Diagnostics
	defer func() { r.Diagnostics = reported }()
	r.Diagnostics = nil
	return work()
}
