package roots

import (
	"maps"
	"path"
	"slices"
	"testing/fstest"
)

// Emptied returns the directories that a change leaves without any
// configuration, sorted.
func (t *Tree) Emptied(changed []string) []string {
	dirs := map[string]bool{}
	for _, file := range changed {
		if dir := path.Dir(file); IsConfig(path.Base(file)) && t.Module(dir).Files == 0 {
			dirs[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}

// WereRoots returns those of the emptied directories that were roots, judging
// by the base's version of the changed files. Whatever called one of them as a
// module is among those files, or else is broken now.
func WereRoots(emptied []string, before map[string][]byte) []string {
	files := fstest.MapFS{}
	var callers []string
	for name, data := range before {
		files[name] = &fstest.MapFile{Data: data}
		callers = append(callers, path.Dir(name))
	}
	old := NewTree(files)
	return slices.DeleteFunc(old.OnlyRoots(emptied, callers), func(dir string) bool { return old.Module(dir).Files == 0 })
}
