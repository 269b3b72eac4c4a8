package scope

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// sides are the roots that a request covers, before and after the change.
type sides struct {
	before, now []roots.Root
	// discoveredBefore says that before holds mere directories, which may have been modules or empty.
	discoveredBefore bool
	// strays are directories in before that the request does not name. They count only if they had a backend.
	strays []string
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
	return rootsOfEntries(entries), nil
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
	isNew := func(root roots.Root) bool { return isNewDirectory(repo.Tree, root.Path, changed) }
	// A new directory may be any of the old roots, renamed.
	if !request.IsWholeRepository() && !slices.ContainsFunc(selection.Chosen, isNew) {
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
	isNew := func(dir string) bool { return isNewDirectory(repo.Tree, dir, changed) }
	if !slices.ContainsFunc(pathsOf(selection.Chosen), isNew) {
		return found
	}
	// The change may have renamed the directory, and the request with it. Other jobs may have the other new ones.
	for _, dir := range inside(configDirs(changed)) {
		switch {
		case slices.Contains(matching, dir) || slices.Contains(pathsOf(selection.Chosen), dir):
		case repo.Tree.Module(dir).Backend == "": // it is gone, or has become a module
			found.before = append(found.before, roots.In(listed, dir, request.Settings)...)
			found.strays = append(found.strays, dir)
		case isNew(dir):
			found.now = slices.Concat(found.now, roots.In(repo.listed(), dir, request.Settings))
		}
	}
	return found
}

func isNewDirectory(tree *roots.Tree, dir string, changed change.Listing) bool {
	return !slices.ContainsFunc(tree.Module(dir).Paths, func(file string) bool { return isOlder(changed, file) })
}

func isOlder(changed change.Listing, file string) bool {
	return changed[file] != change.Added && changed[file] != change.Untracked
}

func (r Repository) listed() []roots.Root { return rootsOfEntries(r.Config.Roots) }

func rootsOfEntries(entries []config.Root) []roots.Root {
	var listed []roots.Root
	for _, entry := range entries {
		listed = append(listed, roots.New(entry))
	}
	return listed
}

// inBoth returns the roots that had a file before the change too.
func (s sides) inBoth(tree *roots.Tree, changed change.Listing) []roots.Root {
	return slices.DeleteFunc(slices.Clone(s.now), func(root roots.Root) bool {
		return !slices.ContainsFunc(s.before, root.SameEnvironment) || isNewDirectory(tree, root.Path, changed)
	})
}

// wereGiven reports whether a root of the base has the file among its var files or
// backend files. If the base lacks that file, only the step's inputs can have named it.
func (s sides) wereGiven(file string) bool {
	return slices.ContainsFunc(s.before, func(root roots.Root) bool { return slices.Contains(root.Files(), file) })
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
