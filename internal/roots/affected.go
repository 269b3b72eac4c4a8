package roots

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// VersionFiles pin the tool's version for the roots below them.
var VersionFiles = []string{".terraform-version", ".opentofu-version", ".tool-versions"}

// Change is the files that a change touches. A renamed file is there under both
// paths, and one outside the tree starts with "../".
type Change struct {
	Paths      []string
	Incomplete bool     // any other file may have changed too
	Policies   []string // the files and folders that judge every root
}

// Affected returns the roots among wanted whose plan or verdict the change may
// alter. all is every root that is known. What cannot be ruled out is affected.
func (t *Tree) Affected(wanted, all []Root, change Change) []Root {
	affectsAll := func(file string) bool { return IsPolicy(file, change.Policies) || isVersionFileAbove(file) }
	if change.Incomplete || slices.ContainsFunc(change.Paths, affectsAll) {
		return wanted
	}
	changed := map[string]bool{}
	for _, file := range change.Paths {
		changed[file] = true
	}
	owners := t.owners(change.Paths, all)
	moduleAffected := func(dir string) bool {
		m := t.Module(dir)
		unreadable := m.Broken || m.Files == 0
		return owners[dir] || unreadable || m.linksToAny(change.Paths) || liesInAny(dir, changed)
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(root Root) bool {
		affected := slices.ContainsFunc(t.Closure(root.Path), moduleAffected) || root.usesAny(changed) || root.watchesAny(change.Paths)
		return !affected
	})
}

// owners returns the directories of the modules that the files belong to.
func (t *Tree) owners(files []string, all []Root) map[string]bool {
	// One environment's var file is not the own file of the others in its directory.
	claimed := map[string]bool{}
	for _, root := range all {
		for _, file := range root.Files() {
			if !IsAutoVarFile(path.Base(file)) {
				claimed[file] = true
			}
		}
	}
	owners := map[string]bool{}
	for _, file := range files {
		if !claimed[file] && file != "README.md" && !strings.HasPrefix(file, ".github/") {
			owners[t.owner(file)] = true
		}
	}
	return owners
}

// linksToAny reports whether a link of the module leads to one of the files, or to a folder with one.
func (m *Module) linksToAny(files []string) bool {
	return slices.ContainsFunc(m.Links, func(link string) bool {
		return slices.ContainsFunc(files, func(file string) bool { return Within(file, link) })
	})
}

// liesInAny reports whether dir or a folder above it is among the changed paths.
// A submodule or a link changes as one path, with everything below it.
func liesInAny(dir string, changed map[string]bool) bool {
	for !changed[dir] {
		parent := path.Dir(dir)
		if parent == dir {
			return false
		}
		dir = parent
	}
	return true
}

// isVersionFileAbove reports whether a file pins the tool from a folder that holds the whole tree.
func isVersionFileAbove(file string) bool {
	return path.Base(path.Dir(file)) == ".." && slices.Contains(VersionFiles, path.Base(file))
}

// IsPolicy reports whether a file is Rego, or is among the given policies and their data.
func IsPolicy(file string, policies []string) bool {
	if strings.HasSuffix(file, ".rego") {
		return true
	}
	return slices.ContainsFunc(policies, func(policy string) bool { return policy != "." && Within(file, policy) })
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
		for _, file := range files {
			if doublestar.MatchUnvalidated(glob, file) || Within(file, glob) {
				return true
			}
		}
	}
	return false
}
