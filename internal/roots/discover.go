package roots

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/unit"
)

// Foreign reports whether a directory of this name holds what tools have
// downloaded, and never the repository's own roots.
func Foreign(name string) bool {
	return name == ".git" || name == "node_modules" || strings.HasPrefix(name, ".terraform") || name == unit.CacheDir
}

// Discovery tells the roots among a tree's modules.
type Discovery struct{ tree *Tree }

// Discovery returns that of the tree.
func (t *Tree) Discovery() Discovery { return Discovery{tree: t} }

// DiscoverIn returns the directories below top that may be run as roots, those that
// Search sets aside included. top may be above the tree's own directory.
func (d Discovery) DiscoverIn(top string) ([]string, error) {
	found := map[string]bool{}
	err := fs.WalkDir(d.tree.fsys, top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && Foreign(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && d.tree.makesModule(entry.Name()):
			found[path.Dir(name)] = true
		}
		return nil
	})
	dirs := slices.Sorted(maps.Keys(found))
	eachAtOnce(len(dirs), func(i int) { d.tree.Module(dirs[i]) }) // parsed on every core, for the calls that follow
	return d.OnlyRoots(dirs, dirs), err
}

// OnlyRoots drops the directories without a backend that one of the callers
// uses as a module, or that lie in a folder named modules.
func (d Discovery) OnlyRoots(dirs, callers []string) []string {
	used := map[string]bool{}
	for _, dir := range callers {
		m := d.tree.Module(dir)
		for _, called := range m.Calls {
			used[called] = true
		}
		for _, link := range m.Links {
			if IsConfig(path.Base(link)) && path.Dir(link) != dir {
				used[path.Dir(link)] = true
			}
		}
	}
	return slices.DeleteFunc(d.withoutUnitCode(dirs, callers), func(dir string) bool {
		isModule := used[dir] || slices.Contains(strings.Split(dir, "/"), "modules")
		return isModule && d.tree.Module(dir).Backend == ""
	})
}
