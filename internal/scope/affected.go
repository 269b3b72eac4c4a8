package scope

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// affected selects the roots whose files or whose entries in the config the change touches.
func affected(ctx context.Context, repo Repository, known []roots.Root, settings config.Root) (Selection, error) {
	const remedy = "Give the job `contents: read` and `pull-requests: read`, or use `roots: all`"
	pending, err := repo.Change.Files.Pending(ctx)
	if err != nil {
		return Selection{}, change.Explain("list the changed files", err, remedy)
	}
	all := withSettings(known, settings)
	if pending.Incomplete {
		warnOfAllAffected(repo, pending)
		return Selection{Chosen: all, Known: known, Why: repo.Tree.Impact().WhyAffected(all, all, roots.Change{Incomplete: true})}, nil
	}
	why := map[string]string{}
	for i, difference := range pending.Differences {
		edited, err := editedEntries(ctx, repo, known, difference)
		if err != nil {
			return Selection{}, change.Explain("read the base's "+prose.Code(repo.Config.Name), err, remedy)
		}
		reasons := repo.Tree.Impact().WhyAffected(all, all, repo.Change.Files.AsChange(difference.Files))
		for _, root := range withSettings(edited, settings) {
			reasons[root.Name] = cmp.Or(reasons[root.Name], "its settings in "+prose.Code(repo.Config.Name))
		}
		for name, reason := range reasons {
			if i > 0 {
				reason += ", since a run that did not succeed"
			}
			why[name] = cmp.Or(why[name], reason)
		}
	}
	chosen := slices.DeleteFunc(all, func(root roots.Root) bool { return why[root.Name] == "" })
	return Selection{Chosen: chosen, Known: known, Why: why}, nil
}

func warnOfAllAffected(repo Repository, pending change.Pending) {
	if len(pending.Differences) == 0 {
		repo.Notices.Warnf("every root counts as affected, because there is no base to compare with")
		return
	}
	repo.Notices.Warnf("every root counts as affected, because the checkout lacks the commits of some runs since the last successful one. " +
		"Check out with `fetch-depth: 0` to compare with them all")
}

// editedEntries returns the roots that a base did not list just so.
func editedEntries(ctx context.Context, repo Repository, known []roots.Root, difference change.Difference) ([]roots.Root, error) {
	if !editsConfig(repo, difference.Files) {
		return nil, nil
	}
	old, err := configBefore(ctx, repo, difference)
	if err != nil || !hasSayInRoots(old) && !hasSayInRoots(repo.Config.Config) {
		return nil, err
	}
	before := byDirectory(repo.Tree.Discovery().ToCompare(old, repo.Config.Config, nil))
	wasListedSo := func(root roots.Root) bool { return slices.ContainsFunc(before[root.Path], root.SameEntry) }
	return slices.DeleteFunc(slices.Clone(known), wasListedSo), nil
}

func hasSayInRoots(c *config.Config) bool { return c.Discover != nil || len(c.Roots) > 0 }

func editsConfig(repo Repository, changed change.Listing) bool {
	return slices.ContainsFunc(repo.Dir.Clean(repo.Config.Candidates...), changed.Has)
}
