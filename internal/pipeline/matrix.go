package pipeline

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// listRoots is command: roots.
func (s *session) listRoots(ctx context.Context) error {
	jobs, err := s.selectJobs(ctx)
	if err != nil {
		return err
	}
	s.run.Roots = s.run.Roots[len(jobs):] // only the removed ones have an outcome
	chosen := make([]roots.Root, len(jobs))
	for i, j := range jobs {
		chosen[i] = j.root
		s.run.Listed = append(s.run.Listed, result.Listed{Name: j.root.Name, Path: j.root.Path, Layer: j.root.Layer})
	}
	s.setOutput("count", strconv.Itoa(len(chosen)))
	matrix, err := roots.Matrix(chosen)
	s.setOutput("matrix", matrix)
	return err
}

// mergeReports is command: report.
func (s *session) mergeReports(ctx context.Context) error {
	legs, unread := s.readLegs()
	s.run.Command = result.CommandPlan
	if len(legs) > 0 {
		s.run.Command = legs[0].Run.Command
	}
	s.run.Merge(legs, s.ExpectRoots)
	switch {
	case unread != nil:
		return unread
	case s.ExpectRoots == nil && len(legs) == 0:
		return fmt.Errorf("%s matches no report, and `expect-roots` is empty. Check that the jobs before this one ran", prose.Codes(s.Reports, 5))
	case s.ExpectRoots == nil:
		s.warn("without `expect-roots`, a leg whose report is missing goes unnoticed")
	}
	// No leg is there for a root that the change deletes.
	if s.run.Command != result.CommandPlan || s.repo().Commit(ctx, "HEAD") == "" {
		return nil
	}
	removed, err := s.removedRoots(ctx)
	for _, root := range removed {
		if !slices.ContainsFunc(s.run.Roots, func(r result.Root) bool { return r.Name == root.Name }) {
			s.run.Roots = append(s.run.Roots, root)
		}
	}
	return err
}

func (s *session) readLegs() (legs []result.Leg, unread error) {
	var files []string
	for _, glob := range s.Reports {
		if glob = s.abs(glob); isDir(glob) {
			glob = filepath.Join(glob, "**", "*.json")
		}
		matches, err := doublestar.FilepathGlob(glob, doublestar.WithFilesOnly())
		if err != nil {
			return nil, fmt.Errorf("%s in `reports` is not a valid glob", prose.Code(glob))
		}
		files = append(files, matches...)
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		data, err := readAtMost(file, plan.MaxBytes)
		var run *result.Run
		if err == nil {
			run, err = result.Decode(data)
		}
		if name := relative(s.Dir, file); err != nil {
			unread = errors.Join(unread, fmt.Errorf("read the report %s: %w", prose.Code(name), cause(err)))
		} else if run.Command != result.CommandRoots && !run.Merged {
			legs = append(legs, result.Leg{File: name, Run: run})
		}
	}
	s.run.Merged = true
	return legs, unread
}
