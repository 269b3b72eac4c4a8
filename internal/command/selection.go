package command

import (
	"context"
	"fmt"

	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/scope"
)

// selectRoots returns the roots that the inputs choose.
func selectRoots(ctx context.Context, s *setup) (scope.Selection, error) {
	selection, err := scope.Select(ctx, newRepository(s), newRequest(s))
	if err != nil {
		return scope.Selection{}, err
	}
	if s.options.PlanJSON == "" {
		scope.WarnOfTerragrunt(newRepository(s), newRequest(s), selection)
	}
	if s.request != nil {
		selection.Chosen, err = onlyOffered(&s.request.Offer, selection.Chosen)
		return selection, err
	}
	if input := singleRootInput(s.options); input != "" && len(selection.Chosen) > 1 {
		return scope.Selection{}, fmt.Errorf("`%s` is for a run of one root, and this one has %s. Choose one with `roots`",
			input, prose.Codes(roots.Names(selection.Chosen), 5))
	}
	return selection, nil
}

// singleRootInput names an input that is given and cannot serve several roots, or is "".
func singleRootInput(o Options) string {
	switch {
	case o.Name != "":
		return "name"
	case len(o.AllowDestroy) > 0:
		return "allow-destroy"
	case o.PlanJSON != "":
		return "plan-json"
	case o.PlanJSONOut != "":
		return "plan-json-out"
	}
	return ""
}

// covered is the roots of a run that answers for a change.
type covered struct {
	scope.Selection
	scope.Comparison
	dependents dependents
	removals   removals // judged already, since they have no plan
}

func (c covered) several() bool { return len(c.Chosen)+len(c.dependents.others)+len(c.removals) > 1 }

// coverChange selects the roots, and holds them against the base's.
func coverChange(ctx context.Context, s *setup, guard gate.Guard) (covered, error) {
	selection, err := selectRoots(ctx, s)
	if err != nil {
		return covered{}, err
	}
	request := newRequest(s)
	cover := covered{Selection: selection, dependents: newDependents(s, selection)}
	// A given plan is of no checkout in particular, and a sealed one was compared when it was made.
	isGiven := s.options.PlanJSON != "" || s.options.PlanFile != "" && s.options.Command == result.CommandApply
	if request.IsOpenEnded() || !isGiven {
		cover.Comparison, cover.removals, err = compareWithBase(ctx, s, request, selection, guard)
		if err != nil {
			return covered{}, err
		}
	}
	if request.IsAll() && len(cover.Chosen)+len(cover.removals) == 0 {
		return covered{}, scope.NoRoots(newRepository(s))
	}
	return cover, nil
}

// compareWithBase also judges the roots that the change deletes.
func compareWithBase(
	ctx context.Context, s *setup, request scope.Request, selection scope.Selection, guard gate.Guard,
) (scope.Comparison, removals, error) {
	comparison, err := scope.Compare(ctx, newRepository(s), request, selection)
	if err != nil {
		return scope.Comparison{}, nil, err
	}
	judged, err := judgeRemovals(ctx, s, guard, comparison.Removed, selection.Chosen)
	return comparison, judged, err
}

// noteUnplanned names the changed files that the run says nothing about. A job for
// one directory may have siblings, so it speaks only where it would say "no changes".
func noteUnplanned(s *setup, run *result.Run, cover covered) {
	request := newRequest(s)
	if request.IsOpenEnded() || len(request.Roots) > 0 || run.State() == result.StateNoChanges {
		run.Unplanned = cover.Unplanned
	}
}
