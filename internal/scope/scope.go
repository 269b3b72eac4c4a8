// Package scope finds the roots that a run works on, and those that its change
// leaves behind.
package scope

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/git"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/runlog"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// Repository is where roots are looked for.
type Repository struct {
	Dir     workdir.Dir
	Git     git.Reader
	Tree    *roots.Tree
	Config  config.File
	Change  change.Change
	Notices *runlog.Notices
}

// Selection is the roots of a run.
type Selection struct {
	Chosen []roots.Root // each after those that it depends on
	Known  []roots.Root // all that are configured or discovered
}

// Select returns the roots that the request chooses.
func Select(ctx context.Context, repo Repository, request Request) (Selection, error) {
	known, err := roots.Arrange(repo.Config.Roots)
	if err != nil {
		return Selection{}, fmt.Errorf("read %s: %w", prose.Code(repo.Config.Name), err)
	}
	if len(known) == 0 && len(request.Roots) > 0 {
		known, err = discover(ctx, repo)
		if err != nil {
			return Selection{}, err
		}
	}
	chosen, err := choose(ctx, repo, request, known)
	if err != nil {
		return Selection{}, err
	}
	return Selection{Chosen: chosen, Known: known}, nil
}

func choose(ctx context.Context, repo Repository, request Request, known []roots.Root) ([]roots.Root, error) {
	switch {
	case len(request.Roots) == 0:
		return inDirectories(repo, request, known)
	case request.isOnly(All):
		return withSettings(known, request.Settings), nil
	case request.isOnly(Changed):
		return affected(ctx, repo, known, request.Settings)
	}
	return roots.Named(known, request.Roots, request.Settings)
}

func withSettings(known []roots.Root, settings config.Root) []roots.Root {
	var all []roots.Root
	for _, root := range known {
		all = append(all, root.With(settings))
	}
	return all
}

func discover(ctx context.Context, repo Repository) ([]roots.Root, error) {
	dirs, err := repo.Tree.Discover()
	if err != nil {
		return nil, fmt.Errorf("look for roots: %w. List them under `roots` in %s", err, prose.Code(repo.Config.Name))
	}
	if _, inGit := repo.Git.Prefix(ctx); len(dirs) == 0 && !inGit {
		return nil, errors.New("there is no root here, and no repository. Check the repository out first")
	}
	return rootsAt(dirs), nil
}

func rootsAt(dirs []string) []roots.Root {
	var found []roots.Root
	for _, dir := range dirs {
		found = append(found, roots.New(config.Root{Path: dir}))
	}
	return found
}

func inDirectories(repo Repository, request Request, known []roots.Root) ([]roots.Root, error) {
	var chosen []roots.Root
	seen := map[string]bool{}
	for _, given := range repo.Dir.Clean(request.Directories...) {
		dirs, err := expand(repo, given)
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			if !seen[dir] {
				chosen = append(chosen, roots.In(known, dir, request.Settings)...)
			}
			seen[dir] = true
		}
	}
	roots.Sort(chosen)
	return chosen, nil
}

// expand reads a working-directory as a glob, unless a directory has that very name.
func expand(repo Repository, given string) ([]string, error) {
	if _, err := os.Stat(repo.Dir.Abs(given)); err != nil && roots.IsGlob(given) {
		return repo.Tree.Glob(given)
	}
	return []string{given}, nil
}

// affected returns the roots whose files or whose entries in the config the change touches.
func affected(ctx context.Context, repo Repository, known []roots.Root, settings config.Root) ([]roots.Root, error) {
	changed, err := repo.Change.Files.SinceBase(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the changed files: %w. "+
			"Give the job `contents: read` and `pull-requests: read`, or use `roots: all`", err)
	}
	if changed.Incomplete {
		repo.Notices.Warnf("every root counts as affected, because there is no base to compare with, " +
			"or GitHub lists only some of the changed files")
	}
	all := withSettings(known, settings)
	names := roots.Names(repo.Tree.Affected(all, all, changed))
	if editsConfig(repo, changed) {
		before, err := listedInBase(ctx, repo)
		if err != nil {
			return nil, err
		}
		if len(repo.Config.Roots)+len(before) > 0 {
			names = append(names, roots.Names(withSettings(editedEntries(known, before), settings))...)
		}
	}
	return slices.DeleteFunc(all, func(root roots.Root) bool { return !slices.Contains(names, root.Name) }), nil
}

// editedEntries returns the roots that the base did not list just so.
func editedEntries(known, before []roots.Root) []roots.Root {
	return slices.DeleteFunc(slices.Clone(known), func(root roots.Root) bool { return slices.ContainsFunc(before, root.SameEntry) })
}

func editsConfig(repo Repository, changed roots.Change) bool {
	return slices.ContainsFunc(repo.Dir.Clean(repo.Config.Candidates...), func(name string) bool {
		return slices.Contains(changed.Paths, name)
	})
}

// listedInBase returns the roots in the base's config.
func listedInBase(ctx context.Context, repo Repository) ([]roots.Root, error) {
	base, err := repo.Change.Bases.Base(ctx)
	if err != nil {
		return nil, err
	}
	before, err := repo.Change.Contents.Config(ctx, base, repo.Config.Candidates)
	if err != nil {
		return nil, fmt.Errorf("read the base's %s: %w. Give the job `contents: read`", prose.Code(repo.Config.Name), err)
	}
	if before.Config == nil {
		return nil, nil
	}
	var listed []roots.Root
	for _, entry := range before.Config.Roots {
		listed = append(listed, roots.New(entry))
	}
	return listed, nil
}
