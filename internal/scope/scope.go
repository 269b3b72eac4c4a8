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

	InWorkflow bool
}

// Selection is the roots of a run.
type Selection struct {
	Chosen []roots.Root // each after those that it depends on
	Known  []roots.Root // all that are configured or discovered
	Linked []roots.Root // both of those, with the step's settings and with what they read
	// Why says of each chosen root, by its name, how the change affects it. It is empty unless that chose them.
	Why map[string]string
}

// Select returns the roots that the request chooses.
func Select(ctx context.Context, repo Repository, request Request) (Selection, error) {
	known, err := Known(repo, request)
	if err != nil {
		return Selection{}, err
	}
	readsFolders := len(request.Roots) == 0 || repo.Config.Discovers()
	if readsFolders && request.IsOpenEnded() {
		if err := checkWhole(ctx, repo, request); err != nil {
			return Selection{}, err
		}
	}
	if len(known) == 0 && len(request.Roots) > 0 {
		if _, inGit := repo.Git.Prefix(ctx); !inGit {
			return Selection{}, errors.New("there is no root here, and no repository. Check the repository out first")
		}
	}
	if request.IsWholeRepository() {
		warnOfIdleGlobs(repo, known)
	}
	selection := Selection{Known: known}
	if request.isOnly(Changed) {
		selection, err = affected(ctx, repo, known, request.Settings)
	} else {
		selection.Chosen, err = choose(repo, request, known)
	}
	if err != nil {
		return Selection{}, err
	}
	return linked(repo, request, selection), nil
}

// Known returns the roots that the config lists, and those that are found: with `discover`, or for the roots input if it lists none.
func Known(repo Repository, request Request) ([]roots.Root, error) {
	var found []string
	if searches(repo.Config.Config, request) {
		dirs, err := repo.Tree.Discovery().Search(repo.Config.Config, request.namedDirs())
		if err != nil {
			return nil, fmt.Errorf("look for roots: %w. List them %s", err, asAList(repo))
		}
		found = dirs
	}
	known, err := roots.Arrange(repo.Tree.Discovery().Listing(repo.Config.Config).Expand(found))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", prose.Code(repo.Config.Name), err)
	}
	return known, nil
}

// searches reports whether a run needs discovery. One for a working-directory does only to apply the config's globs.
func searches(c *config.Config, request Request) bool {
	return c.Discover != nil || c.Discovers() && len(request.Roots) > 0
}

// asAList says where roots are listed so that none is searched for.
func asAList(repo Repository) string {
	place := "under `roots` in " + prose.Code(repo.Config.Name)
	if repo.Config.Discover != nil {
		return place + ", without `discover`"
	}
	return place
}

// warnOfIdleGlobs names the entries whose settings reach no root.
func warnOfIdleGlobs(repo Repository, known []roots.Root) {
	listing := repo.Tree.Discovery().Listing(repo.Config.Config)
	file := prose.Code(repo.Config.Name)
	for _, glob := range union(listing.Globs(), nil) {
		if !slices.ContainsFunc(known, func(root roots.Root) bool { return roots.MatchesAny([]string{glob}, root.Path) }) {
			repo.Notices.Warnf("%s in %s matches no root. Correct that `path`, or remove the entry", prose.Code(glob), file)
		}
	}
	for _, dir := range union(listing.Paths(), nil) {
		if config.IsGlob(dir) && repo.Tree.Module(dir).Files == 0 {
			repo.Notices.Warnf("%s in %s is read as a directory's name. To make it a glob, add `discover: true`", prose.Code(dir), file)
		}
	}
}

func choose(repo Repository, request Request, known []roots.Root) ([]roots.Root, error) {
	switch {
	case len(request.Roots) == 0:
		return inDirectories(repo, request, known)
	case request.isOnly(All):
		return withSettings(known, request.Settings), nil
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
		dirs, err := expand(repo, given, known)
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
func expand(repo Repository, given string, known []roots.Root) ([]string, error) {
	if _, err := os.Stat(repo.Dir.Abs(given)); err != nil && config.IsGlob(given) {
		return repo.Tree.Discovery().Glob(given, pathsOf(known))
	}
	return []string{given}, nil
}
