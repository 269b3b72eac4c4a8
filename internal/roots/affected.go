package roots

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/prose"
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

// Impact tells which roots a change to some files bears on.
type Impact struct{ tree *Tree }

// Impact returns that of the tree.
func (t *Tree) Impact() Impact { return Impact{tree: t} }

// Affected returns the roots among wanted whose plan or verdict the change may
// alter. all is every root that is known. What cannot be ruled out is affected.
func (im Impact) Affected(wanted, all []Root, change Change) []Root {
	why := im.WhyAffected(wanted, all, change)
	return slices.DeleteFunc(slices.Clone(wanted), func(root Root) bool { return why[root.Name] == "" })
}

// WhyAffected gives, by its name, the nearest cause for each root that Affected returns.
func (im Impact) WhyAffected(wanted, all []Root, change Change) map[string]string {
	why := map[string]string{}
	if change.Incomplete {
		for _, root := range wanted {
			why[root.Name] = "what changed is not known"
		}
		return why
	}
	files := &touched{tree: im.tree, files: change.Paths, changed: map[string]bool{}, owners: im.owners(change.Paths, all)}
	for _, file := range change.Paths {
		files.changed[file] = true
	}
	forAll := change.whyAll()
	own := make([]string, len(wanted))
	eachAtOnce(len(wanted), func(i int) { own[i] = files.why(wanted[i]) })
	for i, root := range wanted {
		if reason := cmp.Or(own[i], forAll); reason != "" {
			why[root.Name] = reason
		}
	}
	return why
}

// whyAll is "" unless the change affects every root.
func (c Change) whyAll() string {
	return cmp.Or(
		cause(matching(c.Paths, func(file string) bool { return IsPolicy(file, c.Policies) }), "policy"),
		cause(matching(c.Paths, isVersionFileAbove), "the tool's version"),
	)
}

// touched is the files of a change, laid out to be asked about many roots.
type touched struct {
	tree    *Tree
	files   []string
	changed map[string]bool
	owners  map[string][]string          // the files, by the directory of their module
	read    memo.Map[readPath, []string] // the files, by each path that was asked about
}

// why is "" if none of the files bears on the root.
func (c *touched) why(root Root) string {
	if reason := cause(c.inModule(root.Path), ""); reason != "" {
		return reason
	}
	if reason := cause(root.usedAmong(c.changed), "its settings"); reason != "" {
		return reason
	}
	closure := c.tree.Closure(root.Path)
	for _, dir := range closure[1:] {
		if reason := cause(c.inModule(dir), "in a module that it calls"); reason != "" {
			return reason
		}
	}
	return cmp.Or(
		cause(c.readBy(root), "read by it"),
		cause(c.tree.Impact().unitReadsAmong(root.Path, c.files), "read by Terragrunt"),
		cause(matching(c.files, root.watches), "watched"),
		c.tree.Impact().unresolved(root.Path),
		c.tree.Impact().whyUnreadable(closure),
	)
}

// inModule returns the changed files that are a module's own, that its links lead to, or that hold it.
func (c *touched) inModule(dir string) []string {
	if own := c.owners[dir]; len(own) > 0 {
		return own
	}
	if holder := changedAbove(dir, c.changed); holder != "" {
		return []string{holder}
	}
	return c.tree.Module(dir).linkedAmong(c.files)
}

// readBy matches each path once, since many roots read the same ones through their modules.
func (c *touched) readBy(root Root) []string {
	var files []string
	for _, read := range c.tree.Impact().FilesRead(root) {
		matched, _ := c.read.Get(read, func() ([]string, error) { return matching(c.files, read.includes), nil }) // it returns none
		files = append(files, matched...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (im Impact) whyUnreadable(dirs []string) string {
	for _, dir := range dirs {
		switch m := im.tree.Module(dir); {
		case m.Files == 0:
			return prose.Code(dir) + " has no configuration"
		case m.Broken:
			return prose.Code(dir) + " does not parse, or computes a module's source"
		}
	}
	return ""
}

// cause names the first of the files, and what they are to the root. It is "" without any.
func cause(files []string, role string) string {
	if len(files) == 0 || role == "" {
		return prose.Codes(files, 1)
	}
	return prose.Codes(files, 1) + " (" + role + ")"
}

func matching(files []string, condition func(file string) bool) []string {
	var found []string
	for _, file := range files {
		if condition(file) {
			found = append(found, file)
		}
	}
	return found
}

// owners returns the files by the directory of the module that they belong to.
func (im Impact) owners(files []string, all []Root) map[string][]string {
	// One environment's var file is not the own file of the others in its directory.
	claimed := map[string]bool{}
	for _, root := range all {
		for _, file := range root.Files() {
			if !IsAutoVarFile(path.Base(file)) {
				claimed[file] = true
			}
		}
	}
	owners := map[string][]string{}
	for _, file := range files {
		if !claimed[file] && file != "README.md" && !strings.HasPrefix(file, ".github/") {
			owner := im.owner(file)
			owners[owner] = append(owners[owner], file)
		}
	}
	return owners
}

// linkedAmong returns the files that a link of the module leads to, or to a folder with them.
func (m *Module) linkedAmong(files []string) []string {
	var linked []string
	for _, link := range m.Links {
		linked = append(linked, matching(files, func(file string) bool { return Within(file, link) })...)
	}
	return linked
}

// changedAbove returns dir or the folder above it that is among the changed paths, or "".
// A submodule or a link changes as one path, with everything below it.
func changedAbove(dir string, changed map[string]bool) string {
	for !changed[dir] {
		parent := path.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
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

// usedAmong returns the changed ones of the root's var files, backend files and version files.
func (r *Root) usedAmong(changed map[string]bool) []string {
	files := r.Files()
	for dir := r.Path; ; dir = path.Dir(dir) {
		for _, name := range VersionFiles {
			files = append(files, path.Join(dir, name))
		}
		if dir == path.Dir(dir) {
			return matching(files, func(file string) bool { return changed[file] })
		}
	}
}

func (r *Root) watches(file string) bool {
	return slices.ContainsFunc(r.Watch, func(glob string) bool {
		glob = path.Clean(glob)
		return doublestar.MatchUnvalidated(glob, file) || Within(file, glob)
	})
}

// owner returns the module that a file belongs to: the nearest one above it.
// A configuration file makes its own directory one, even if it is not here yet.
func (im Impact) owner(file string) string {
	dir := path.Dir(file)
	if im.tree.makesModule(path.Base(file)) {
		return dir
	}
	for !isTop(dir) && im.tree.Module(dir).Files == 0 {
		dir = path.Dir(dir)
	}
	return dir
}
