package scope

import (
	"maps"
	"path"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// warnOfRootsSetAside names the folders that a new test turns from roots into set-ups, with no change to their own files.
// Only a root whose job generates its backend can be taken for one.
func warnOfRootsSetAside(repo Repository, selection Selection, changed change.Listing) {
	withoutTests := map[string]roots.Version{}
	var folders []string
	for _, file := range inside(slices.Sorted(maps.Keys(changed))) {
		if changed[file] == change.Added && roots.IsTest(path.Base(file)) {
			withoutTests[file] = roots.Version{}
			folders = append(folders, path.Dir(file))
		}
	}
	before := repo.Tree.With(withoutTests)
	var setAside []string
	for _, folder := range union(folders, nil) {
		dirs, _ := before.Discovery().DiscoverIn(folder) // what cannot be read was no root
		staysAsItWas := func(dir string) bool {
			return before.Discovery().IsAside(dir, nil) || !repo.Tree.Discovery().IsAside(dir, nil)
		}
		setAside = append(setAside, slices.DeleteFunc(dirs, staysAsItWas)...)
	}
	setAside = without(union(setAside, nil), union(pathsOf(selection.Known), configDirs(changed)))
	if len(setAside) > 0 {
		repo.Notices.Warnf("with this change's tests, %s counts as a test's set-up, and is no longer planned. "+
			"If it is a root, give it a backend block, or list it under `roots`", prose.Codes(setAside, 10))
	}
}
