package scope

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// affected returns the roots whose files or whose entries in the config the change touches.
func affected(ctx context.Context, repo Repository, known []roots.Root, settings config.Root) ([]roots.Root, error) {
	const remedy = "Give the job `contents: read` and `pull-requests: read`, or use `roots: all`"
	pending, err := repo.Change.Files.Pending(ctx)
	if err != nil {
		return nil, change.Explain("list the changed files", err, remedy)
	}
	all := withSettings(known, settings)
	if pending.Incomplete {
		warnOfAllAffected(repo, pending)
		return all, nil
	}
	var names []string
	for _, difference := range pending.Differences {
		edited, err := editedEntries(ctx, repo, known, difference)
		if err != nil {
			return nil, change.Explain("read the base's "+prose.Code(repo.Config.Name), err, remedy)
		}
		touched := repo.Tree.Affected(all, all, repo.Change.Files.AsChange(difference.Files))
		names = slices.Concat(names, roots.Names(touched), roots.Names(withSettings(edited, settings)))
	}
	return slices.DeleteFunc(all, func(root roots.Root) bool { return !slices.Contains(names, root.Name) }), nil
}

func warnOfAllAffected(repo Repository, pending change.Pending) {
	if len(pending.Differences) == 0 {
		repo.Notices.Warnf("every root counts as affected, because there is no base to compare with")
		return
	}
	repo.Notices.Warnf("every root counts as affected, because the runs after the last green one cannot all be compared with. " +
		"Check out with `fetch-depth: 0` to compare with any number")
}

// editedEntries returns the roots that a base did not list just so.
func editedEntries(ctx context.Context, repo Repository, known []roots.Root, difference change.Difference) ([]roots.Root, error) {
	if !editsConfig(repo, difference.Files) {
		return nil, nil
	}
	before, err := listedBefore(ctx, repo, difference)
	if err != nil || len(repo.Config.Roots)+len(before) == 0 {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(known), func(root roots.Root) bool { return slices.ContainsFunc(before, root.SameEntry) }), nil
}

func editsConfig(repo Repository, changed change.Listing) bool {
	return slices.ContainsFunc(repo.Dir.Clean(repo.Config.Candidates...), func(name string) bool {
		_, differs := changed[name]
		return differs
	})
}
