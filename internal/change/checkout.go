package change

import (
	"cmp"
	"context"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/git"
)

// Checkout says which commit a run works on. It asks git each time, since an apply can run anything.
type Checkout struct {
	Folder string // from the run's directory: "." unless it is further down

	repo     git.Reader
	workflow *actions.Workflow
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
