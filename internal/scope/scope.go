// Package scope finds the roots that a run works on, and those that its change
// leaves behind.
package scope

import (
	"context"
	"errors"
	"fmt"
	"os"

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

	InWorkflow bool
}

// Selection is the roots of a run.
type Selection struct {
	Chosen []roots.Root // each after those that it depends on
	Known  []roots.Root // all that are configured or discovered
	Linked []roots.Root // both of those, with the step's settings and with what they read
}

// Select returns the roots that the request chooses.
func Select(ctx context.Context, repo Repository, request Request) (Selection, error) {
	known, err := Known(repo, request)
	if err != nil {
		return Selection{}, err
	}
	searches := len(request.Roots) == 0 || len(repo.Config.Roots) == 0
	if searches && request.IsOpenEnded() {
		if err := checkWhole(ctx, repo, request); err != nil {
			return Selection{}, err
		}
	}
	if len(known) == 0 && len(request.Roots) > 0 {
		if _, inGit := repo.Git.Prefix(ctx); !inGit {
			return Selection{}, errors.New("there is no root here, and no repository. Check the repository out first")
		}
	}
	chosen, err := choose(ctx, repo, request, known)
	if err != nil {
		return Selection{}, err
	}
	return linked(repo, request, Selection{Chosen: chosen, Known: known}), nil
}

// Known returns the roots that the config lists, or else for the roots input those that are found.
func Known(repo Repository, request Request) ([]roots.Root, error) {
	listed, err := roots.Arrange(repo.Config.Roots)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", prose.Code(repo.Config.Name), err)
	}
	if len(listed) > 0 || len(request.Roots) == 0 {
		return listed, nil
	}
	dirs, err := repo.Tree.Discover()
	if err != nil {
		return nil, fmt.Errorf("look for roots: %w. List them under `roots` in %s", err, prose.Code(repo.Config.Name))
	}
	return rootsAt(dirs), nil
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
