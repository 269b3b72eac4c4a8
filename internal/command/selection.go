package command

import (
	"context"
	"fmt"

	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/redact"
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

// judgeRemovals returns the results of the request's roots that the change deletes.
func judgeRemovals(ctx context.Context, s *setup, request scope.Request, guard gate.Guard) ([]result.Root, error) {
	removed, err := scope.Removed(ctx, newRepository(s), request)
	if err != nil {
		return nil, err
	}
	var judged []result.Root
	for _, root := range removed {
		out := result.Root{Name: root.Name, Path: root.Path, Removed: true}
		if err := guard.JudgeRemoval(ctx, &out); err != nil {
			return nil, err
		}
		redact.Root(&out, s.secrets)
		judged = append(judged, out)
	}
	return judged, nil
}
