package pipeline

import (
	"context"
	"strings"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// findChanges returns the files that differ from the base, relative to Host.Dir.
func (s *session) findChanges(ctx context.Context) (roots.Change, error) {
	b, err := s.base()
	if err != nil || b.commit == "" {
		return roots.Change{Incomplete: true}, err
	}
	if b.local {
		paths, err := s.repo().Changed(ctx, b.commit)
		return roots.Change{Paths: paths, Policies: s.policyPaths()}, err
	}
	if s.Base == "" && s.number() != 0 && s.Workflow.Event != "merge_group" && s.Workflow.Event != "push" {
		files, err := s.github.PullRequestFiles(ctx, s.number())
		return s.changeFrom(ctx, files), err
	}
	comparison, err := s.github.Compare(ctx, b.commit, s.commit(ctx))
	// After a forced push the comparison misses what the lost commits did.
	comparison.Incomplete = comparison.Incomplete || s.Workflow.Event == "push" && comparison.Status != "ahead" && comparison.Status != "identical"
	return s.changeFrom(ctx, comparison.Changes), err
}

func (s *session) changeFrom(ctx context.Context, listed github.Changes) roots.Change {
	prefix, _ := s.repo().Prefix(ctx)
	c := roots.Change{Incomplete: listed.Incomplete, Policies: s.policyPaths()}
	for _, file := range listed.Files {
		for _, name := range []string{file.Path, file.PreviousPath} {
			if name, ok := strings.CutPrefix(name, prefix); ok && name != "" {
				c.Paths = append(c.Paths, name)
			}
		}
	}
	return c
}
