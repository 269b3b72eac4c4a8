package terraform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// Settings say where and how a Runner runs the tool.
type Settings struct {
	Dir     string // the root, as an absolute path
	DataDir string // in place of .terraform
	Environ []string

	Workspace     string
	Vars          []string // name=value
	VarFiles      []string
	BackendConfig []string
	LockTimeout   string
	Parallelism   int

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
	stderr   tail
	restore  func() error
}

// NewRunner prepares to run the binary. The caller must Close the Runner.
func NewRunner(b Binary, s Settings) (*Runner, error) {
	tf, err := tfexec.NewTerraform(s.Dir, b.Path)
	if err != nil {
		return nil, err
	}
	r := &Runner{Binary: b, settings: s, tf: tf, env: map[string]string{}}
	tf.SetStderr(&r.stderr)
	tf.SetLogger(tracer{s})
	// By default the tool is killed 60 s after the interrupt, lock held and state unsaved.
	// SetEnv refuses TF_VAR_* and TF_CLI_ARGS*, which users rely on, but keeps the map
	// that it is given; so the map is filled afterwards. A test holds this.
	if err := errors.Join(tf.SetWaitDelay(0), tf.SetEnv(r.env)); err != nil {
		return nil, err
	}
	r.env["CHECKPOINT_DISABLE"] = "1"
	for _, entry := range s.Environ {
		name, text, _ := strings.Cut(entry, "=")
		r.env[name] = text
	}
	if s.DataDir != "" {
		r.env["TF_DATA_DIR"] = s.DataDir
	}
	// Backends, module sources and encryption may use variables, and terraform-exec
	// has no option that passes them to these commands.
	if b.since("1.15", "1.8") {
		r.addArgs("init", r.variableArgs()...)
	}
	if b.Name == Tofu && b.since("", "1.8") {
		r.addArgs("show", r.variableArgs()...)
	}
	return r, r.selectWorkspace()
}

// Close puts back the workspace that was selected before.
func (r *Runner) Close() error {
	if r.restore == nil {
		return nil
	}
	return r.restore()
}

// WithEnv adds NAME=value entries to the tool's environment until restore is called.
func (r *Runner) WithEnv(environ []string) (restore func()) {
	before := maps.Clone(r.env)
	for _, entry := range environ {
		name, text, _ := strings.Cut(entry, "=")
		r.env[name] = text
	}
	return func() {
		clear(r.env) // terraform-exec holds this very map
		maps.Copy(r.env, before)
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

// Workspace is the workspace that the tool works in.
func (r *Runner) Workspace() string {
	selected, _ := os.ReadFile(filepath.Join(r.DataDir(), "environment")) // none means the default
	return cmp.Or(strings.TrimSpace(string(selected)), "default")
}

// selectWorkspace writes the file that `workspace select` writes.
// terraform-exec drops TF_WORKSPACE without a word, and the command would cost
// another start of the tool and come too late for init.
func (r *Runner) selectWorkspace() error {
	want, previous := r.settings.Workspace, r.Workspace()
	if want == "" || want == previous {
		return nil
	}
	file := filepath.Join(r.DataDir(), "environment")
	if err := errors.Join(os.MkdirAll(r.DataDir(), 0o755), os.WriteFile(file, []byte(want), 0o644)); err != nil {
		return fmt.Errorf("select the workspace: %w", err)
	}
	r.restore = func() error {
		if previous != "default" {
			return os.WriteFile(file, []byte(previous), 0o644)
		}
		if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	return nil
}

func (r *Runner) variableArgs() []string {
	var args []string
	for _, file := range r.settings.VarFiles {
		args = append(args, "-var-file="+file)
	}
	for _, assignment := range r.settings.Vars {
		args = append(args, "-var="+assignment)
	}
	return args
}

func (r *Runner) addArgs(command string, args ...string) {
	for _, arg := range args {
		r.env["TF_CLI_ARGS_"+command] += " '" + strings.ReplaceAll(arg, "'", `'"'"'`) + "'"
	}
}

// Init installs modules and providers and configures the backend.
func (r *Runner) Init(ctx context.Context) error {
	// Without -reconfigure, a folder that was initialised for another environment stops init.
	options := []tfexec.InitOption{tfexec.Reconfigure(len(r.settings.BackendConfig) > 0)}
	for _, config := range r.settings.BackendConfig {
		options = append(options, tfexec.BackendConfig(config))
	}
	// terraform-exec asks for the version when it first needs it. Now is cheapest:
	// once providers are installed, the tool checksums them to answer.
	if _, _, err := r.tf.Version(ctx, false); err != nil {
		return r.failure(ctx, result.ReasonInit, "version", err)
	}
	r.tf.SetStdout(lineWriter(func(line []byte) {
		if text := strings.TrimSpace(string(line)); slices.ContainsFunc([]string{"- Installing", "Downloading"},
			func(prefix string) bool { return strings.HasPrefix(text, prefix) }) {
			r.settings.Progress(strings.TrimPrefix(text, "- "))
		}
	}))
	defer r.tf.SetStdout(io.Discard)
	defer r.heartbeat(func() string { return "Still initialising" })()

	if err := r.tf.Init(ctx, options...); err != nil {
		return r.failure(ctx, result.ReasonInit, "init", err)
	}
	return r.checkWorkspace()
}

// checkWorkspace catches init falling back on the default workspace, without a
// word, when that is the only one.
func (r *Runner) checkWorkspace() error {
	want := r.settings.Workspace
	if want == "" || want == r.Workspace() {
		return nil
	}
	return result.Failf(result.ReasonInit, "The backend has no workspace %s. Check `workspace`, or create it with `%s workspace new`.",
		prose.Code(want), r.Binary.Name)
}

// Unformatted lists the root's files that `fmt` would change.
func (r *Runner) Unformatted(ctx context.Context) ([]string, error) {
	_, files, err := r.tf.FormatCheck(ctx)
	if err != nil {
		return nil, r.failure(ctx, result.ReasonInit, "fmt", err)
	}
	return files, nil
}
