package command

import (
	"context"
	"strconv"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// runRoots lists the chosen roots as a matrix. Only the deleted ones have an outcome.
func runRoots(ctx context.Context, s *setup, run *result.Run) error {
	if err := checkOwnCode(ctx, s, run); err != nil {
		return err
	}
	cover, err := coverChange(ctx, s, newGuard(s, run.Time))
	if err != nil {
		return err
	}
	run.Roots = cover.removals.results()
	noteUnplanned(s, run, cover)
	for _, root := range cover.Chosen {
		run.Listed = append(run.Listed, result.Listed{
			Name:      root.Name,
			Path:      root.Path,
			Layer:     root.Layer,
			DependsOn: root.Dependencies(),
			Why:       cover.Why[root.Name],
		})
	}
	matrix, err := roots.Matrix(cover.Chosen)
	s.step.Outputs.Set("count", strconv.Itoa(len(cover.Chosen)))
	s.step.Outputs.Set("matrix", matrix)
	return err
}
