package scope

import (
	"context"
	"path"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// newDirectories returns the directories whose configuration is all added by the change. What a job has generated there does not count.
func newDirectories(ctx context.Context, repo Repository, dirs []string, changed change.Listing) ([]string, error) {
	edited := configDirs(filesWhere(changed, func(file string) bool { return changed[file] == change.Edited }))
	var found []string
	for _, dir := range without(among(configDirs(changed), dirs), edited) {
		isOlder, err := hasUnchangedFile(ctx, repo, dir, changed)
		if err != nil {
			return nil, err
		}
		if !isOlder {
			found = append(found, dir)
		}
	}
	return found, nil
}

func hasUnchangedFile(ctx context.Context, repo Repository, dir string, changed change.Listing) (bool, error) {
	for _, file := range repo.Tree.Module(dir).Paths {
		if changed.Has(file) {
			continue
		}
		head := change.Base{Commit: repo.Change.Checkout.Commit(ctx), Exists: true}
		committed, err := repo.Change.Contents.File(ctx, head, file)
		if err != nil || committed.Exists {
			return committed.Exists, err
		}
	}
	return false, nil
}

// arrivals returns the directories that the change makes roots: they are new, or get their first backend.
func arrivals(ctx context.Context, repo Repository, dirs []string, difference change.Difference) ([]string, error) {
	added, err := newDirectories(ctx, repo, dirs, difference.Files)
	if err != nil {
		return nil, err
	}
	mayBeFirst := slices.DeleteFunc(without(dirs, added), func(dir string) bool {
		return !difference.Files.Has(repo.Tree.Module(dir).BackendFile)
	})
	hadOne, err := hadBackend(ctx, repo, mayBeFirst, difference)
	if err != nil {
		return nil, err
	}
	return union(added, without(mayBeFirst, hadOne)), nil
}

// forerunners finds, for each new directory whose backend is generated, those that may have been the same root:
// the ones that the change deletes, and the older ones that it calls.
func forerunners(ctx context.Context, repo Repository, added []string, changed change.Listing) map[string][]string {
	isOlder := func(file string) bool { return changed[file] != change.Added && changed[file] != change.Untracked }
	found := map[string][]string{}
	for _, dir := range added {
		module := repo.Tree.Module(dir)
		if module.Backend == "" || !repo.Change.IsGenerated(ctx, module.BackendFile) {
			continue
		}
		called := slices.DeleteFunc(without(usedBy(repo.Tree, []string{dir}), added), func(other string) bool {
			return !slices.ContainsFunc(repo.Tree.Module(other).Paths, isOlder)
		})
		found[dir] = repo.Tree.Discovery().OnlyRoots(union(deletedDirs(repo.Tree, changed), called), nil)
	}
	return found
}

// hadBackend returns the directories that had one before the change.
func hadBackend(ctx context.Context, repo Repository, dirs []string, difference change.Difference) ([]string, error) {
	before, err := treeBefore(ctx, repo, dirs, difference)
	if err != nil {
		return nil, err
	}
	return without(dirs, withoutBackend(before, dirs)), nil
}

// treeBefore returns the tree with these directories as they were before the change.
func treeBefore(ctx context.Context, repo Repository, dirs []string, difference change.Difference) (*roots.Tree, error) {
	before, _, err := readVersions(ctx, repo, sides{before: rootsAt(dirs)}, difference)
	return before, err
}

func withoutBackend(tree *roots.Tree, dirs []string) []string {
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return tree.Module(dir).Backend != "" })
}

// filesWhere returns the changed configuration files that meet a condition.
func filesWhere(changed change.Listing, condition func(file string) bool) change.Listing {
	files := change.Listing{}
	for file, status := range changed {
		if roots.MayMakeRoot(path.Base(file)) && condition(file) {
			files[file] = status
		}
	}
	return files
}
