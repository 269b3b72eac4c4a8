package command

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/result"
)

// inOrder returns the runs that have a result. A root that only reads the chosen ones has one if it was previewed.
func (a applying) inOrder(ctx context.Context, s *setup) []*rootRun {
	var (
		done    []*rootRun
		earlier []result.Root
	)
	for _, r := range openRoots(s, a.source.planner, a.dependents.all(), false) {
		if a.dependents.isOther(r.root) && !a.wasPreviewed(ctx, r) {
			warnOfReader(r.root, done, "applied", "no merged pull request has a preview of it. Open one that touches it")
			continue
		}
		r.do(ctx, after(earlier))
		r.do(ctx, a.forRoot(r, done).applyAndNote)
		r.close(s)
		done = append(done, r)
		earlier = append(earlier, *r.draft)
	}
	a.dependents.warnOfOutsiders(done, "applied")
	return done
}

// wasPreviewed asks the merged pull requests alone, since nobody has asked a sealed plan for this root.
// It is true as well for a root that fails because that cannot be known.
func (a applying) wasPreviewed(ctx context.Context, r *rootRun) bool {
	var hasPreview bool
	r.attempt(ctx, func() (err error) {
		hasPreview, err = a.authoriser.prover.HasPreview(ctx, r.root.Name)
		return err
	})
	return hasPreview || r.draft.Failure != nil
}

// forRoot leaves the sealed plan aside for a root that has no saved plan in it, because it had a preview. What that
// showed is a proof only right after the saved plan that caused it, which the tool applies once.
func (a applying) forRoot(r *rootRun, done []*rootRun) applying {
	isCause := func(source *rootRun) bool { return len(changedOutputsRead(r.root, source)) > 0 }
	if a.unsealed != nil && slices.ContainsFunc(done, isCause) {
		a.authoriser.sealedPreview = a.unsealed.RecordOf(r.root.Name)
	}
	isAbsent := a.unsealed != nil && a.dependents.isOther(r.root)
	if isAbsent || a.unsealed.HasPreview(r.root.Name) {
		a.unsealed = nil
		a.authoriser.sealed = false
	}
	return a
}

// after skips a root that depends on one of the earlier ones that was not applied.
func after(earlier []result.Root) func(context.Context, *rootRun) error {
	return func(ctx context.Context, r *rootRun) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := gate.CheckDependencies(r.root, earlier)
		r.draft.Skipped = err != nil
		return err
	}
}
