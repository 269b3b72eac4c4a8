package terragrunt

import (
	"slices"
	"sync"

	"github.com/tfwarden/tfwarden/internal/memo"
)

// Caches keeps two starts of Terragrunt out of one unit's cache. To read a dependency's outputs, Terragrunt
// fills that unit's cache, or trusts an init there that may be half done. The zero value is ready.
type Caches struct {
	locks memo.Map[string, *sync.Mutex]
}

// hold waits for the caches of a unit and of its dependencies. Theirs can be given back early, once their outputs are read.
func (c *Caches) hold(own string, dependencies []string) (releaseAll, releaseDependencies func()) {
	dirs := slices.Compact(slices.Sorted(slices.Values(append(slices.Clip(dependencies), own)))) // one order, so that none waits in a circle
	for _, dir := range dirs {
		c.lockOf(dir).Lock()
	}
	releaseDependencies = sync.OnceFunc(func() {
		for _, dir := range dirs {
			if dir != own {
				c.lockOf(dir).Unlock()
			}
		}
	})
	releaseAll = func() {
		releaseDependencies()
		c.lockOf(own).Unlock()
	}
	return releaseAll, releaseDependencies
}

func (c *Caches) lockOf(dir string) *sync.Mutex {
	lock, _ := c.locks.Get(dir, func() (*sync.Mutex, error) { return &sync.Mutex{}, nil })
	return lock
}
