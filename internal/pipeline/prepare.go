package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// prepare checks the root and initialises it.
func (j *job) prepare(ctx context.Context) error {
	if err := j.checkIdentity(); err != nil {
		return result.Failf(result.ReasonInput, "%v", err)
	}
	if j.PlanJSON != "" {
		return nil
	}
	if err := j.inspect(); err != nil {
		return result.Failf(result.ReasonInput, "%v", err)
	}
	if err := j.openRunner(ctx); err != nil {
		return result.Failf(result.ReasonOf(err, result.ReasonInput), "%v", err)
	}
	j.log("Initialising " + prose.Code(j.root.Path))
	if err := j.withModuleAccess(func() error { return j.initialise(ctx) }); err != nil {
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
	j.out.Warnings = append(j.out.Warnings, setupWarnings(backend, j.Workflow.Active, len(j.committedLock) == 0 && len(j.readLock()) > 0)...)
	return j.checkFormat(ctx)
}

// inspect reads the root's files, and learns the secrets among its variables.
func (j *job) inspect() error {
	entries, err := os.ReadDir(j.dir())
	if err != nil {
		return fmt.Errorf("open the root %s: %w. Check `working-directory`, and that the repository is checked out first",
			prose.Code(j.root.Path), cause(err))
	}
	if j.module = j.tree.Module(j.root.Path); j.module.Files == 0 {
		return fmt.Errorf("%s holds no `.tf` or `.tofu` files. Set `working-directory` to a root module", prose.Code(j.root.Path))
	}
	given := roots.Assignments{Pairs: slices.Concat(j.Vars, j.root.BackendConfig), Files: map[string][]byte{}}
	for _, entry := range j.Environ {
		if pair, ok := strings.CutPrefix(entry, "TF_VAR_"); ok {
			given.Pairs = append(given.Pairs, pair)
		}
	}
	files := j.root.Files()
	for _, entry := range entries {
		if roots.IsAutoVarFile(entry.Name()) {
			files = append(files, path.Join(j.root.Path, entry.Name()))
		}
	}
	for _, name := range files {
		if given.Files[name], err = os.ReadFile(j.abs(name)); err != nil {
			return fmt.Errorf("read %s: %w. Files in `var-file` and `backend-config` are relative to the root", prose.Code(name), cause(err))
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
	binary, err := j.findTool(ctx)
	if err != nil {
		return err
	}
	j.out.Tool = binary.String()
	cache, err := j.cacheEnvironment()
	if err != nil {
		return err
	}
	j.runner, err = terraform.NewRunner(binary, terraform.Settings{
		Dir: j.dir(), DataDir: j.dataDir(), Environ: slices.Concat(j.Environ, cache), Workspace: j.root.Workspace,
		Vars: j.Vars, VarFiles: j.root.VarFiles, BackendConfig: j.root.BackendConfig,
		LockTimeout: j.LockTimeout.String(), Parallelism: j.Parallelism,
		Progress:  func(line string) { j.log(j.secrets.Scrub(line)) },
		Heartbeat: func(line string) { j.Log.Print(report.Plain(j.root.Name + ": " + line)) },
	})
	return err
}

// dataDir is "" where the usual one will do. Its path is part of path.module in
// downloaded modules, and so must be the same in every run of a root.
func (j *job) dataDir() string {
	given := j.variable("TF_DATA_DIR")
	if j.root.Shared || filepath.IsAbs(given) && len(j.run.Roots) > 1 {
		return filepath.Join(cmp.Or(given, ".terraform"), "env-"+review.ID(j.root.Name))
	}
	return ""
}
