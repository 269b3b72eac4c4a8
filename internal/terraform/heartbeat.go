package terraform

import (
	"fmt"
	"sync"
	"time"
)

const heartbeatEvery = 10 * time.Second

// heartbeat reports progress until the function that it returns is called.
func (r *Runner) heartbeat(status func() string) (stop func()) {
	start := time.Now()
	ticker := time.NewTicker(heartbeatEvery)
	done := make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() {
		for {
			select {
			case <-ticker.C:
				r.settings.Heartbeat(fmt.Sprintf("%s (%s)", status(), time.Since(start).Round(time.Second)))
			case <-done:
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		wg.Wait()
	}
}
