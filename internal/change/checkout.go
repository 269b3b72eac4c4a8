package change

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/git"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// Checkout says which commit a run works on. It asks git each time, since an apply can run anything.
type Checkout struct {
	Folder string // from the run's directory: "." unless it is further down

	repo     git.Reader
	workflow *actions.Workflow
}

// FindCheckout follows a job that gave the checkout action a path, and else returns ".".
func FindCheckout(ctx context.Context, dir workdir.Dir, w *actions.Workflow, open func(dir string) git.Reader) string {
	if !w.Active || workdir.IsDir(dir.Abs(".git")) || open(dir.Path).Commit(ctx, "HEAD") != "" {
		return "."
	}
	nested, _ := doublestar.Glob(dir.FS(), "{*,*/*,*/*/*,*/*/*/*}/.git") // what cannot be read is no checkout
	for _, wanted := range []string{w.HeadSHA, w.SHA} {
		for _, gitDir := range nested {
			folder := path.Dir(gitDir)
			if wanted != "" && open(dir.Abs(folder)).Commit(ctx, "HEAD") == wanted {
				return folder
			}
		}
	}
	// On issue_comment the event names neither commit.
	var own []string
	for _, gitDir := range nested {
		folder := path.Dir(gitDir)
		if isOwnRepository(w, open(dir.Abs(folder)).Origin(ctx)) {
			own = append(own, folder)
		}
	}
	if len(own) == 1 {
		return own[0]
	}
	return "."
}

// isOwnRepository reports whether origin is the workflow's repository or, for a pull request, is named like a fork of it.
func isOwnRepository(w *actions.Workflow, origin string) bool {
	if w.PullRequest != 0 {
		return origin != "" && strings.EqualFold(path.Base(origin), path.Base(w.Repository))
	}
	return origin != "" && strings.EqualFold(origin, w.Repository)
}

// Commit is the commit that is checked out, or without git the event's.
func (c *Checkout) Commit(ctx context.Context) string {
	return cmp.Or(c.repo.Commit(ctx, "HEAD"), c.workflow.SHA)
}

// InGit reports whether git has a commit checked out.
func (c *Checkout) InGit(ctx context.Context) bool { return c.repo.Commit(ctx, "HEAD") != "" }

// mergedOnto returns the tip that the checkout was made on, if it is a pull
// request's test merge.
func (c *Checkout) mergedOnto(ctx context.Context) string {
	parents := c.repo.Parents(ctx, "HEAD")
	if len(parents) == 2 && parents[1] == c.workflow.HeadSHA {
		return parents[0]
	}
	return ""
}

// Committed returns the checked-out commit as a Base to read files from, if the
// job's own steps may have rewritten them since.
func (c *Checkout) Committed(ctx context.Context) (Base, bool) {
	if !c.workflow.Active || c.workflow.Act { // a developer's uncommitted edits are part of the change
		return Base{}, false
	}
	head := c.repo.Commit(ctx, "HEAD")
	return Base{Commit: head, Exists: true, Local: true}, head != ""
}
