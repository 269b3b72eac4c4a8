package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/describe"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/tool"
)

// job is the work on one root.
type job struct {
	*session
	root    roots.Root
	out     *result.Root
	secrets *secret.Set // the session's, and this root's own

	module   *roots.Module
	runner   *tool.Runner // nil with plan-json
	planFile string
	plan     *plan.Plan
	planJSON *bytes.Buffer // kept only for policies and plan-json-out
	print    review.Print
	reviewed map[string]string // the destroys that passed the guard when they were reviewed
}

func (s *session) newJobs(list []roots.Root) []*job {
	s.run.Roots = make([]result.Root, len(list))
	jobs := make([]*job, len(list))
	for i, root := range list {
		s.run.Roots[i] = result.Root{Name: root.Name, Path: root.Path}
		jobs[i] = &job{
			session: s, root: root, out: &s.run.Roots[i], secrets: s.secrets.Clone(),
			planFile: filepath.Join(s.temp, fmt.Sprintf("%d.tfplan", i)),
		}
	}
	return jobs
}

// step runs work unless the job has failed, and records its failure.
func (j *job) step(ctx context.Context, reason result.Reason, work func(context.Context) error) {
	if j.out.Failure != nil {
		return
	}
	err := ctx.Err()
	if err == nil {
		err = guarded(func() error { return work(ctx) })
	}
	if err != nil {
		j.out.Failure = failure(ctx, err, reason, j.secrets)
	}
}

func (j *job) dir() string { return j.abs(j.root.Path) }

func (j *job) describer() describe.Describer { return describe.Describer{Secrets: j.secrets} }

func (j *job) log(line string) { j.Log.Print(report.Plain(line)) }

// prepare checks the root and initialises it.
func (j *job) prepare(ctx context.Context) error {
	if j.PlanJSON != "" {
		return nil
	}
	if err := j.inspect(); err != nil {
		return result.Failf(result.ReasonInput, "%v", err)
	}
	if err := j.openRunner(ctx); err != nil {
		return result.Failf(result.ReasonOf(err, result.ReasonInput), "%v", err)
	}
	j.log("Initialising " + result.Code(j.root.Path))
	hadLockFile := j.hasLockFile()
	if err := j.runner.Init(ctx); err != nil {
		return err
	}
	backend, err := j.runner.Backend()
	if err != nil {
		return err
	}
	if backend.Type == "local" { // its paths are relative to the root
		backend.Location = append(backend.Location, j.root.Path)
	}
	j.out.Location = review.ID(backend.Location...)
	j.out.Warnings = append(j.out.Warnings, setupWarnings(backend, j.Workflow.Active, !hadLockFile && j.hasLockFile())...)
	return j.checkFormat(ctx)
}

// inspect reads the root's files, and learns the secrets among its variables.
func (j *job) inspect() error {
	entries, err := os.ReadDir(j.dir())
	if err != nil {
		return fmt.Errorf("open the root %s: %w. Check `working-directory`, and that the repository is checked out first",
			result.Code(j.root.Path), cause(err))
	}
	if j.module = roots.Load(os.DirFS(j.dir()), "."); j.module.Files == 0 {
		return fmt.Errorf("%s holds no `.tf` or `.tofu` files. Set `working-directory` to a root module", result.Code(j.root.Path))
	}
	given := roots.Assignments{Pairs: slices.Concat(j.Vars, j.root.BackendConfig), Files: map[string][]byte{}}
	for _, entry := range j.Environ {
		if pair, ok := strings.CutPrefix(entry, "TF_VAR_"); ok {
			given.Pairs = append(given.Pairs, pair)
		}
	}
	files := slices.Concat(j.root.VarFiles, slices.DeleteFunc(slices.Clone(j.root.BackendConfig), func(item string) bool {
		return strings.Contains(item, "=")
	}))
	for _, entry := range entries {
		if roots.IsAutoVarFile(entry.Name()) {
			files = append(files, entry.Name())
		}
	}
	for _, name := range files {
		file := name
		if !filepath.IsAbs(name) {
			file = filepath.Join(j.dir(), name)
		}
		if given.Files[name], err = os.ReadFile(file); err != nil {
			return fmt.Errorf("read %s: %w. Files in `var-file` and `backend-config` are relative to the root, %s",
				result.Code(name), cause(err), result.Code(j.root.Path))
		}
	}
	j.secrets.AddMarked(j.module.Secrets(given))
	return nil
}

