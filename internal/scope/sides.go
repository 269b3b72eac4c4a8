package scope

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// sides are the roots that a request covers, before and after the change.
type sides struct {
	before, now []roots.Root
	// discoveredBefore says that before holds mere directories, which may have been modules or empty.
	discoveredBefore bool
	added            []string // the directories in now that had no configuration before
}

func findSides(ctx context.Context, repo Repository, request Request, selection Selection, difference change.Difference) (sides, error) {
	listed, err := listedBefore(ctx, repo, difference)
	if err != nil {
		return sides{}, err
	}
	var found sides
	if len(request.Roots) == 0 {
		found, err = directorySides(ctx, repo, request, selection, listed, difference)
	} else {
		found = knownSides(repo, request, selection, listed, difference.Files)
	}
	if err != nil {
		return sides{}, err
	}
	found.added, err = newDirectories(ctx, repo, pathsOf(found.now), difference.Files)
	if err != nil {
		return sides{}, err
	}
	// A job that names its roots looks at no others, unless one of its own is new and so may be any of them, renamed.
	if !request.answersForRemovals() && len(among(found.added, pathsOf(selection.Chosen))) == 0 {
		found.before = slices.DeleteFunc(found.before, func(root roots.Root) bool { return !isChosen(selection, root) })
	}
	// What a sparse checkout leaves out is not deleted. A directory that the base listed may have been all generated.
	ignored := union(dirsOf(notCheckedOut(ctx, repo)), without(found.added, pathsOf(listed)))
	found.before = slices.DeleteFunc(found.before, func(root roots.Root) bool { return slices.Contains(ignored, root.Path) })
	return found, nil
}

func isChosen(selection Selection, root roots.Root) bool {
	return slices.Contains(pathsOf(selection.Chosen), root.Path) || slices.Contains(roots.Names(selection.Chosen), root.Name)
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
	settings := request.Settings
	settings.Name = "" // it would give every root the same one
	found.before = withSettings(found.before, settings)
	found.now = withSettings(found.now, settings)
	return found
}

func (r Repository) listed() []roots.Root { return rootsOfEntries(r.Config.Roots) }

func rootsOfEntries(entries []config.Root) []roots.Root {
	var listed []roots.Root
	for _, entry := range entries {
		listed = append(listed, roots.New(entry))
	}
	return listed
}

// inBoth returns the roots that were there before the change too.
func (s sides) inBoth() []roots.Root {
	return slices.DeleteFunc(slices.Clone(s.now), func(root roots.Root) bool { return !slices.ContainsFunc(s.before, root.SameEnvironment) })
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

func among(dirs, others []string) []string {
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return !slices.Contains(others, dir) })
}

func without(dirs, others []string) []string {
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return slices.Contains(others, dir) })
}

func isForeign(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), roots.Foreign)
}
