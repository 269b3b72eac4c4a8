package command

import (
	"sync"

	"github.com/tfwarden/tfwarden/internal/runlog"
)

// background asks GitHub ahead of need. Each answer, or its failure, is kept by
// whatever fetches it, and so comes to light where it is needed.
type background struct {
	log     *runlog.Log
	running sync.WaitGroup
}

func (b *background) start(fetch func()) {
	b.running.Go(func() {
		_ = b.log.Recover(func() error { // a panic is kept too
			fetch()
			return nil
		})
	})
}

// wait keeps a request from outliving the command.
func (b *background) wait() { b.running.Wait() }
