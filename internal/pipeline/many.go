package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfwarden/tfwarden/internal/result"
)

// planAll plans the roots side by side, and hands each plan to conclude. Every
// init comes first: one may rewrite a cached provider, which must not happen
// while another root's plan runs it.
func (s *session) planAll(ctx context.Context, jobs []*job, conclude func(*job)) {
	s.parallel(jobs, func(j *job) { j.step(ctx, result.ReasonInit, j.prepare) })
	s.parallel(jobs, func(j *job) {
		j.step(ctx, result.ReasonPlan, j.obtain)
		conclude(j)
		j.finish()
	})
}

func (s *session) parallel(jobs []*job, work func(*job)) {
	var group errgroup.Group
	if group.SetLimit(runtime.NumCPU()); s.Concurrency > 0 {
		group.SetLimit(s.Concurrency)
	}
	for _, j := range jobs {
		group.Go(func() error {
			work(j)
			return nil
		})
	}
	_ = group.Wait() // each job keeps its own failure
}

// providerCache lets inits share one cache, which the tools do not lock. An
// init that may write to it runs alone. One whose lock file has been through an
// init unchanged only reads, and runs beside others.
type providerCache struct {
	lock sync.RWMutex
	warm sync.Map // of lock files' contents
	dirs memo[string, *sync.Mutex]
}

func (j *job) initialise(ctx context.Context) error {
	// Environments on one directory write the same lock file.
	dir, _ := j.cache.dirs.get(j.root.Path, func() (*sync.Mutex, error) { return &sync.Mutex{}, nil })
	dir.Lock()
	defer dir.Unlock()
	if !j.tree.NeedsProviders(j.root.Path) && len(j.committedLock) == 0 {
		return j.runner.Init(ctx)
	}
	before := j.readLock()
	if _, warm := j.cache.warm.Load(string(before)); !warm {
		j.cache.lock.Lock()
		if _, warm = j.cache.warm.Load(string(before)); !warm { // nobody got there while we waited
			defer j.cache.lock.Unlock()
			return j.initAlone(ctx, before)
		}
		j.cache.lock.Unlock()
	}
	j.cache.lock.RLock()
	err := j.quietly(func() error { return j.runner.Init(ctx) })
	j.cache.lock.RUnlock()
	if err == nil && slices.Equal(before, j.readLock()) {
		return nil
	}
	// It needed more than its lock file said, and so may have written beside another.
	j.cache.lock.Lock()
	defer j.cache.lock.Unlock()
	return j.initAlone(ctx, before)
}

func (j *job) initAlone(ctx context.Context, lock []byte) error {
	err := j.runner.Init(ctx)
	if err == nil && len(lock) > 0 && slices.Equal(lock, j.readLock()) {
		j.cache.warm.Store(string(lock), true)
	}
	return err
}

// cacheEnvironment points a root among several at the shared provider cache.
func (j *job) cacheEnvironment() ([]string, error) {
	if len(j.run.Roots) == 1 {
		return nil, nil
	}
	dir := j.variable("TF_PLUGIN_CACHE_DIR")
	if dir == "" {
		dir = filepath.Join(j.cacheDir(), "providers")
	}
	if err := os.MkdirAll(j.abs(dir), 0o755); err != nil {
		return nil, fmt.Errorf("make the provider cache: %w. Set `TF_PLUGIN_CACHE_DIR` to a folder that can be written", err)
	}
	environ := []string{"TF_PLUGIN_CACHE_DIR=" + j.abs(dir)}
	if len(j.committedLock) == 0 { // with no checksums to hold it to, the tool would download each provider again
		environ = append(environ, "TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE=true")
	}
	return environ, nil
}
