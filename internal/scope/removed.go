package scope

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// Removed returns the roots that the request would have chosen before the change
// deleted them. No plan can show what that orphans.
func Removed(ctx context.Context, repo Repository, request Request) ([]roots.Root, error) {
	if !request.isOpenEnded() {
		return nil, nil // a root that is named and missing is an error of its own
	}
	gone, err := findRemoved(ctx, repo)
	if err != nil {
		return nil, fmt.Errorf("find out whether the change deletes a root: %w. "+
			"Give the job `contents: read` and `pull-requests: read`", err)
	}
	if len(request.Roots) > 0 {
		return gone, nil
	}
	globs := repo.Dir.Clean(request.Directories...)
	return slices.DeleteFunc(gone, func(root roots.Root) bool {
		return !slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, root.Path) })
	}), nil
}

func findRemoved(ctx context.Context, repo Repository) ([]roots.Root, error) {
	changed, err := repo.Change.Files.SinceBase(ctx)
	if err != nil {
		return nil, err
	}
	base, err := repo.Change.Bases.Base(ctx)
	if err != nil {
		return nil, err
	}
	if changed.Incomplete && base.Commit != "" {
		repo.Notices.Warnf("GitHub lists only some of the changed files, so a deleted root may go unnoticed. " +
			"Check out with `fetch-depth: 0` to have git list them")
	}
	if !editsConfig(repo, changed) {
		if len(repo.Config.Roots) > 0 {
			return nil, nil // the list is as it was
		}
		return emptiedRoots(ctx, repo, base, changed)
	}
	before, err := listedInBase(ctx, repo)
	if err != nil {
		return nil, err
	}
	if len(before) > 0 {
		return unlisted(before, repo.Config.Roots, repo.Tree), nil
	}
	warnOfRootsLeftOut(repo)
	return emptiedRoots(ctx, repo, base, changed)
}

// unlisted returns the roots of the base's list that the new list, or without
// one discovery, does not have.
func unlisted(before []roots.Root, now []config.Root, tree *roots.Tree) []roots.Root {
	return slices.DeleteFunc(slices.Clone(before), func(old roots.Root) bool {
		if len(now) > 0 {
			return slices.ContainsFunc(now, func(entry config.Root) bool { return roots.New(entry).SameAs(old) })
		}
		hasSettings := old.Workspace != "" || len(old.VarFiles)+len(old.BackendConfig) > 0
		return !hasSettings && tree.Module(old.Path).Files > 0
	})
}

// emptiedRoots returns the discovered roots whose every configuration file the change deletes.
func emptiedRoots(ctx context.Context, repo Repository, base change.Base, changed roots.Change) ([]roots.Root, error) {
	// A sparse checkout lacks directories that the commit has.
	missing, _ := repo.Git.NotCheckedOut(ctx)
	emptied := slices.DeleteFunc(repo.Tree.Emptied(changed.Paths), func(dir string) bool {
		return slices.ContainsFunc(missing, func(file string) bool { return path.Dir(file) == dir })
	})
	if len(emptied) == 0 {
		return nil, nil
	}
	before := map[string][]byte{}
	for _, file := range changed.Paths {
		if !roots.IsConfig(path.Base(file)) {
			continue
		}
		data, found, err := repo.Change.Contents.File(ctx, base, file)
		if err != nil {
			return nil, err
		}
		if found {
			before[file] = data
		}
	}
	return rootsAt(roots.WereRoots(emptied, before)), nil
}

// warnOfRootsLeftOut is for a change that starts to list the roots.
func warnOfRootsLeftOut(repo Repository) {
	if len(repo.Config.Roots) == 0 {
		return
	}
	dirs, _ := repo.Tree.Discover() // what cannot be read was no root before either
	dirs = slices.DeleteFunc(dirs, func(dir string) bool {
		return slices.ContainsFunc(repo.Config.Roots, func(entry config.Root) bool { return path.Clean(entry.Path) == dir })
	})
	if len(dirs) > 0 {
		repo.Notices.Warnf("the new list of `roots` leaves out %s, which will no longer be planned or checked", prose.Codes(dirs, 20))
	}
}
