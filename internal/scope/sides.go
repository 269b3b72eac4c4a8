package scope

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// sides are the roots that a request covers, before and after the change.
type sides struct {
	before, now []roots.Root
	// discoveredBefore says that before holds mere directories, which may have been modules or empty.
	discoveredBefore bool
}

func findSides(ctx context.Context, repo Repository, request Request, selection Selection, difference change.Difference) (sides, error) {
	listed, err := listedBefore(ctx, repo, difference)
	if err != nil {
		return sides{}, err
	}
	var found sides
	if len(request.Roots) == 0 {
		found = directorySides(repo, request, selection, listed, difference.Files)
	} else {
		found = knownSides(repo, request, selection, listed, difference.Files)
	}
	// What a sparse checkout leaves out is not deleted.
	absent := dirsOf(notCheckedOut(ctx, repo))
	found.before = slices.DeleteFunc(found.before, func(root roots.Root) bool { return slices.Contains(absent, root.Path) })
	return found, nil
}

// listedBefore returns the roots in a base's config.
func listedBefore(ctx context.Context, repo Repository, difference change.Difference) ([]roots.Root, error) {
	entries := repo.Config.Roots
	if editsConfig(repo, difference.Files) {
		fork, err := repo.Change.Bases.ForkPoint(ctx, difference.Base)
		if err != nil {
			return nil, err
		}
		before, err := repo.Change.Contents.Config(ctx, fork, repo.Config)
		if err != nil {
			return nil, err
		}
		if before.Config != nil { // nothing ran under one that does not parse
			entries = before.Config.Roots
		}
	}
	var listed []roots.Root
	for _, entry := range entries {
		listed = append(listed, roots.New(entry))
	}
	return listed, nil
}

// knownSides is for the roots input.
func knownSides(repo Repository, request Request, selection Selection, listed []roots.Root, changed change.Listing) sides {
	found := sides{before: listed, now: selection.Known, discoveredBefore: len(listed) == 0}
	if found.discoveredBefore {
		discovered := pathsOf(selection.Known)
		if len(repo.Config.Roots) > 0 {
			discovered, _ = repo.Tree.Discover() // what cannot be read was no root before either
			warnOfRootsLeftOut(repo, discovered, selection.Known)
		}
		found.before = rootsAt(union(discovered, inside(configDirs(changed))))
	}
	if !request.IsWholeRepository() {
		chosen := selection.Chosen
		found.before = slices.DeleteFunc(found.before, func(root roots.Root) bool {
			return !slices.Contains(pathsOf(chosen), root.Path) && !slices.Contains(roots.Names(chosen), root.Name)
		})
	}
	settings := request.Settings
	settings.Name = "" // it would give every root the same one
	found.before = withSettings(found.before, settings)
	found.now = withSettings(found.now, settings)
	return found
}

// directorySides is for working-directory.
func directorySides(repo Repository, request Request, selection Selection, listed []roots.Root, changed change.Listing) sides {
	globs := repo.Dir.Clean(request.Directories...)
	matching := slices.DeleteFunc(union(configDirs(changed), pathsOf(listed)), func(dir string) bool {
		return !slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, dir) })
	})
	found := sides{now: selection.Chosen, discoveredBefore: true}
	for _, dir := range union(pathsOf(selection.Chosen), matching) {
		found.before = append(found.before, roots.In(listed, dir, request.Settings)...)
	}
	return found
}

// inBoth returns the roots that had a file before the change too.
func (s sides) inBoth(tree *roots.Tree, changed change.Listing) []roots.Root {
	isOlder := func(file string) bool { return changed[file] != change.Added && changed[file] != change.Untracked }
	return slices.DeleteFunc(slices.Clone(s.now), func(root roots.Root) bool {
		return !slices.ContainsFunc(s.before, root.SameEnvironment) || !slices.ContainsFunc(tree.Module(root.Path).Paths, isOlder)
	})
}

// wereGiven reports whether a root of the base has the file among its var files or
// backend files. If the base lacks that file, only the step's inputs can have named it.
func (s sides) wereGiven(file string) bool {
	return slices.ContainsFunc(s.before, func(root roots.Root) bool { return slices.Contains(root.Files(), file) })
}

// withoutUntouched drops the roots whose state the change cannot have moved. That
// is most of them, and saves reading their files from the base.
func (s sides) withoutUntouched(tree *roots.Tree, changed change.Listing, vars []roots.Var) sides {
	byName := map[string]roots.Root{}
	for _, root := range s.before {
		byName[root.Name] = root
	}
	doubtful := sides{discoveredBefore: s.discoveredBefore}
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
// has one backend block, so while its file is unchanged only an override can.
func mayMove(tree *roots.Tree, root roots.Root, changed change.Listing, vars []roots.Var) bool {
	touched := filesOf(tree, root, changed)
	if len(touched) == 0 {
		return false
	}
	module := tree.Module(root.Path)
	bearsOnBackend := func(file string) bool {
		isOrdinaryCode := path.Dir(file) == root.Path && roots.IsConfig(path.Base(file)) && !roots.IsOverride(file)
		return file == module.BackendFile || !isOrdinaryCode && !isVarFile(root, file)
	}
	return module.Backend == "" || slices.ContainsFunc(touched, bearsOnBackend) || tree.Backend(root, vars).UsesVariables
}

func isVarFile(root roots.Root, file string) bool {
	root.BackendConfig = nil
	return roots.IsAutoVarFile(path.Base(file)) || slices.Contains(root.Files(), file)
}

// filesOf returns the changed files that a root's backend could be declared or filled in by.
func filesOf(tree *roots.Tree, root roots.Root, changed change.Listing) []string {
	named := slices.Concat(root.Files(), tree.Module(root.Path).Links)
	var files []string
	for file, status := range changed {
		name := path.Base(file)
		isOwn := path.Dir(file) == root.Path && (roots.IsConfig(name) || roots.IsAutoVarFile(name))
		if status != change.Untracked && (isOwn || slices.Contains(named, file)) {
			files = append(files, file)
		}
	}
	return files
}

// filesToRead returns the changed files that decide what became of these roots, sorted.
func (s sides) filesToRead(tree *roots.Tree, changed change.Listing) []string {
	var files []string
	emptied := false
	for _, root := range s.before {
		files = append(files, filesOf(tree, root, changed)...)
		emptied = emptied || tree.Module(root.Path).Files == 0
	}
	if emptied && s.discoveredBefore { // only its callers can tell that it was a module
		for _, root := range rootsAt(configDirs(changed)) {
			files = append(files, filesOf(tree, root, changed)...)
		}
	}
	return union(files, nil)
}

func pathsOf(all []roots.Root) []string {
	paths := make([]string, len(all))
	for i := range all {
		paths[i] = all[i].Path
	}
	return paths
}

func dirsOf(files []string) []string {
	dirs := make([]string, len(files))
	for i, file := range files {
		dirs[i] = path.Dir(file)
	}
	return union(dirs, nil)
}

// inside drops the paths above the run's directory, where no root is looked for.
func inside(paths []string) []string {
	return slices.DeleteFunc(paths, func(name string) bool { return name == ".." || strings.HasPrefix(name, "../") })
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func isForeign(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), roots.Foreign)
}
