package gate

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// JudgeRemoval rules on a root that a commit had, and that the change deletes. The advice is left to OldState.Explain.
func (g Guard) JudgeRemoval(ctx context.Context, root *result.Root, left OldState) error {
	c, err := g.caseForOldState(ctx, root, left)
	if err != nil {
		return err
	}
	guard.JudgeRemoval(root, c)
	return nil
}

// JudgeRelocation rules on a root that the change points at another state, and reports whether that is a copy of the old.
func (g Guard) JudgeRelocation(ctx context.Context, root *result.Root, r Relocation, namesState bool) (isCopy bool, err error) {
	r, err = g.Origins.WithMarks(ctx, r, review.SubjectOf(root))
	if err != nil {
		return false, err
	}
	migrated, what := IsMigration(r)
	if migrated {
		root.Notes = append(root.Notes, what)
		return true, nil
	}
	// A red run may have let the move pass, and have gone on to change the new state.
	settled, err := g.Origins.MoveSettledSince(ctx, r.Since, review.SubjectOf(root))
	if settled || err != nil {
		return false, err
	}
	c, err := g.caseForOldState(ctx, root, r.OldState)
	if err != nil {
		return false, err
	}
	c.NamesState = namesState
	remedy := "To move the state, copy it with `init -migrate-state`, and run this job again with access to both. " + namesNeedBoth
	if r.IsLookalike() {
		remedy = lookalikeRemedy
	}
	guard.JudgeMove(root, c, what, remedy)
	r.Explain(root)
	return false, nil
}

// ConsentOnceChanged returns the entry that a later run asks for, if an apply that leaves
// no mark changes the copy of a state. root had that state. An entry that is there already needs no help.
func (g Guard) ConsentOnceChanged(ctx context.Context, root *result.Root, left OldState, namesState bool) ([]result.Help, error) {
	c, err := g.caseForOldState(ctx, root, left)
	if err != nil {
		return nil, err
	}
	c.NamesState = namesState
	const condition = "After that apply the state is no longer a copy of the old one, and there is no comment to record that it was. " +
		"To keep the next run from being denied"
	return guard.OfferAbandonment(root, c, condition), nil
}

// caseForOldState spends the entries that were for another state of the root: those that were
// there while it still had this one, and those of the pull requests that never saw it there.
func (g Guard) caseForOldState(ctx context.Context, root *result.Root, left OldState) (guard.Case, error) {
	c, err := g.newCase(ctx, root)
	if err != nil || !c.Merged {
		return c, err
	}
	earlier, err := g.Origins.Change.Contents.ConfigWithConsent(ctx, change.Base{Commit: left.Since}, g.Rulebook.Own)
	if err != nil {
		return guard.Case{}, change.Explain("read the config of an earlier push", err, "Give the job `contents: read`")
	}
	if earlier.Config != nil {
		c.Rules = c.Without(earlier.Config.Consents())
	}
	if left.NextSince != "" {
		c.Rules, err = g.Origins.WithoutMergedAfter(ctx, c.Rules, left.NextSince)
	}
	return c, err
}
