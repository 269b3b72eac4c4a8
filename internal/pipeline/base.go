package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/git"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/prose"
)

// base is the commit that a change is compared with.
type base struct {
	commit string // "" if there is none, or no way to know it
	exists bool   // the run has one, which a scheduled or manual run has not
	local  bool   // it is in the checkout's git
}

func (s *session) repo() git.Repo { return git.Repo{Dir: s.Dir, Environ: s.Environ} }

// findBase returns the tip of a pull request's target, a merge group's base, or
// what a push is compared with.
func (s *session) findBase(ctx context.Context) (base, error) {
	w := s.Workflow
	switch {
	case s.Base != "":
		b := s.baseAt(ctx, s.Base, "refs/remotes/origin/"+s.Base)
		if !b.local {
			b.commit = strings.TrimPrefix(b.commit, "origin/") // GitHub has no remotes
		}
		if b.commit == "" {
			return b, fmt.Errorf("git has no commit %s, and there is no token to ask GitHub. Check `base`, or fetch it", prose.Code(s.Base))
		}
		return b, nil
	case w.Event == "merge_group":
		return s.baseAt(ctx, w.BaseSHA), nil
	case w.Event == "push":
		return s.pushBase(ctx)
	case w.Merged:
		return s.baseAt(ctx, w.BaseSHA), nil // the branch's tip has the change in it by now
	case w.BaseRef != "":
		return s.tipOf(ctx, w.BaseRef)
	}
	switch pr, err := s.pullRequest(); {
	case err != nil:
		return base{}, err
	case pr != nil && pr.Open:
		return s.tipOf(ctx, pr.BaseRef)
	}
	return base{exists: !w.Active}, nil
}

// baseAt finds a revision in git under one of its names, or leaves it to the API.
func (s *session) baseAt(ctx context.Context, names ...string) base {
	if commit := s.repo().Commit(ctx, names...); commit != "" {
		return base{commit, true, true}
	} else if s.github != nil {
		return base{names[0], true, false}
	}
	return base{exists: true}
}

// tipOf asks GitHub first: on a reused runner, git's idea of a branch can be weeks old.
func (s *session) tipOf(ctx context.Context, branch string) (base, error) {
	var err error
	if s.github != nil {
		var tip string
		if tip, err = s.github.BranchTip(ctx, branch); err == nil {
			return s.baseAt(ctx, tip), nil
		}
	}
	known := []string{s.mergedOnto(ctx), "refs/remotes/origin/" + branch, "refs/heads/" + branch}
	if branch == s.Workflow.BaseRef {
		known = slices.Insert(known, 2, s.Workflow.BaseSHA)
	}
	if commit := s.repo().Commit(ctx, known...); commit != "" {
		return base{commit, true, true}, nil
	}
	return base{exists: true}, err
}

// mergedOnto returns the tip that the checkout was made on, if it is a pull
// request's test merge.
func (s *session) mergedOnto(ctx context.Context) string {
	if parents := s.repo().Parents(ctx, "HEAD"); len(parents) == 2 && parents[1] == s.Workflow.HeadSHA {
		return parents[0]
	}
	return ""
}

// forkPoint returns the last commit of the base that the checkout has in it.
func (s *session) forkPoint(ctx context.Context, b base) (base, error) {
	fork := cmp.Or(s.mergedOnto(ctx), s.repo().MergeBase(ctx, b.commit))
	if fork == "" && s.github != nil && s.Workflow.Event != "push" && s.Workflow.Event != "merge_group" {
		comparison, err := s.github.Compare(ctx, b.commit, s.commit(ctx))
		if err != nil && !github.NotFound(err) { // a commit that was never pushed has no other
			return b, err
		}
		fork = comparison.MergeBase
	}
	if fork == "" {
		return b, nil
	}
	return s.baseAt(ctx, fork), nil
}

// pushBase goes back to the last run that succeeded, since GitHub drops queued
// runs and a failed one leaves its work undone.
func (s *session) pushBase(ctx context.Context) (base, error) {
	w, last := s.Workflow, ""
	// Compared with its own last commit, a branch could loosen its guard by pushing twice.
	if why, err := s.distrust(ctx); err == nil && why != "" && w.DefaultBranch != "" && w.DefaultBranch != w.Branch() {
		return s.tipOf(ctx, w.DefaultBranch)
	}
	if s.github != nil && w.RunID != 0 && w.Branch() != "" {
		var err error
		if last, err = s.github.LastSuccessfulRun(ctx, w.RunID, w.Branch()); github.Forbidden(err) || github.NotFound(err) {
			s.warn("this push is compared with the commit before it, so the changes of a dropped or failed run are missed. " +
				"Give the job `actions: read` to compare with the last run that succeeded")
		} else if err != nil {
			return base{}, err
		}
	}
	if last == w.SHA {
		last = ""
	}
	switch commit := cmp.Or(last, w.BaseSHA); {
	case commit != "":
		return s.baseAt(ctx, commit), nil
	case w.DefaultBranch != "" && w.DefaultBranch != w.Branch(): // a new trusted branch
		return s.tipOf(ctx, w.DefaultBranch)
	}
	return base{exists: s.github == nil}, nil
}

// baseFile reads a file as it is in the base.
func (s *session) baseFile(ctx context.Context, b base, name string) (content []byte, found bool, err error) {
	file := s.abs(name)
	repo := git.Repo{Dir: filepath.Dir(file), Environ: s.Environ}
	for !isDir(repo.Dir) { // the change may have deleted it
		repo.Dir = filepath.Dir(repo.Dir)
	}
	if repo.Commit(ctx, b.commit) != "" {
		if content, found, err = repo.File(ctx, b.commit, relative(repo.Dir, file)); err == nil || s.github == nil {
			return content, found, err
		}
	}
	inRepo := s.inWorkspace(name)
	if prefix, ok := repo.Prefix(ctx); ok {
		inRepo = path.Join(prefix, relative(repo.Dir, file))
	}
	switch {
	case strings.HasPrefix(inRepo, "../") || s.github == nil && b.local:
		return nil, false, nil // it is outside the repository
	case s.github == nil:
		return nil, false, errors.New("it is not in git, and there is no token to ask GitHub")
	}
	return s.github.File(ctx, b.commit, inRepo)
}

// commit is the commit that is checked out.
func (s *session) commit(ctx context.Context) string {
	return cmp.Or(s.repo().Commit(ctx, "HEAD"), s.Workflow.SHA)
}
