package scope

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// checkWhole refuses to search for roots in a sparse checkout that may hide some.
func checkWhole(ctx context.Context, repo Repository, request Request) error {
	globs := repo.Dir.Clean(request.Directories...)
	hidden := slices.DeleteFunc(dirsOf(notCheckedOut(ctx, repo)), func(dir string) bool {
		if len(request.Roots) > 0 {
			return repo.Config.Excludes(dir)
		}
		return !roots.MatchesAny(globs, dir)
	})
	if len(hidden) == 0 {
		return nil
	}
	return fmt.Errorf("the checkout is sparse and lacks %s, so a root may be missed. Check those out too, or list the roots %s",
		prose.Codes(hidden, 5), asAList(repo))
}

// notCheckedOut returns the configuration files below the run's directory that a sparse checkout leaves out.
func notCheckedOut(ctx context.Context, repo Repository) []string {
	prefix, inGit := repo.Git.Prefix(ctx)
	if !inGit {
		return nil
	}
	missing, _ := repo.Git.NotCheckedOut(ctx) // only a repository without an index has no answer
	var files []string
	for _, file := range missing {
		if roots.MayMakeRoot(path.Base(file)) && !isForeign(file) {
			files = append(files, workdir.FromPrefix(prefix, file))
		}
	}
	return inside(files)
}

// NoRoots is the error of a run for all roots that has nothing at all to look at.
func NoRoots(repo Repository) error {
	if !repo.Tree.ReadsUnits() && hasTerragruntUnits(repo, ".") {
		return errors.New("`roots: all` finds no root, only Terragrunt units. Set `terragrunt: true` to run them")
	}
	if unfiltered, _ := repo.Tree.Discovery().DiscoverIn("."); len(unfiltered) > 0 { // Known has reported what cannot be read
		return fmt.Errorf("`roots: all` finds no root, only %s: excluded, or taken for examples, templates or tests. "+
			"List the roots under `roots` in %s", prose.Codes(unfiltered, 5), prose.Code(repo.Config.Name))
	}
	return fmt.Errorf("`roots: all` finds no root. Check that the repository is checked out first, or list them under `roots` in %s",
		prose.Code(repo.Config.Name))
}
