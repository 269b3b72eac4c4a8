package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// runUnlock releases one lock of one root. It plans nothing.
func runUnlock(ctx context.Context, s *setup, run *result.Run) error {
	selection, err := selectRoots(ctx, s)
	if err != nil {
		return err
	}
	if err := checkOneRoot(selection.Chosen); err != nil {
		return err
	}
	src := newSource(ctx, s, false, false)
	unlock := func(ctx context.Context, r *rootRun) error {
		unlocked, err := planner.Unlock(ctx, r.dir, s.options.LockID)
		if err != nil {
			return err
		}
		now := s.host.Now().UTC()
		r.draft.Unlock = &result.Unlock{Released: unlocked.Released, Time: now}
		if unlocked.After.State == terraform.LockHeld {
			r.warn("The state has been locked again since, and that lock stays. " + report.LockHolder(unlocked.After.Holder, now))
		}
		return nil
	}
	conclude := func(r *rootRun) { r.do(ctx, unlock) }
	runs := openRoots(s, src.planner, selection.Chosen, false)
	run.Roots = sideBySide(ctx, s, runs, phases{initialise: src.initialise, conclude: conclude})
	return nil
}

func checkOneRoot(chosen []roots.Root) error {
	if len(chosen) == 1 {
		return nil
	}
	found := "none"
	if len(chosen) > 1 {
		found = prose.Codes(roots.Names(chosen), 5)
	}
	return fmt.Errorf("`command: unlock` is for one root, and this run has %s. Name the locked one in `roots` or `working-directory`", found)
}

func unlockRefuses(o Options) []string {
	return slices.Concat(
		when(o.LockID == "", "`command: unlock` needs `lock-id`. The run that found the state locked prints it."),
		when(o.PlanJSON != "", "`command: unlock` needs the root's backend, which `plan-json` does not have. Remove it."),
	)
}
