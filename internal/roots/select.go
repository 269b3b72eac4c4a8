package roots

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/suggest"
)

// Named returns the known roots with these names, with the step's inputs added.
func Named(known []Root, names []string, inputs config.Root) ([]Root, error) {
	var chosen []Root
	for _, name := range names {
		i := slices.IndexFunc(known, func(r Root) bool {
			return config.RootName(r.Name) == config.RootName(name) || r.With(inputs).Name == name
		})
		if i < 0 {
			hint := hintFor(name, Names(known))
			if hint == "" {
				hint = " `command: roots` lists them."
			}
			return nil, fmt.Errorf("there is no root named %s.%s", prose.Code(name), hint)
		}
		if root := known[i].With(inputs); !slices.Contains(Names(chosen), root.Name) {
			chosen = append(chosen, root)
		}
	}
	Sort(chosen)
	return chosen, nil
}

// hintFor is a sentence with the names that may be meant by one that no root has, or "".
func hintFor(name string, names []string) string {
	environments := matching(names, func(other string) bool { return strings.HasPrefix(other, config.RootName(name)+":") })
	if len(environments) > 1 {
		return " Each environment is a root: " + prose.Codes(environments, 5) + "."
	}
	return suggest.Sentence(name, names)
}

// In returns the roots in a directory: the configured environments that agree
// with the step's inputs, or else one made of those inputs alone.
func In(configured []Root, dir string, inputs config.Root) []Root {
	fitting := slices.DeleteFunc(slices.Clone(configured), func(r Root) bool { return r.Path != dir || r.contradicts(inputs) })
	named := slices.IndexFunc(fitting, func(r Root) bool { return r.Name == inputs.Name })
	ambiguous := len(fitting) > 1 && inputs.Name != ""
	switch {
	case named >= 0:
		fitting = fitting[named : named+1]
	case len(fitting) == 0 || ambiguous:
		fitting = []Root{New(config.Root{Path: dir})}
	}
	for i := range fitting {
		fitting[i] = fitting[i].With(inputs)
	}
	return fitting
}

// contradicts reports whether the inputs choose another environment than the root's.
func (r *Root) contradicts(inputs config.Root) bool {
	otherWorkspace := inputs.Workspace != "" && inputs.Workspace != r.Workspace
	otherVarFiles := len(inputs.VarFiles) > 0 && !slices.Equal(inputs.VarFiles, r.VarFiles)
	return otherWorkspace || otherVarFiles
}

// Glob returns the roots that a pattern matches. None of the known directories is set aside.
func (d Discovery) Glob(pattern string, known []string) ([]string, error) {
	var dirs []string
	err := doublestar.GlobWalk(d.tree.fsys, pattern, func(dir string, entry fs.DirEntry) error {
		if entry.IsDir() && !slices.ContainsFunc(strings.Split(dir, "/"), Foreign) && d.tree.Module(dir).Files > 0 {
			dirs = append(dirs, dir)
		}
		return nil
	}, doublestar.WithNoFollow())
	if err != nil {
		return nil, fmt.Errorf("%s in `working-directory` is not a valid glob", prose.Code(pattern))
	}
	slices.Sort(dirs)
	isAside := func(dir string) bool { return d.IsAside(dir, []string{pattern}) && !slices.Contains(known, dir) }
	dirs = slices.DeleteFunc(d.OnlyRoots(dirs, dirs), isAside)
	if len(dirs) == 0 {
		return nil, fmt.Errorf("%s matches no root. Check `working-directory`, and that the repository is checked out first",
			prose.Code(pattern))
	}
	return dirs, nil
}
