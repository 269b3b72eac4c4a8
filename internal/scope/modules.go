package scope

import (
	"path"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// usedBy returns the directories, those that they call at any depth, and those whose configuration they link to.
func usedBy(tree *roots.Tree, dirs []string) []string {
	var used []string
	for _, dir := range dirs {
		used = append(used, tree.Closure(dir)...)
		for _, link := range tree.Module(dir).Links {
			if roots.IsConfig(path.Base(link)) {
				used = append(used, path.Dir(link))
			}
		}
	}
	return union(used, nil)
}

// withoutChanges hides the changed configuration outside some directories. What is left was there before the change too.
func withoutChanges(tree *roots.Tree, changed change.Listing, except []string) *roots.Tree {
	hidden := map[string]roots.Version{}
	for file := range filesWhere(changed, func(file string) bool { return !slices.Contains(except, path.Dir(file)) }) {
		hidden[file] = roots.Version{}
	}
	return tree.With(hidden)
}

// dirsThatLostFiles returns those from which the change deletes a configuration file.
func dirsThatLostFiles(tree *roots.Tree, changed change.Listing) []string {
	isDeleted := func(file string) bool { return !slices.Contains(tree.Module(path.Dir(file)).Paths, file) }
	return configDirs(filesWhere(changed, isDeleted))
}

// deletedDirs returns those from which the change deletes all configuration.
func deletedDirs(tree *roots.Tree, changed change.Listing) []string {
	return slices.DeleteFunc(inside(configDirs(changed)), func(dir string) bool { return tree.Module(dir).Files > 0 })
}

// callersOfAddedFiles returns the directories that may call a module at its new place.
func callersOfAddedFiles(tree *roots.Tree, dirs []string, changed change.Listing) []string {
	grown := configDirs(filesWhere(changed, func(file string) bool { return changed[file] == change.Added }))
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return len(among(tree.Module(dir).Calls, grown)) == 0 })
}
