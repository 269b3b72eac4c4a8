package scope

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// directorySides is for working-directory. The change may have renamed the directory and the
// request with it, so the old root can be a stray: one that the request does not name.
func directorySides(
	ctx context.Context, repo Repository, request Request, selection Selection, base baseRoots, difference change.Difference,
) (sides, error) {
	globs := repo.Dir.Clean(request.Directories...)
	chosen := pathsOf(selection.Chosen)
	listed := base.in(without(inside(configDirs(difference.Files)), chosen))
	matching := slices.DeleteFunc(union(configDirs(difference.Files), pathsOf(listed)), func(dir string) bool {
		return !roots.MatchesAny(globs, dir)
	})
	others := without(inside(configDirs(difference.Files)), union(chosen, matching))
	strays, err := findStrays(ctx, repo, chosen, withoutBackend(repo.Tree, others), difference)
	if err != nil {
		return sides{}, err
	}
	unnamed := request.Settings
	unnamed.Name = "" // it is the chosen root's alone
	found := sides{now: selection.Chosen, discoveredBefore: true}
	found.search = baseSearch{
		globs:   slices.Concat(globs, base.listing.Paths(), base.listing.Globs()),
		dropped: among(base.dropped(repo, selection.Known), chosen),
	}
	found.before = slices.Concat(
		rootsIn(listed, union(chosen, nil), request.Settings),
		rootsIn(listed, union(without(matching, chosen), strays), unnamed),
	)
	if len(strays) == 0 {
		return found, nil
	}
	// Other jobs may have the other new roots.
	withBackend := without(others, withoutBackend(repo.Tree, others))
	arrived, err := arrivals(ctx, repo, union(chosen, withBackend), difference)
	if err != nil {
		return sides{}, err
	}
	siblings := slices.DeleteFunc(rootsIn(selection.Known, arrived, unnamed), func(root roots.Root) bool {
		return slices.ContainsFunc(selection.Chosen, root.SameEnvironment)
	})
	found.now = slices.Concat(found.now, siblings)
	return found, nil
}

// findStrays returns the candidates that have lost a backend, and whose place a chosen directory may have taken.
// Each of a matrix's jobs does this, so it reads no more of the base than it must.
func findStrays(ctx context.Context, repo Repository, chosen, candidates []string, difference change.Difference) ([]string, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	suspects, err := absorbed(ctx, repo, chosen, candidates, difference)
	if err != nil {
		return nil, err
	}
	arrived, err := arrivals(ctx, repo, chosen, difference)
	if err != nil {
		return nil, err
	}
	shrunk := among(candidates, dirsThatLostFiles(repo.Tree, difference.Files))
	if len(arrived) > 0 {
		suspects = slices.Concat(suspects, shrunk, repo.Tree.Discovery().OnlyRoots(candidates, nil))
	}
	merged, err := mergedInto(ctx, repo, chosen, without(shrunk, suspects), difference)
	if err != nil {
		return nil, err
	}
	return hadBackend(ctx, repo, union(suspects, merged), difference)
}

// mergedInto returns the candidates that have lost a resource or a module call which the chosen directories have gained.
func mergedInto(ctx context.Context, repo Repository, chosen, candidates []string, difference change.Difference) ([]string, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	chosenBefore, err := treeBefore(ctx, repo, chosen, difference)
	if err != nil {
		return nil, err
	}
	var gained []string
	for _, dir := range chosen {
		gained = append(gained, declaredOnlyIn(repo.Tree, chosenBefore, dir)...)
	}
	if len(gained) == 0 {
		return nil, nil
	}
	before, err := treeBefore(ctx, repo, candidates, difference)
	if err != nil {
		return nil, err
	}
	isUnrelated := func(dir string) bool { return len(among(declaredOnlyIn(before, repo.Tree, dir), gained)) == 0 }
	return slices.DeleteFunc(slices.Clone(candidates), isUnrelated), nil
}

func declaredOnlyIn(tree, other *roots.Tree, dir string) []string {
	return without(tree.Module(dir).Declared(), other.Module(dir).Declared())
}

// absorbed returns the candidates that the chosen directories may only now have made their modules.
func absorbed(ctx context.Context, repo Repository, chosen, candidates []string, difference change.Difference) ([]string, error) {
	used := among(candidates, usedBy(repo.Tree, chosen))
	if len(used) == 0 {
		return nil, nil
	}
	before, err := treeBefore(ctx, repo, chosen, difference)
	if err != nil {
		return nil, err
	}
	usedBefore := usedBy(withoutChanges(before, difference.Files, chosen), chosen)
	return without(used, without(usedBefore, dirsThatLostFiles(repo.Tree, difference.Files))), nil
}

func rootsIn(listed []roots.Root, dirs []string, settings config.Root) []roots.Root {
	var all []roots.Root
	for _, dir := range dirs {
		all = append(all, roots.In(listed, dir, settings)...)
	}
	return all
}
