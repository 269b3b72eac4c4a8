package roots

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/suggest"
)

// Root is one directory in one environment: what has one state. Its Path has
// slashes and is relative to the repository's top, and its Name is never empty.
type Root struct {
	config.Root

	Layer  int      // 0 without dependencies, else one more than the deepest of them
	Needs  []string // the names of all that it depends on, at any depth
	Shared bool     // another environment has the same directory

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
	add := func(list, more []string) []string {
		return slices.Concat(list, slices.DeleteFunc(slices.Clone(more), func(item string) bool { return slices.Contains(list, item) }))
	}
	r.Workspace = cmp.Or(r.Workspace, inputs.Workspace)
	r.VarFiles, r.BackendConfig = add(r.VarFiles, inputs.VarFiles), add(r.BackendConfig, inputs.BackendConfig)
	if len(inputs.ExpectIdentity) > 0 && len(r.ExpectIdentity) == 0 {
		r.ExpectIdentity = inputs.ExpectIdentity
	}
	if !r.named {
		r.Name = r.defaultName()
	}
	r.Name = cmp.Or(inputs.Name, r.Name)
	return r
}

// Files returns the root's var files and backend files, from the repository's top.
func (r *Root) Files() []string {
	var files []string
	for i, name := range slices.Concat(r.VarFiles, r.BackendConfig) {
		if i >= len(r.VarFiles) && strings.Contains(name, "=") {
			continue
		} else if !path.IsAbs(name) {
			name = path.Join(r.Path, name)
		}
		files = append(files, name)
	}
	return files
}

// SameAs reports whether two entries are one root, though it was renamed or moved.
func (r Root) SameAs(o Root) bool {
	return r.Name == o.Name || r.defaultName() == o.defaultName() && slices.Equal(r.BackendConfig, o.BackendConfig)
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

// Arrange makes Roots of the entries, each after those that it depends on.
func Arrange(entries []config.Root) ([]Root, error) {
	roots, index, onPath := make([]Root, len(entries)), map[string]int{}, map[string]int{}
	for i, entry := range entries {
		roots[i] = New(entry)
		if _, taken := index[roots[i].Name]; taken {
			return nil, fmt.Errorf("two roots are named %s. Give each its own `name`", prose.Code(roots[i].Name))
		}
		if at := slices.IndexFunc(entry.Watch, func(glob string) bool { return !doublestar.ValidatePattern(glob) }); at >= 0 {
			return nil, fmt.Errorf("%s in `watch` is not a valid glob", prose.Code(entry.Watch[at]))
		}
		index[roots[i].Name] = i
		onPath[roots[i].Path]++
	}
	done := make([]bool, len(roots))
	var visit func(i int, trail []string) error
	visit = func(i int, trail []string) error {
		r := &roots[i]
		if at := slices.Index(trail, r.Name); at >= 0 {
			return fmt.Errorf("the roots depend on each other in a circle: %s. Remove one `depends-on`",
				prose.Code(strings.Join(append(trail[at:], r.Name), " → ")))
		}
		for n := 0; n < len(r.DependsOn) && !done[i]; n++ {
			j, ok := index[r.DependsOn[n]]
			if !ok {
				return fmt.Errorf("%s depends on %s, which is not a root.%s", prose.Code(r.Name), prose.Code(r.DependsOn[n]),
					suggest.Sentence(r.DependsOn[n], Names(roots)))
			}
			if err := visit(j, append(trail, r.Name)); err != nil {
				return err
			}
			r.Layer, r.Needs = max(r.Layer, roots[j].Layer+1), slices.Concat(r.Needs, roots[j].Needs, []string{roots[j].Name})
			slices.Sort(r.Needs)
			r.Needs = slices.Compact(r.Needs)
		}
		done[i], r.Shared = true, onPath[r.Path] > 1
		return nil
	}
	for i := range roots {
		if err := visit(i, nil); err != nil {
			return nil, err
		}
	}
	Sort(roots)
	return roots, nil
}

// Sort puts each root after those that it depends on.
func Sort(roots []Root) {
	slices.SortStableFunc(roots, func(a, b Root) int { return a.Layer - b.Layer })
}
