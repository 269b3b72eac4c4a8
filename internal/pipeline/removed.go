package pipeline

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// removedRoots judges the roots that the change deletes. No plan can show what
// that orphans.
func (s *session) removedRoots(ctx context.Context) ([]result.Root, error) {
	gone, err := s.findRemoved(ctx)
	if err != nil {
		return nil, fmt.Errorf("find out whether the change deletes a root: %w. Give the job `contents: read` and `pull-requests: read`", err)
	}
	gone = slices.DeleteFunc(gone, func(root roots.Root) bool {
		return len(s.Roots) == 0 && s.Command != result.CommandReport &&
			!slices.ContainsFunc(s.relativeAll(s.WorkingDirectory), func(glob string) bool { return doublestar.MatchUnvalidated(glob, root.Path) })
	})
	if len(gone) == 0 {
		return nil, nil
	}
	c := s.newCase()
	if c.Rules, err = s.rules(); err != nil {
		return nil, err
	}
	judged := make([]result.Root, len(gone))
	for i, root := range gone {
		judged[i] = result.Root{Name: root.Name, Path: root.Path, Removed: true}
		guard.JudgeRemoval(&judged[i], c)
	}
	return judged, nil
}

func (s *session) findRemoved(ctx context.Context) ([]roots.Root, error) {
	change, err := s.changes()
	if err != nil {
		return nil, err
	}
	if b, _ := s.base(); change.Incomplete && b.commit != "" {
		s.warn("GitHub lists only some of the changed files, so a deleted root may go unnoticed. Check out with `fetch-depth: 0` to have git list them")
	}
	var gone []roots.Root
	wereListed := len(s.config.Roots) > 0
	if s.editsConfig(change) {
		before, err := s.configuredBefore(ctx)
		if err != nil {
			return nil, err
		}
		if wereListed = len(before) > 0; !wereListed {
			s.noteUnlisted()
		}
		gone = slices.DeleteFunc(before, func(old roots.Root) bool {
			if len(s.config.Roots) == 0 { // from now on it is discovered
				return s.tree.Module(old.Path).Files > 0 && old.Workspace == "" && len(old.VarFiles)+len(old.BackendConfig) == 0
			}
			return slices.ContainsFunc(s.config.Roots, func(entry config.Root) bool { return roots.New(entry).SameAs(old) })
		})
	}
	if wereListed {
		return gone, nil
	}
	// A sparse checkout lacks directories that the commit has.
	emptied := slices.DeleteFunc(s.tree.Emptied(change.Paths), func(dir string) bool {
		return s.repo().Has(ctx, dir, roots.IsConfig)
	})
	if len(emptied) == 0 {
		return gone, nil
	}
	b, _ := s.base() // the changes came from it
	old := map[string][]byte{}
	for _, file := range change.Paths {
		if !roots.IsConfig(path.Base(file)) {
			continue
		}
		data, found, err := s.baseFile(ctx, b, file)
		if err != nil {
			return nil, err
		} else if found {
			old[file] = data
		}
	}
	for _, dir := range roots.WereRoots(emptied, old) {
		gone = append(gone, roots.New(config.Root{Path: dir}))
	}
	return gone, nil
}

// noteUnlisted warns when a change starts to list the roots and leaves some out.
func (s *session) noteUnlisted() {
	if len(s.config.Roots) == 0 {
		return
	}
	dirs, _ := s.tree.Discover() // what cannot be read was no root before either
	dirs = slices.DeleteFunc(dirs, func(dir string) bool {
		return slices.ContainsFunc(s.config.Roots, func(entry config.Root) bool { return path.Clean(entry.Path) == dir })
	})
	if len(dirs) > 0 {
		s.warn("the new list of `roots` leaves out %s, which will no longer be planned or checked", prose.Codes(dirs, 20))
	}
}
