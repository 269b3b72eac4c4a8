package command

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/scope"
)

// original is an earlier state of which a root's is a copy.
type original struct {
	state   gate.OldState
	deleted *removal // nil if the state was the same root's
	// hasOnlyNames says that any apply ends the copy, since only the unchanged file shows it.
	hasOnlyNames bool
}

func (r *rootRun) noteCopy(both gate.Relocation, deleted *removal) {
	r.draft.CopyOf = append(r.draft.CopyOf, both.Old.Digest())
	r.originals = append(r.originals, original{state: both.OldState, deleted: deleted, hasOnlyNames: both.Old.HasOnlyNames()})
}

// takeOver finds the deleted root whose state a new root has a copy of: that is one root, which has
// moved with its state. Of several matches none counts.
func (c stateCheck) takeOver(ctx context.Context, r *rootRun) error {
	isBlocked := func(removed *removal) bool { return !removed.verdict.Passes() }
	if !c.hasTool || !slices.ContainsFunc(c.removals, isBlocked) {
		return nil
	}
	var copied removals
	for _, removed := range c.removals {
		isCopy, err := c.hasCopyOf(ctx, r, removed)
		if err != nil {
			return err
		}
		if isCopy {
			copied = append(copied, removed)
		}
	}
	if len(copied) != 1 {
		return nil
	}
	copied[0].takenOver.Store(true)
	r.draft.TookOver = copied[0].verdict.Name
	r.draft.Notes = append(r.draft.Notes, "This root's state holds every resource of the deleted root "+
		prose.Code(copied[0].verdict.Name)+", so this is a migration.")
	return nil
}

func (c stateCheck) hasCopyOf(ctx context.Context, r *rootRun, removed *removal) (bool, error) {
	if !slices.ContainsFunc(removed.Newcomers, r.root.SameEnvironment) {
		return false, nil
	}
	// A red run may have let it pass, and have gone on to change the new state.
	subject := review.Subject{Root: r.draft.Name, Location: r.draft.Location, Former: removed.From.Root.Name}
	settled, err := c.guard.Origins.MoveSettledSince(ctx, removed.Since, subject)
	if settled || err != nil {
		return settled, err
	}
	both, err := c.guard.Origins.WithMarks(ctx, c.readBoth(ctx, r, scope.Move{Departure: removed.Departure}), subject)
	if err != nil || both.Old.IsEmpty() {
		return false, err
	}
	isCopy, _ := gate.IsMigration(both)
	switch {
	case isCopy:
		r.noteCopy(both, removed)
	case both.IsLookalike():
		removed.noteLookalike(r.root)
	}
	return isCopy, nil
}

// consentOnceChanged returns the entries that the next run will ask for, if the root's plan is applied and no comment tells of it.
func (c stateCheck) consentOnceChanged(ctx context.Context, r *rootRun) ([]result.Help, error) {
	counts := result.Count(r.draft.Changes)
	losesObjects := counts.Destroy+counts.Forget > 0
	var all []result.Help
	for _, old := range r.originals {
		if !losesObjects && !old.hasOnlyNames {
			continue
		}
		help, err := c.consentToLeave(ctx, r, old)
		if err != nil {
			return nil, err
		}
		all = append(all, help...)
	}
	// One entry covers all the states that a root has left.
	return slices.CompactFunc(all, func(a, b result.Help) bool { return slices.Equal(a.Items, b.Items) }), nil
}

func (c stateCheck) consentToLeave(ctx context.Context, r *rootRun, old original) ([]result.Help, error) {
	switch {
	case old.deleted == nil:
		return c.guard.ConsentOnceChanged(ctx, r.draft, old.state, c.namesState(ctx, r.root))
	case old.deleted.takenOver.Load():
		return c.guard.ConsentOnceChanged(ctx, &old.deleted.verdict, old.state, false)
	}
	return nil, nil // its own denial prints the entry
}
