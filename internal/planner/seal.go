package planner

import (
	"fmt"
	"os"
	"slices"

	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// SealedFile is the plan-file input, which holds a saved plan for each root.
type SealedFile struct {
	Name string
	Key  review.Key
	Dir  workdir.Dir
}

// Write seals the roots' parts.
func (f SealedFile) Write(parts []bundle.Root) error {
	data, err := bundle.Seal(parts, f.Key)
	if err == nil {
		err = workdir.WriteFile(f.Dir.Abs(f.Name), data, 0o644)
	}
	if err != nil {
		return fmt.Errorf("write the sealed plan %s: %w. Check `plan-file`", prose.Code(f.Name), workdir.Cause(err))
	}
	return nil
}

// NotPassed is the part of a root whose plan was denied or failed. It says only that.
func NotPassed(root string) bundle.Root { return bundle.Root{Sealed: review.Sealed{Root: root}} }

// Previewed is the part of a root that had only a preview. It tells the apply to plan the root afresh. record may be nil.
func Previewed(root string, record *result.Record) bundle.Root {
	return bundle.Root{Sealed: review.Sealed{Root: root, IsPreview: true, Record: record}}
}

// Pack gathers the part of a root whose plan has passed, and returns any warnings about it.
func Pack(d *WorkingDir, planned Planned, commit string) (bundle.Root, []string, error) {
	saved, err := os.ReadFile(d.planFile)
	if err != nil {
		return bundle.Root{}, nil, result.Failf(result.ReasonPlan, "seal the plan: %v", err)
	}
	if err := planned.carried.err; err != nil {
		return bundle.Root{}, nil, result.Failf(result.ReasonPlan, "The plan cannot be sealed: %v", err)
	}
	part := bundle.Root{
		Sealed:   sealBinding(d, commit, planned.Flags),
		Plan:     bundle.File{Data: saved},
		LockFile: bundle.File{Data: readLock(d.path)},
		Made:     planned.carried.files,
	}
	part.Passed = true
	return part, sealWarnings(d.root.BackendConfig), nil
}

func sealWarnings(backendConfig []string) []string {
	if !slices.ContainsFunc(backendConfig, isCredential) {
		return nil
	}
	return []string{"A saved plan remembers the credentials in `backend-config`, and apply will use those. " +
		"Give them in the environment if the job that applies has others."}
}

// sealBinding is what a sealed plan is bound to. Before Init it lacks the tool and the location.
func sealBinding(d *WorkingDir, commit string, flags review.Flags) review.Sealed {
	binding := review.Sealed{
		Root:     d.root.Name,
		Commit:   commit,
		Lock:     review.ID(string(d.committedLock)),
		Location: d.location,
		Flags:    flags,
	}
	if d.runner != nil {
		binding.Tool = d.binary.String()
	}
	return binding
}

func bundleDirs(d *WorkingDir) bundle.Dirs {
	o := d.options
	home := env.Get(o.Environ, "HOME") // where providers keep credentials and caches
	dirs := bundle.Dirs{
		Workspace: o.Dir.Extent(home),
		Dir:       d.toolDir(),
		Ignored:   []string{o.Temp, o.CacheDir, o.ReportsDir, home, "/dev/stdout", "/dev/stderr"}, // a log may be redirected to a file
	}
	for _, module := range d.options.Tree.Closure(d.root.Path) {
		dirs.Modules = append(dirs.Modules, workdir.Relative(dirs.Dir, d.options.Dir.Abs(module)))
	}
	if d.runner != nil {
		dirs.DataDir = d.runner.DataDir()
	}
	return dirs
}
