package command

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/tfwarden/tfwarden/internal/result"
)

// phases are what a command does with roots that run side by side. Each phase ends for all of them before the next starts.
type phases struct {
	// initialise may rewrite a cached provider, which must not happen while another root's plan runs it.
	initialise func(context.Context, *rootRun) error
	// plan learns the root's secrets, which may stand unmarked in another's. It may be nil.
	plan func(context.Context, *rootRun) error
	// compare runs once, for what needs the plans of all the roots. It may be nil.
	compare func()
	// conclude prints and judges. It runs for a root that has failed too.
	conclude func(*rootRun)
}

// sideBySide takes the roots through the phases, and returns their results.
func sideBySide(ctx context.Context, s *setup, runs []*rootRun, p phases) []result.Root {
	forEachRoot(ctx, s, runs, p.initialise)
	if p.plan != nil {
		forEachRoot(ctx, s, runs, p.plan)
	}
	if p.compare != nil {
		p.compare()
	}
	return concludeAll(ctx, s, runs, p.conclude)
}

// forEachRoot does one phase's work for the roots that have not failed, side by side.
func forEachRoot(ctx context.Context, s *setup, runs []*rootRun, work func(context.Context, *rootRun) error) {
	inParallel(len(runs), concurrency(s.options), func(i int) { runs[i].do(ctx, work) })
}

func concurrency(o Options) int { return cmp.Or(o.Concurrency, runtime.NumCPU()) }

func concludeAll(ctx context.Context, s *setup, runs []*rootRun, conclude func(*rootRun)) []result.Root {
	results := make([]result.Root, len(runs))
	inParallel(len(runs), concurrency(s.options), func(i int) {
		runs[i].attempt(ctx, func() error {
			conclude(runs[i])
			return nil
		})
		runs[i].close(s)
		results[i] = runs[i].finish()
	})
	s.step.MaskLater(s.secrets.Values())
	return results
}

func inParallel(count, limit int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(limit)
	for i := range count {
		group.Go(func() error {
			work(i)
			return nil
		})
	}
	_ = group.Wait() // each root keeps its own failure
}
