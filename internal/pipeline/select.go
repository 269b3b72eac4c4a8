package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// The values of the roots input that are not names.
const (
	allRoots     = "all"
	changedRoots = "changed"
)

// selectsWhole reports whether the run answers for the whole repository.
func (s *session) selectsWhole() bool {
	return slices.Equal(s.Roots, []string{allRoots}) || slices.Equal(s.Roots, []string{changedRoots})
}

// selectJobs returns a job for each root that the inputs choose, in dependency
// order. The roots that the change deletes go straight into the result.
func (s *session) selectJobs(ctx context.Context) ([]*job, error) {
	chosen, err := s.selectRoots(ctx)
	if err != nil {
		return nil, err
	}
	if len(chosen) > 1 {
		for i, given := range []bool{s.Name != "", len(s.AllowDestroy) > 0, s.PlanJSON != "", s.PlanJSONOut != ""} {
			if input := []string{"name", "allow-destroy", "plan-json", "plan-json-out"}[i]; given {
				return nil, fmt.Errorf("`%s` is for a run of one root, and this one has %s. Choose one with `roots`", input, prose.Codes(roots.Names(chosen), 5))
			}
		}
	}
	var removed []result.Root
	if s.Command != result.CommandDrift && (s.selectsWhole() || slices.ContainsFunc(s.WorkingDirectory, roots.IsGlob)) {
		if removed, err = s.removedRoots(ctx); err != nil {
			return nil, err
		}
	}
	return s.newJobs(chosen, removed), nil
}

func (s *session) selectRoots(ctx context.Context) (chosen []roots.Root, err error) {
	inputs := config.Root{Name: s.Name, Workspace: s.Workspace, VarFiles: s.VarFiles, BackendConfig: s.BackendConfig, ExpectIdentity: s.ExpectIdentity}
	if s.known, err = roots.Arrange(s.config.Roots); err != nil {
		return nil, fmt.Errorf("read %s: %w", prose.Code(s.configName), err)
	}
	if len(s.Roots) == 0 {
		return s.inDirectories(inputs)
	}
	if err := s.discover(ctx); err != nil {
		return nil, err
	}
	if !s.selectsWhole() {
		return roots.Named(s.known, s.Roots, inputs)
	}
	for _, root := range s.known {
		chosen = append(chosen, root.With(inputs))
	}
	if s.Roots[0] == allRoots {
		return chosen, nil
	}
	return s.affected(ctx, chosen)
}

func (s *session) discover(ctx context.Context) error {
	if len(s.known) > 0 {
		return nil
	}
	dirs, err := s.tree.Discover()
	if err != nil {
		return fmt.Errorf("look for roots: %w. List them under `roots` in %s", err, prose.Code(s.configName))
	}
	for _, dir := range dirs {
		s.known = append(s.known, roots.New(config.Root{Path: dir}))
	}
	if _, inGit := s.repo().Prefix(ctx); len(dirs) == 0 && !inGit {
		return errors.New("there is no root here, and no repository. Check the repository out first")
	}
	return nil
}

func (s *session) inDirectories(inputs config.Root) (chosen []roots.Root, err error) {
	seen := map[string]bool{}
	for _, given := range s.relativeAll(s.WorkingDirectory) {
		dirs := []string{given}
		if _, statErr := os.Stat(s.abs(given)); statErr != nil && roots.IsGlob(given) {
			if dirs, err = s.tree.Glob(given); err != nil {
				return nil, err
			}
		}
		for _, dir := range dirs {
			if !seen[dir] {
				chosen, seen[dir] = append(chosen, roots.In(s.known, dir, inputs)...), true
			}
		}
	}
	roots.Sort(chosen)
	return chosen, nil
}

// affected keeps the roots that the change affects.
func (s *session) affected(ctx context.Context, all []roots.Root) ([]roots.Root, error) {
	change, err := s.changes()
	if err != nil {
		return nil, fmt.Errorf("list the changed files: %w. Give the job `contents: read` and `pull-requests: read`, or use `roots: all`", err)
	}
	if change.Incomplete {
		s.warn("every root counts as affected, because there is no base to compare with, or GitHub lists only some of the changed files")
	}
	affected := roots.Names(s.tree.Affected(all, all, change))
	if s.editsConfig(change) {
		before, err := s.configuredBefore(ctx)
		if err != nil {
			return nil, err
		}
		for i, root := range s.known { // all has the same roots, with the inputs added
			if len(s.config.Roots)+len(before) > 0 && !slices.ContainsFunc(before, root.SameEntry) {
				affected = append(affected, all[i].Name)
			}
		}
	}
	return slices.DeleteFunc(all, func(root roots.Root) bool { return !slices.Contains(affected, root.Name) }), nil
}

func (s *session) editsConfig(change roots.Change) bool {
	return slices.ContainsFunc(s.relativeAll(s.configNames()), func(name string) bool { return slices.Contains(change.Paths, name) })
}

// configuredBefore returns the roots in the base's config.
func (s *session) configuredBefore(ctx context.Context) ([]roots.Root, error) {
	b, _ := s.base() // the changes came from it
	base, _, err := s.configAt(ctx, b)
	if err != nil {
		return nil, fmt.Errorf("read the base's %s: %w. Give the job `contents: read`", prose.Code(s.configName), err)
	}
	var before []roots.Root
	for i := 0; base != nil && i < len(base.Roots); i++ {
		before = append(before, roots.New(base.Roots[i]))
	}
	return before, nil
}
