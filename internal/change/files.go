package change

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// maxUnsettled is how many runs since the last green one are compared with, one
// request each. After more, every root counts as affected.
const maxUnsettled = 5

// Status is how a changed file differs from the base.
type Status int

// The statuses.
const (
	Edited    Status = iota // or deleted: the base has a version of it
	Added                   // the base has none
	Untracked               // git has none, so a step of the job may have made it
)

// Listing is the files that differ from a commit, relative to the run's directory.
type Listing map[string]Status

// Files lists changed files. A list is whole, or an error.
type Files struct {
	policies []string
	workflow *actions.Workflow
	github   *github.Client
	lister   lister
	checkout *Checkout
	bases    *Bases
	runs     *Runs

	sinceBase     memo.Value[Listing]
	sinceCheckout memo.Value[Newer]
}

// SinceBase returns the files in which the checkout differs from the base. It
// is nil if there is no base to compare with.
func (f *Files) SinceBase(ctx context.Context) (Listing, error) {
	return f.sinceBase.Get(func() (Listing, error) {
		base, err := f.bases.Base(ctx)
		if err != nil || base.Commit == "" {
			return nil, err
		}
		return f.lister.since(ctx, base)
	})
}

// Pending returns the files whose roots may not be as the checkout has them. Beside
// those since the base, these are the files that a run which did not succeed may
// have applied in another version, though the branch has since taken that back.
func (f *Files) Pending(ctx context.Context) (roots.Change, error) {
	sinceBase, err := f.SinceBase(ctx)
	if err != nil || sinceBase == nil {
		return roots.Change{Incomplete: true}, err
	}
	unsettled, err := f.unsettled(ctx)
	if err != nil || len(unsettled) > maxUnsettled {
		return roots.Change{Incomplete: true}, err
	}
	pending := maps.Clone(sinceBase)
	for _, commit := range unsettled {
		listing, err := f.lister.since(ctx, f.bases.ancestor(ctx, commit))
		if github.Unavailable(err) {
			return roots.Change{}, err
		}
		if err != nil { // a forced push may have lost the commit for good
			return roots.Change{Incomplete: true}, ctx.Err()
		}
		maps.Copy(pending, listing)
	}
	return f.AsChange(pending), nil
}

// AsChange returns a listing as package roots takes it.
func (f *Files) AsChange(listing Listing) roots.Change {
	return roots.Change{Paths: slices.Sorted(maps.Keys(listing)), Policies: f.policies}
}

// unsettled returns the commits that the branch has been at since its last green run.
func (f *Files) unsettled(ctx context.Context) ([]string, error) {
	base, err := f.bases.Base(ctx)
	if err != nil || !base.Pushed {
		return nil, err
	}
	history, err := f.runs.History(ctx)
	if history.LastGreen == "" {
		return nil, err // the base is the commit before, and nothing older is looked at
	}
	known := []string{base.Commit, f.workflow.SHA}
	return slices.DeleteFunc(slices.Clone(history.SinceGreen), func(commit string) bool { return slices.Contains(known, commit) }), err
}

// Newer is what a branch has after the run's commit.
type Newer struct {
	roots.Change
	Tip     string // "" if that is the run's commit, or there is no token
	Dropped bool   // the branch no longer has the run's commit
}

// SinceCheckout returns what the branch has changed after the run's commit.
func (f *Files) SinceCheckout(ctx context.Context) (Newer, error) {
	return f.sinceCheckout.Get(func() (Newer, error) { return f.fetchSinceCheckout(ctx) })
}

// ErrNoToken says that only GitHub knows the answer.
var ErrNoToken = errors.New("there is no `github-token`")

func (f *Files) fetchSinceCheckout(ctx context.Context) (Newer, error) {
	commit := f.checkout.Commit(ctx)
	branch := f.workflow.Branch()
	if f.github == nil {
		tip := f.lister.repo.Commit(ctx, "refs/remotes/origin/"+branch, "refs/heads/"+branch)
		if tip == "" || !f.workflow.Act { // only under act is the checkout the developer's own, and current
			return Newer{}, ErrNoToken
		}
		return Newer{Change: roots.Change{Incomplete: tip != commit}}, nil
	}
	tip, err := f.github.BranchTip(ctx, branch)
	if err != nil || tip == commit {
		return Newer{}, err
	}
	comparison, err := f.github.CompareFiles(ctx, commit, tip)
	if err != nil {
		return Newer{}, err
	}
	newer := Newer{Change: f.AsChange(f.lister.fromGitHub(ctx, comparison.Files)), Tip: tip, Dropped: comparison.Status != "ahead"}
	newer.Incomplete = comparison.Incomplete || newer.Dropped
	return newer, nil
}

// isLeftover reports whether an untracked file is one that the tool or tfwarden leaves in a checkout.
func isLeftover(file string) bool {
	return strings.Contains(path.Base(file), ".tfstate") || slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
		return roots.Foreign(name) || name == "tfwarden-reports"
	})
}
