package roots

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// VersionFiles pin the tool's version for the roots below them.
var VersionFiles = []string{".terraform-version", ".opentofu-version", ".tool-versions"}

// Change is the files that a change touches. A renamed file is there under both paths.
type Change struct {
	Paths      []string
	Incomplete bool     // any other file may have changed too
	Policies   []string // the files and folders that judge every root
}

// Affected returns the roots among wanted whose plan or verdict the change may
// alter. all is every root that is known. What cannot be ruled out is affected.
func (t *Tree) Affected(wanted, all []Root, change Change) []Root {
	if change.Incomplete || slices.ContainsFunc(change.Paths, func(file string) bool { return IsPolicy(file, change.Policies) }) {
		return wanted
	}
	// One environment's var file is not the own file of the others in its directory.
	claimed := map[string]bool{}
	for _, root := range all {
		for _, file := range root.Files() {
			if !IsAutoVarFile(path.Base(file)) {
				claimed[file] = true
			}
		}
	}
	changed, owners := map[string]bool{}, map[string]bool{}
	for _, file := range change.Paths {
		changed[file] = true
		if !claimed[file] && file != "README.md" && !strings.HasPrefix(file, ".github/") {
			owners[t.owner(file)] = true
		}
	}
	touched := func(link string) bool {
		return slices.ContainsFunc(change.Paths, func(file string) bool { return Within(file, link) })
	}
	// A submodule or a link changes as one path, with everything below it.
	inChanged := func(dir string) bool {
		for dir != path.Dir(dir) && !changed[dir] {
			dir = path.Dir(dir)
		}
		return changed[dir]
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(root Root) bool {
		return !slices.ContainsFunc(t.Closure(root.Path), func(dir string) bool {
			m := t.Module(dir)
			return owners[dir] || m.Broken || m.Files == 0 || slices.ContainsFunc(m.Links, touched) || inChanged(dir)
		}) && !root.usesAny(changed) && !root.watchesAny(change.Paths)
	})
}

// IsPolicy reports whether a file is Rego, or is among the given policies and their data.
func IsPolicy(file string, policies []string) bool {
	return strings.HasSuffix(file, ".rego") || slices.ContainsFunc(policies, func(p string) bool { return p != "." && Within(file, p) })
}

func (r *Root) usesAny(changed map[string]bool) bool {
	files := r.Files()
	for dir := r.Path; ; dir = path.Dir(dir) {
		for _, name := range VersionFiles {
			files = append(files, path.Join(dir, name))
		}
		if dir == path.Dir(dir) {
			return slices.ContainsFunc(files, func(file string) bool { return changed[file] })
		}
	}
}

func (r *Root) watchesAny(files []string) bool {
	for _, glob := range r.Watch {
		glob = path.Clean(glob)
		if slices.ContainsFunc(files, func(file string) bool { return doublestar.MatchUnvalidated(glob, file) || Within(file, glob) }) {
			return true
		}
	}
	return false
}
