package scope

import (
	"path"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// withoutUntouched drops the roots whose state the change cannot have moved. That
// is most of them, and saves reading their files from the base.
func (s sides) withoutUntouched(tree *roots.Tree, changed change.Listing, vars []roots.Var) sides {
	byName := map[string]roots.Root{}
	for _, root := range s.before {
		byName[root.Name] = root
	}
	doubtful := sides{discoveredBefore: s.discoveredBefore, search: s.search}
	for _, root := range s.now {
		if old, ok := byName[root.Name]; ok && old.SameEnvironment(root) && !mayMove(tree, root, changed, vars) {
			delete(byName, root.Name)
		} else {
			doubtful.now = append(doubtful.now, root)
		}
	}
	doubtful.before = slices.DeleteFunc(slices.Clone(s.before), func(root roots.Root) bool {
		_, inDoubt := byName[root.Name]
		return !inDoubt
	})
	return doubtful
}

// mayMove reports whether any changed file can bear on the root's backend. A root
// has one backend block, so while its file is unchanged only an override can, or the twin that hid that file.
func mayMove(tree *roots.Tree, root roots.Root, changed change.Listing, vars []roots.Var) bool {
	touched := filesOf(tree, root, changed)
	if len(touched) == 0 {
		return false
	}
	module := tree.Module(root.Path)
	if module.Unit != nil { // any file that it reads can be a part of its key
		return true
	}
	bearsOnBackend := func(file string) bool {
		isOrdinaryCode := path.Dir(file) == root.Path && roots.IsConfig(path.Base(file)) && !roots.IsOverride(file)
		isBackendFile := file == module.BackendFile || file == roots.TofuTwin(module.BackendFile)
		return isBackendFile || !isOrdinaryCode && !isVarFile(root, file)
	}
	return module.Backend == "" || slices.ContainsFunc(touched, bearsOnBackend) || tree.Evaluator().Backend(root, vars).UsesVariables
}

func isVarFile(root roots.Root, file string) bool {
	root.BackendConfig = nil
	return roots.IsAutoVarFile(path.Base(file)) || slices.Contains(root.Files(), file)
}

// filesOf returns the changed files that a root's backend could be declared or filled in by.
func filesOf(tree *roots.Tree, root roots.Root, changed change.Listing) []string {
	named := slices.Concat(root.Files(), tree.Module(root.Path).Links, tree.Impact().UnitFiles(root.Path))
	dirs := []string{root.Path}
	if u := tree.Module(root.Path).Unit; u != nil {
		dirs = append(dirs, u.Source)
	}
	var files []string
	for file, status := range changed {
		name := path.Base(file)
		isOwn := slices.Contains(dirs, path.Dir(file)) && (roots.MayMakeRoot(name) || roots.IsAutoVarFile(name))
		if status != change.Untracked && (isOwn || slices.Contains(named, file)) {
			files = append(files, file)
		}
	}
	return files
}

// filesToRead returns the changed files that decide what became of these roots, sorted.
func (s sides) filesToRead(tree *roots.Tree, changed change.Listing) []string {
	var files []string
	var leaving []string
	for _, root := range s.before {
		files = append(files, filesOf(tree, root, changed)...)
		if tree.Module(root.Path).Files == 0 || slices.Contains(s.search.dropped, root.Path) {
			leaving = append(leaving, root.Path)
		}
	}
	if len(leaving) > 0 && s.discoveredBefore { // only its callers can tell that it was a module, or a test's set-up
		files = append(files, testsAbove(leaving, changed)...)
		for _, root := range rootsAt(configDirs(changed)) {
			files = append(files, filesOf(tree, root, changed)...)
		}
	}
	return union(files, nil)
}

// testsAbove returns the changed test files that may have set one of the directories aside.
func testsAbove(dirs []string, changed change.Listing) []string {
	var files []string
	for file, status := range changed {
		folder := path.Dir(file)
		if path.Base(folder) == "tests" {
			folder = path.Dir(folder)
		}
		isBelow := func(dir string) bool { return roots.Within(dir, folder) }
		if status != change.Untracked && roots.IsTest(path.Base(file)) && slices.ContainsFunc(dirs, isBelow) {
			files = append(files, file)
		}
	}
	return files
}
