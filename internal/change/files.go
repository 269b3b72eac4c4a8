package change

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/git"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// Files lists changed files, relative to the run's directory.
type Files struct {
	baseGiven bool
	policies  []string
	workflow  *actions.Workflow
	repo      git.Reader
	github    *github.Client
	checkout  *Checkout
	pull      *PullRequest
	bases     *Bases

	sinceBase     memo.Value[roots.Change]
	sinceCheckout memo.Value[roots.Change]
}

// SinceBase returns the files in which the checkout differs from the base.
func (f *Files) SinceBase(ctx context.Context) (roots.Change, error) {
	return f.sinceBase.Get(func() (roots.Change, error) { return f.fetchSinceBase(ctx) })
}

// SinceCheckout returns what the branch has changed after the run's commit.
func (f *Files) SinceCheckout(ctx context.Context) (roots.Change, error) {
	return f.sinceCheckout.Get(func() (roots.Change, error) { return f.fetchSinceCheckout(ctx) })
}

func (f *Files) fetchSinceBase(ctx context.Context) (roots.Change, error) {
	base, err := f.bases.Base(ctx)
	if err != nil || base.Commit == "" {
		return roots.Change{Incomplete: true}, err
	}
	if base.Local {
		differing, err := f.repo.Diff(ctx, cmp.Or(f.repo.MergeBase(ctx, base.Commit), base.Commit))
		var listed github.Changes
		for _, file := range differing {
			listed.Files = append(listed.Files, github.ChangedFile{Path: file.Path})
		}
		return f.fromGitHub(ctx, listed), err
	}
	if !f.baseGiven && f.pull.Number != 0 && !advancesBranch(f.workflow) {
		listed, err := f.github.PullRequestFiles(ctx, f.pull.Number)
		return f.fromGitHub(ctx, listed), err
	}
	comparison, err := f.github.Compare(ctx, base.Commit, f.checkout.Commit(ctx))
	forced := f.workflow.Event == "push" && comparison.Status != "ahead" && comparison.Status != "identical"
	if forced {
		comparison.Incomplete = true // it misses what the lost commits did
	}
	return f.fromGitHub(ctx, comparison.Changes), err
}

func (f *Files) fetchSinceCheckout(ctx context.Context) (roots.Change, error) {
	commit := f.checkout.Commit(ctx)
	branch := f.workflow.Branch()
	if f.github == nil {
		tip := f.repo.Commit(ctx, "refs/remotes/origin/"+branch, "refs/heads/"+branch)
		if tip == "" || !f.workflow.Act { // only under act is the checkout the developer's own, and current
			return roots.Change{}, errors.New("there is no `github-token`")
		}
		return roots.Change{Incomplete: tip != commit}, nil
	}
	tip, err := f.github.BranchTip(ctx, branch)
	if err != nil || tip == commit {
		return roots.Change{}, err
	}
	comparison, err := f.github.Compare(ctx, commit, tip)
	if comparison.Status != "ahead" {
		comparison.Incomplete = true
	}
	return f.fromGitHub(ctx, comparison.Changes), err
}

func (f *Files) fromGitHub(ctx context.Context, listed github.Changes) roots.Change {
	prefix, _ := f.repo.Prefix(ctx) // without git the directory is the repository's top
	changed := roots.Change{Incomplete: listed.Incomplete, Policies: f.policies}
	for _, file := range listed.Files {
		for _, name := range []string{file.Path, file.PreviousPath} {
			if name, ok := strings.CutPrefix(name, prefix); ok && name != "" {
				changed.Paths = append(changed.Paths, name)
			}
		}
	}
	return changed
}
