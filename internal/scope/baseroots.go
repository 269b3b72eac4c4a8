package scope

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// baseRoots is what a base's config makes of the checkout. The base's files differ from it only
// in the changed directories, and those are read later, where they decide something.
type baseRoots struct {
	config  *config.Config
	listing roots.Listing
	found   []string // the directories that its search finds among today's files

	searches bool
}

// baseSearch is what decides, beside its files, whether a directory was one of the base's roots.
type baseSearch struct {
	listed   []string // the directories with an entry of their own
	globs    []string // they may ask for what is otherwise set aside
	dropped  []string // the directories that lose a root by an edit to the config
	excludes bool     // some directories were not searched
}

func findBaseRoots(ctx context.Context, repo Repository, request Request, difference change.Difference) (baseRoots, error) {
	old, err := configBefore(ctx, repo, difference)
	if err != nil {
		return baseRoots{}, err
	}
	base := baseRoots{config: old, listing: repo.Tree.Discovery().Listing(old), searches: searches(old, request)}
	if base.searches {
		base.found, _ = repo.Tree.Discovery().Search(old, request.namedDirs()) // what cannot be read was no root before either
	}
	return base, nil
}

// configBefore returns a base's config.
func configBefore(ctx context.Context, repo Repository, difference change.Difference) (*config.Config, error) {
	if !editsConfig(repo, difference.Files) {
		return repo.Config.Config, nil
	}
	fork, err := repo.Change.Bases.ForkPoint(ctx, difference.Base)
	if err != nil {
		return nil, err
	}
	before, err := repo.Change.Contents.Config(ctx, fork, repo.Config)
	if err != nil {
		return nil, err
	}
	if before.Config == nil { // nothing ran under one that does not parse
		return repo.Config.Config, nil
	}
	return before.Config, nil
}

// in returns the base's roots, supposing that its search found the changed directories too.
func (b baseRoots) in(changed []string) []roots.Root {
	if !b.searches {
		return roots.Of(b.listing.Expand(nil))
	}
	searched := slices.DeleteFunc(slices.Clone(changed), b.config.Excludes)
	return roots.Of(b.listing.Expand(union(b.found, searched)))
}

// dropped returns the directories in which the base's config gives a root that today's does not.
// A change that starts to list the roots drops only those that had settings: it was never asked for the others.
func (b baseRoots) dropped(repo Repository, known []roots.Root) []string {
	if !b.searches || b.config == repo.Config.Config {
		return nil
	}
	now := byDirectory(known)
	globs := b.listing.Globs()
	var dirs []string
	for _, root := range b.in(nil) {
		wasAskedFor := repo.Config.Discovers() || roots.MatchesAny(globs, root.Path)
		if wasAskedFor && !slices.ContainsFunc(now[root.Path], root.SameEnvironment) {
			dirs = append(dirs, root.Path)
		}
	}
	return union(dirs, nil)
}
