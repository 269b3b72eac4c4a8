package command

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/tfwarden/tfwarden/internal/result"
)

// sideBySide takes the roots through two phases, and returns their results.
// Every init comes first: one may rewrite a cached provider, which must not
// happen while another root's plan runs it. then runs for a root that failed too.
func sideBySide(ctx context.Context, s *setup, runs []*rootRun, initialise func(context.Context, *rootRun) error, then func(*rootRun)) []result.Root {
	limit := cmp.Or(s.options.Concurrency, runtime.NumCPU())
	inParallel(len(runs), limit, func(i int) { runs[i].do(ctx, initialise) })
	results := make([]result.Root, len(runs))
	inParallel(len(runs), limit, func(i int) {
		runs[i].attempt(ctx, func() error {
			then(runs[i])
			return nil
		})
		results[i] = runs[i].finish(s)
	})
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
