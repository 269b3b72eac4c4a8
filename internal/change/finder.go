package change

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/git"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// Finder finds the checkout of a job that gave the checkout action a path.
type Finder struct {
	Dir      workdir.Dir
	Workflow *actions.Workflow
	Git      func(dir string) git.Reader
	Planned  []string // the directories that the inputs name, if any
}

// Folder returns the checkout's, or ".". Of several checkouts of the repository, the one that is planned counts.
func (f Finder) Folder(ctx context.Context) string {
	if !f.Workflow.Active {
		return "."
	}
	holder := f.holderOfPlanned()
	if holder != "." && (f.hasEventsCommit(ctx, holder) || f.hasOwnOrigin(ctx, holder)) {
		return holder
	}
	if workdir.IsDir(f.Dir.Abs(".git")) || f.in(".").Commit(ctx, "HEAD") != "" {
		return "."
	}
	return f.search(ctx, holder)
}

// search is for a workspace that is not a checkout itself.
func (f Finder) search(ctx context.Context, holder string) string {
	var folders []string
	gitDirs, _ := doublestar.Glob(f.Dir.FS(), "{*,*/*,*/*/*,*/*/*/*}/.git") // what cannot be read is no checkout
	for _, gitDir := range gitDirs {
		folders = append(folders, path.Dir(gitDir))
	}
	for _, wanted := range []string{f.Workflow.HeadSHA, f.Workflow.SHA} {
		at := slices.IndexFunc(folders, func(folder string) bool { return wanted != "" && f.in(folder).Commit(ctx, "HEAD") == wanted })
		if at >= 0 {
			return folders[at]
		}
	}
	// On issue_comment the event names neither commit, and a fork can have any name.
	own := slices.DeleteFunc(folders, func(folder string) bool { return !f.hasOwnOrigin(ctx, folder) })
	switch {
	case len(own) == 1:
		return own[0]
	case len(own) == 0 && f.Workflow.PullRequest != 0:
		return holder
	}
	return "."
}

// holderOfPlanned returns the folder of the one repository that has all the planned directories, or ".".
func (f Finder) holderOfPlanned() string {
	var holders []string
	for _, dir := range f.Dir.Clean(f.Planned...) {
		for dir != "." && path.Base(dir) != ".." && dir != "/" && !workdir.IsDir(f.Dir.Abs(path.Join(dir, ".git"))) {
			dir = path.Dir(dir)
		}
		holders = append(holders, dir)
	}
	holders = slices.Compact(holders)
	if len(holders) != 1 || path.Base(holders[0]) == ".." || holders[0] == "/" {
		return "."
	}
	return holders[0]
}

func (f Finder) in(folder string) git.Reader { return f.Git(f.Dir.Abs(folder)) }

// hasEventsCommit also knows a test merge that is not the event's.
func (f Finder) hasEventsCommit(ctx context.Context, folder string) bool {
	w := f.Workflow
	head := f.in(folder).Commit(ctx, "HEAD")
	return head != "" && (head == w.SHA || head == w.HeadSHA || slices.Contains(f.in(folder).Parents(ctx, head), w.HeadSHA))
}

// hasOwnOrigin reports whether the origin is the workflow's repository or, for a pull request, is named like a fork of it.
func (f Finder) hasOwnOrigin(ctx context.Context, folder string) bool {
	origin := f.in(folder).Origin(ctx)
	if f.Workflow.PullRequest != 0 {
		return origin != "" && strings.EqualFold(path.Base(origin), path.Base(f.Workflow.Repository))
	}
	return origin != "" && strings.EqualFold(origin, f.Workflow.Repository)
}