// cause strips the operation and the absolute path from a file's error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (j *job) openRunner(ctx context.Context) error {
	toolPath := j.ToolPath
	if toolPath != "" {
		toolPath = j.abs(toolPath)
	}
	binary, err := tool.Find(ctx, j.Tool, toolPath, j.Environ)
	if err != nil {
		return err
	}
	j.out.Tool = binary.String()
	j.runner, err = tool.NewRunner(binary, tool.Settings{
		Dir: j.dir(), Environ: j.Environ, Workspace: j.root.Workspace,
		Vars: j.Vars, VarFiles: j.root.VarFiles, BackendConfig: j.root.BackendConfig,
		LockTimeout: j.LockTimeout.String(), Parallelism: j.Parallelism,
		Progress: func(line string) { j.log(j.secrets.Scrub(line)) },
	})
	return err
}

// obtain makes the plan or reads the given one, and checks that it can be trusted.
func (j *job) obtain(ctx context.Context) (err error) {
	forDrift := j.Command == result.CommandDrift
	origin := plan.Origin{Watched: j.PlanJSON == "", Targeted: len(j.Targets) > 0, ForDrift: forDrift, RefreshOnly: forDrift && j.RefreshOnly}
	if origin.Watched {
		err = j.runPlan(ctx, origin.RefreshOnly)
	} else {
		err = j.readFile()
	}
	if err != nil {
		return err
	}
	if j.out.Partial, err = j.plan.Coverage(origin); err != nil {
		return fmt.Errorf("this plan cannot be judged: %w", err)
	}
	if j.PlanJSONOut != "" {
		if err := j.writeFile(j.abs(j.PlanJSONOut), j.planJSON.Bytes(), 0o600); err != nil {
			return result.Failf(result.ReasonInput, "write %s: %v. Check `plan-json-out`", result.Code(j.PlanJSONOut), cause(err))
		}
	}
	return nil
}

func (j *job) runPlan(ctx context.Context, refreshOnly bool) error {
	j.log("Planning " + result.Code(j.root.Name))
	planErr := j.runner.Plan(ctx, j.planFile, tool.PlanOptions{
		Targets: j.Targets, Replace: j.Replace, Destroy: j.Destroy, RefreshOnly: refreshOnly, Lock: j.Lock,
	})
	if planErr == nil {
		return j.runner.Show(ctx, j.planFile, j.read)
	}
	// What a failed plan saved still tells which strings in its errors are secret.
	if _, err := os.Stat(j.planFile); err == nil && ctx.Err() == nil {
		said := j.runner.Diagnostics
		_ = j.runner.Show(ctx, j.planFile, j.read)
		j.runner.Diagnostics = said
	}
	return planErr
}

func (j *job) readFile() error {
	input, err := j.Stdin, error(nil)
	if j.PlanJSON != "-" {
		var file *os.File
		if file, err = os.Open(j.abs(j.PlanJSON)); err != nil {
			return result.Failf(result.ReasonInput, "open the plan %s: %v. Check `plan-json`", result.Code(j.PlanJSON), cause(err))
		}
		defer file.Close()
		if info, statErr := file.Stat(); statErr == nil && info.Size() > plan.MaxBytes {
			err = plan.ErrTooLarge
		}
		input = file
	}
	if err == nil {
		err = j.read(input)
	}
	if err != nil {
		return result.Failf(result.ReasonInput, "read %s: %v", result.Code(j.PlanJSON), cause(err))
	}
	return nil
}

func (j *job) read(input io.Reader) (err error) {
	if j.policy != nil || j.PlanJSONOut != "" {
		j.planJSON = &bytes.Buffer{}
	}
	if j.plan, err = plan.ReadCopy(input, j.planJSON); err != nil {
		return err
	}
	j.secrets.AddMarked(j.plan.Marked)
	return nil
}

// place spells a file that the tool names as an annotation needs it.
func (j *job) place(file string) string {
	if file == "" {
		return ""
	} else if !filepath.IsAbs(file) {
		file = filepath.Join(j.dir(), file)
	}
	return j.inWorkspace(file)
}

// finish moves the tool's diagnostics into the result, now that every secret
// is known, and lets go of the plan.
func (j *job) finish() {
	j.plan, j.planJSON = nil, nil
	if j.runner != nil {
		seen := map[result.Diagnostic]bool{}
		for _, d := range j.runner.Diagnostics {
			d.Summary, d.Detail, d.File = j.secrets.Scrub(d.Summary), j.secrets.Scrub(d.Detail), j.place(d.File)
			if !seen[d] {
				j.out.Diagnostics, seen[d] = append(j.out.Diagnostics, d), true
			}
		}
		if err := j.runner.Close(); err != nil {
			j.warn("the workspace that was selected in %s could not be restored: %v", result.Code(j.root.Path), err)
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.learned = append(j.learned, j.secrets.Values()...)
}
