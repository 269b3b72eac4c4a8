package gate

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// Reach says which roots other commits bear on.
type Reach struct {
	Contents *change.Contents
	Config   config.File
	Dir      workdir.Dir
	Tree     *roots.Tree
	Known    []roots.Root
	Linked   []roots.Root // a root is affected by what affects those that it reads
}

// affects reports whether a newer commit changes the root's files, or its entry in the config.
func (r Reach) affects(ctx context.Context, newer change.Newer, root roots.Root) (bool, error) {
	if !newer.Incomplete && len(newer.Paths) == 0 {
		return false, nil
	}
	if r.filesAffect(newer.Change, root) {
		return true, nil
	}
	isChanged := func(name string) bool { return slices.Contains(newer.Paths, name) }
	if !slices.ContainsFunc(r.Dir.Clean(r.Config.Candidates...), isChanged) {
		return false, nil
	}
	later, err := r.Contents.Config(ctx, change.Base{Commit: newer.Commit}, r.Config)
	if err != nil || later.Config == nil { // nothing runs under one that does not parse
		return false, err
	}
	own := r.entriesIn(r.Config.Config, later.Config, root.Path)
	return !slices.EqualFunc(own, r.entriesIn(later.Config, r.Config.Config, root.Path), roots.Root.SameEntry), nil
}

func (r Reach) filesAffect(changed roots.Change, root roots.Root) bool {
	return len(r.Tree.Impact().Affected(roots.WithSources(root, r.Linked), r.Known, changed)) > 0
}

// entriesIn returns the roots that a config has in a directory, to be held against those of the other.
func (r Reach) entriesIn(c, other *config.Config, dir string) []roots.Root {
	return slices.DeleteFunc(r.Tree.Discovery().ToCompare(c, other, []string{dir}), func(root roots.Root) bool { return root.Path != dir })
}
