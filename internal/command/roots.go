package command

import (
	"context"
	"strconv"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// runRoots lists the chosen roots as a matrix. Only the deleted ones have an outcome.
func runRoots(ctx context.Context, s *setup, run *result.Run) error {
	selection, err := selectRoots(ctx, s)
	if err != nil {
		return err
	}
	run.Roots, err = judgeRemovals(ctx, s, newRequest(s), newGuard(s, newRecords(s), run.Time))
	if err != nil {
		return err
	}
	for _, root := range selection.Chosen {
		run.Listed = append(run.Listed, result.Listed{Name: root.Name, Path: root.Path, Layer: root.Layer})
	}
	matrix, err := roots.Matrix(selection.Chosen)
	s.step.Outputs.Set("count", strconv.Itoa(len(selection.Chosen)))
	s.step.Outputs.Set("matrix", matrix)
	return err
}
