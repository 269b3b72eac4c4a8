package roots

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/config"
)

// Root is one directory in one environment: what has one state. Its Path has
// slashes and is relative to the repository's top, and its Name is never empty.
type Root struct {
	config.Root

	Layer  int      // 0 without dependencies, else one more than the deepest of them
	Needs  []string // the names of all that it depends on, at any depth
	Reads  []Read   // what it takes from other roots' states, once Link has looked
	Shared bool     // another environment has the same directory

	CircularReads []Read // left out of Reads, since the other root comes after this one

	named bool // someone chose its name
}

// New makes a Root of an entry.
func New(entry config.Root) Root {
	r := Root{Root: entry, named: entry.Name != ""}
	r.Path = path.Clean(r.Path)
	r.Name = cmp.Or(r.Name, r.defaultName())
	return r
}

var genericStems = []string{"terraform", "vars", "variables", "values", "inputs", "config", "settings", "main", "env"}

// defaultName is the root's path with its workspace and var files, so that two
// environments never share a name.
func (r *Root) defaultName() string {
	name := r.Path
	if r.Workspace != "" {
		name += ":" + r.Workspace
	}
	for _, file := range r.VarFiles {
		stem := strings.TrimSuffix(path.Base(file), ".json")
		stem = strings.TrimSuffix(stem, path.Ext(stem))
		// In env/prod/terraform.tfvars it is the folder that names the environment.
		if dir := path.Base(path.Dir(file)); slices.Contains(genericStems, stem) && dir != "." && dir != ".." {
			stem = dir
		}
		name += ":" + stem
	}
	return name
}

// With returns the root with a step's own inputs added to its settings.
func (r Root) With(inputs config.Root) Root {
	r.Workspace = cmp.Or(r.Workspace, inputs.Workspace)
	r.VarFiles = withMissing(r.VarFiles, inputs.VarFiles)
	r.BackendConfig = withMissing(r.BackendConfig, inputs.BackendConfig)
	if len(inputs.ExpectIdentity) > 0 && len(r.ExpectIdentity) == 0 {
		r.ExpectIdentity = inputs.ExpectIdentity
	}
	if !r.named {
		r.Name = r.defaultName()
	}
	r.Name = cmp.Or(inputs.Name, r.Name)
	return r
}

// withMissing returns a copy of list, followed by the items of more that it lacks.
func withMissing(list, more []string) []string {
	missing := slices.DeleteFunc(slices.Clone(more), func(item string) bool { return slices.Contains(list, item) })
	return slices.Concat(list, missing)
}

// Files returns the root's var files and backend files, from the repository's top.
func (r *Root) Files() []string {
	var files []string
	for _, name := range r.FilesAsGiven() {
		files = append(files, r.fromTop(name))
	}
	return files
}

// FilesAsGiven is Files as the tool gets them: absolute, or relative to the root.
func (r *Root) FilesAsGiven() []string {
	files := slices.Clone(r.VarFiles)
	for _, setting := range r.BackendConfig {
		if !strings.Contains(setting, "=") {
			files = append(files, setting)
		}
	}
	return files
}

// IsVarFile reports whether a file is named as one.
func IsVarFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

func (r *Root) fromTop(file string) string {
	if path.IsAbs(file) {
		return file
	}
	return path.Join(r.Path, file)
}

// Dependencies returns the names of the roots that it depends on directly, or reads.
func (r Root) Dependencies() []string {
	names := slices.Clone(r.DependsOn)
	for _, read := range r.Reads {
		if !slices.Contains(names, read.From) {
			names = append(names, read.From)
		}
	}
	return names
}

// SameEnvironment reports whether two roots are one directory with the same settings for the tool.
func (r Root) SameEnvironment(o Root) bool {
	sameFiles := slices.Equal(r.VarFiles, o.VarFiles) && slices.Equal(r.BackendConfig, o.BackendConfig)
	return r.Path == o.Path && r.Workspace == o.Workspace && sameFiles
}

// SameEntry reports whether two roots have the same settings.
func (r Root) SameEntry(o Root) bool { return reflect.DeepEqual(r.Root, o.Root) }

// Names lists the names of the roots.
func Names(roots []Root) []string {
	names := make([]string, len(roots))
	for i := range roots {
		names[i] = roots[i].Name
	}
	return names
}
