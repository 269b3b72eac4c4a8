package roots

import (
	"io/fs"
	"path"
	"slices"

	"github.com/tfwarden/tfwarden/internal/unit"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// TerragruntVersionFile pins Terragrunt's version for the units below it.
const TerragruntVersionFile = ".terragrunt-version"

// ReadUnits makes the tree take Terragrunt's units for modules. It must come before the first one is read.
func (t *Tree) ReadUnits(place unit.Place) { t.units = unit.NewReader(t.fsys, place) }

// ReadsUnits reports whether ReadUnits was called.
func (t *Tree) ReadsUnits() bool { return t.units != nil }

// MayMakeRoot reports whether a file of this name can make its directory a root.
func MayMakeRoot(name string) bool { return IsConfig(name) || name == unit.File }

// load reads a directory. A unit is a module that calls its source, and has the backend that Terragrunt gives it.
func (t *Tree) load(dir string) *Module {
	if t.units == nil {
		return Load(t.fsys, dir, t.dialect)
	}
	u := t.units.Read(dir)
	if u == nil {
		return t.withoutTerragrunt(dir)
	}
	m := Load(t.fsys, dir, t.dialect)
	if !t.isRunnable(u, m) {
		return m
	}
	m.Unit = u
	m.Files++
	m.Paths = append(m.Paths, path.Join(dir, unit.File))
	m.Providers = true // generated code may need any
	if u.Source != "" && u.Source != dir {
		m.Calls = t.callsFromSource(m.Calls, u)
		m.Calls = slices.Compact(append(m.Calls, u.Source, followLinks(t.fsys, u.Source)))
		source := t.withoutTerragrunt(u.Source) // through Module, two units that are each other's source would wait for ever
		m.Tofu = m.Tofu || source.Tofu
		m.SensitiveOutputs = append(m.SensitiveOutputs, source.SensitiveOutputs...)
		if m.Backend == "" {
			m.Backend = source.Backend
			m.BackendFile = source.BackendFile
		}
	}
	m.Calls = withMissing(m.Calls, u.Calls)
	m.codeBackendFile = m.BackendFile
	if block, _, file := generatedBackend(u); block != nil {
		m.Backend = backendType(block)
		m.BackendFile = file
	}
	if u.RemoteState.File != "" {
		m.Backend = u.RemoteState.Backend
		m.BackendFile = u.RemoteState.File
	}
	return m
}

// callsFromSource says where the calls in a unit's own files lead, once those are copied into its source.
func (t *Tree) callsFromSource(calls []string, u *unit.Unit) []string {
	var dirs []string
	for _, called := range calls {
		if !Within(called, u.Dir) || t.withoutTerragrunt(called).Files == 0 {
			called = path.Join(u.Source, workdir.Relative(path.Join("/", u.Dir), path.Join("/", called)))
		}
		dirs = append(dirs, called)
	}
	return dirs
}

func (t *Tree) withoutTerragrunt(dir string) *Module {
	m, _ := t.plain.Get(dir, func() (*Module, error) { return Load(t.fsys, dir, t.dialect), nil })
	return m
}

// isRunnable is false for a terragrunt.hcl that only holds settings for the units below it.
func (t *Tree) isRunnable(u *unit.Unit, own *Module) bool {
	hasCode := own.Files > 0 || u.HasSource || u.Unresolved != "" || len(u.Generated) > 0 && len(u.Includes) > 0
	return hasCode && (len(u.Includes) > 0 || !t.isIncludedFromBelow(u.Dir))
}

func (t *Tree) isIncludedFromBelow(dir string) bool {
	file := path.Join(dir, unit.File)
	isIncluded := false
	_ = fs.WalkDir(t.fsys, dir, func(name string, entry fs.DirEntry, err error) error { // what cannot be read includes nothing
		switch {
		case err != nil || entry.IsDir() && Foreign(entry.Name()):
			return fs.SkipDir
		case entry.Name() == unit.File && name != file && slices.Contains(t.units.Read(path.Dir(name)).Includes, file):
			isIncluded = true
			return fs.SkipAll
		}
		return nil
	})
	return isIncluded
}
