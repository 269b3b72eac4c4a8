package scope

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// sides are the roots that a request covers, before and after the change.
type sides struct {
	before, now []roots.Root
	// discoveredBefore says that before holds mere directories, which may have been modules or empty.
	discoveredBefore bool
	search           baseSearch
	added            []string // the directories in now that had no configuration before
}

func findSides(ctx context.Context, repo Repository, request Request, selection Selection, difference change.Difference) (sides, error) {
	base, err := findBaseRoots(ctx, repo, request, difference)
	if err != nil {
		return sides{}, err
	}
	var found sides
	if len(request.Roots) == 0 {
		found, err = directorySides(ctx, repo, request, selection, base, difference)
	} else {
		found = knownSides(repo, request, selection, base, difference.Files)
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
	ignored := union(dirsOf(notCheckedOut(ctx, repo)), without(found.added, base.listing.Paths()))
	found.before = slices.DeleteFunc(found.before, func(root roots.Root) bool { return slices.Contains(ignored, root.Path) })
	return found, nil
}

func isChosen(selection Selection, root roots.Root) bool {
	return slices.Contains(pathsOf(selection.Chosen), root.Path) || slices.Contains(roots.Names(selection.Chosen), root.Name)
}

// knownSides is for the roots input.
func knownSides(repo Repository, request Request, selection Selection, base baseRoots, changed change.Listing) sides {
	found := sides{before: base.in(inside(configDirs(changed))), now: selection.Known, discoveredBefore: base.config.Discovers()}
	found.search = baseSearch{
		listed:   base.listing.Paths(),
		globs:    slices.Concat(base.listing.Globs(), request.namedDirs()),
		dropped:  base.dropped(repo, selection.Known),
		excludes: base.config.Discover != nil && len(base.config.Discover.Exclude) > 0,
	}
	if found.discoveredBefore && !repo.Config.Discovers() {
		warnOfRootsLeftOut(repo, without(base.found, found.search.dropped), selection.Known)
	}
	settings := request.Settings
	settings.Name = "" // it would give every root the same one
	found.before = withSettings(found.before, settings)
	found.now = withSettings(found.now, settings)
	return found
}

// inBoth returns the roots that were there before the change too.
func (s sides) inBoth() []roots.Root {
	before := byDirectory(s.before)
	isNew := func(root roots.Root) bool { return !slices.ContainsFunc(before[root.Path], root.SameEnvironment) }
	return slices.DeleteFunc(slices.Clone(s.now), isNew)
}

// wereGiven reports whether a root of the base has the file among its var files or
// backend files. If the base lacks that file, only the step's inputs can have named it.
func (s sides) wereGiven(file string) bool {
	return slices.ContainsFunc(s.before, func(root roots.Root) bool { return slices.Contains(root.Files(), file) })
}

func byDirectory(all []roots.Root) map[string][]roots.Root {
	grouped := map[string][]roots.Root{}
	for _, root := range all {
		grouped[root.Path] = append(grouped[root.Path], root)
	}
	return grouped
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
