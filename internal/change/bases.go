package change

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/git"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/runlog"
)

// Base is a commit that a change is compared with.
type Base struct {
	Commit string // "" if there is none, or no way to know it
	Exists bool   // the run has one, which a scheduled or manual run has not
	Local  bool   // it is in the checkout's git

	// Ancestor says that the change starts at this very commit, and not where the
	// two parted. After a forced push it is no longer in the checkout's history.
	Ancestor bool
	// Pushed says that the change is a push to a trusted branch, and so is merged.
	Pushed bool
}

// Bases looks up the run's base, and other commits to compare with.
type Bases struct {
	given    string
	workflow *actions.Workflow
	repo     git.Reader
	github   *github.Client
	checkout *Checkout
	pull     *PullRequest
	trust    *Trust
	log      *runlog.Log
	runs     *Runs

	base  memo.Value[Base]
	forks memo.Map[string, Base]
}

// Base returns the base that ChooseBase picks.
func (b *Bases) Base(ctx context.Context) (Base, error) {
	return b.base.Get(func() (Base, error) {
		facts, err := b.facts(ctx)
		if err != nil {
			return Base{}, err
		}
		choice := ChooseBase(facts)
		base, err := b.resolve(ctx, choice)
		b.log.Debugf("base: %s at %s, because %s", cmp.Or(choice.Ref, "none"), cmp.Or(base.Commit, "no commit"), choice.Why)
		return base, err
	})
}

// facts fetches only what the choice can depend on.
func (b *Bases) facts(ctx context.Context) (Facts, error) {
	facts := Facts{Given: b.given, Workflow: b.workflow, HasToken: b.github != nil}
	if facts.lacksTarget() {
		pull, err := b.pull.Get(ctx)
		if pull != nil && pull.Open {
			facts.OpenTarget = pull.BaseRef
		}
		return facts, err
	}
	if !facts.isPush() {
		return facts, nil
	}
	// Trust fails only without a default branch, and then there is none to compare with.
	verdict, err := b.trust.Check(ctx)
	facts.Untrusted = err == nil && !verdict.Trusted
	if facts.pushesToUntrustedBranch() {
		return facts, nil
	}
	history, err := b.runs.History(ctx)
	facts.LastGreen = history.LastGreen
	return facts, err
}

func (b *Bases) resolve(ctx context.Context, choice Choice) (Base, error) {
	switch choice.Kind {
	case Revision:
		return b.named(ctx, choice.Ref)
	case Commit:
		base := b.ancestor(ctx, choice.Ref)
		base.Pushed = b.workflow.Event == "push"
		return base, nil
	case Tip:
		return b.TipOf(ctx, choice.Ref)
	default:
		return Base{Exists: choice.Kind == Unknown}, nil
	}
}

func (b *Bases) named(ctx context.Context, revision string) (Base, error) {
	base := b.at(ctx, revision, "refs/remotes/origin/"+revision)
	if !base.Local {
		base.Commit = strings.TrimPrefix(base.Commit, "origin/") // GitHub has no remotes
	}
	if base.Commit == "" {
		return base, fmt.Errorf("git has no commit %s, and there is no token to ask GitHub. Check `base`, or fetch it", prose.Code(revision))
	}
	return base, nil
}

// at finds a revision in git under one of its names, or leaves it to the API.
func (b *Bases) at(ctx context.Context, names ...string) Base {
	if commit := b.repo.Commit(ctx, names...); commit != "" {
		return Base{Commit: commit, Exists: true, Local: true}
	}
	if b.github != nil {
		return Base{Commit: names[0], Exists: true}
	}
	return Base{Exists: true}
}

func (b *Bases) ancestor(ctx context.Context, commit string) Base {
	base := b.at(ctx, commit)
	base.Ancestor = true
	return base
}

// TipOf returns a branch's newest commit. It asks GitHub first: on a reused
// runner, git's idea of a branch can be weeks old.
func (b *Bases) TipOf(ctx context.Context, branch string) (Base, error) {
	if b.github == nil {
		return b.tipInGit(ctx, branch), nil
	}
	tip, err := b.github.BranchTip(ctx, branch)
	if err == nil {
		return b.at(ctx, tip), nil
	}
	if base := b.tipInGit(ctx, branch); base.Local {
		return base, nil
	}
	return Base{Exists: true}, err
}

func (b *Bases) tipInGit(ctx context.Context, branch string) Base {
	commit := b.repo.Commit(ctx, tipCandidates(b.workflow, branch, b.checkout.mergedOnto(ctx))...)
	return Base{Commit: commit, Exists: true, Local: commit != ""}
}

// ForkPoint returns where the change left the base, which may have moved on since.
func (b *Bases) ForkPoint(ctx context.Context, base Base) (Base, error) {
	if base.Ancestor {
		return base, nil
	}
	return b.forks.Get(base.Commit, func() (Base, error) { return b.findFork(ctx, base) })
}

func (b *Bases) findFork(ctx context.Context, base Base) (Base, error) {
	fork := cmp.Or(b.checkout.mergedOnto(ctx), b.repo.MergeBase(ctx, base.Commit))
	if fork == "" && b.github != nil {
		comparison, err := b.github.CompareFiles(ctx, base.Commit, b.checkout.Commit(ctx))
		if err != nil && !github.NotFound(err) { // a commit that was never pushed has no other
			return base, err
		}
		fork = comparison.MergeBase
	}
	if found := b.at(ctx, fork); fork != "" && found.Commit != "" {
		return found, nil
	}
	return base, nil
}
