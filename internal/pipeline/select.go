package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"

	"github.com/tfwarden/tfwarden/internal/config"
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
				return nil, fmt.Errorf("`%s` is for a run of one root, and this one has %s. Choose one with `roots`", input, result.Codes(roots.Names(chosen), 5))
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
		return nil, fmt.Errorf("read %s: %w", result.Code(s.configName), err)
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
		return fmt.Errorf("look for roots: %w. List them under `roots` in %s", err, result.Code(s.configName))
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
	before, err := s.configuredBefore(ctx, change)
	return slices.DeleteFunc(all, func(root roots.Root) bool {
		return !slices.Contains(affected, root.Name) && (before == nil || len(s.config.Roots) == 0 && len(*before) == 0 ||
			slices.ContainsFunc(*before, func(old roots.Root) bool { return s.unchangedEntry(old, root) }))
	}), err
}

func (s *session) unchangedEntry(old, root roots.Root) bool {
	return old.Name == root.Name && slices.ContainsFunc(s.known, func(now roots.Root) bool { return reflect.DeepEqual(old.Root, now.Root) })
}

// configuredBefore returns the roots in the base's config, or nil if the change
// leaves the config alone.
func (s *session) configuredBefore(ctx context.Context, change roots.Change) (*[]roots.Root, error) {
	if !slices.ContainsFunc(s.relativeAll(s.configNames()), func(name string) bool { return slices.Contains(change.Paths, name) }) {
		return nil, nil
	}
	b, _ := s.base() // the changes came from it
	base, _, err := s.configAt(ctx, b)
	if err != nil {
		return nil, fmt.Errorf("read the base's %s: %w. Give the job `contents: read`", result.Code(s.configName), err)
	}
	before := []roots.Root{}
	for i := 0; base != nil && i < len(base.Roots); i++ {
		before = append(before, roots.New(base.Roots[i]))
	}
	return &before, nil
}

// hostFS is os.DirFS for paths that may lead out of the directory, as a root or
// a module given on the command line may.
type hostFS struct{ *session }

func (h hostFS) Open(name string) (fs.File, error)      { return os.Open(h.abs(name)) }
func (h hostFS) ReadLink(name string) (string, error)   { return os.Readlink(h.abs(name)) }
func (h hostFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(h.abs(name)) }
