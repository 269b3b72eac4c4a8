package httpx

import (
	"errors"
	"sync"
	"time"
)

// Once a client's budget is spent, it makes short tries until so many of them have timed out too.
const (
	shortTimeout  = 3 * time.Second
	maxShortTries = 6
)

var errGivenUp = errors.New("not sent, because the server has stopped answering: run again later")

// timeBudget bounds the time that one client loses to a server that hangs. It is safe for concurrent use.
type timeBudget struct {
	mu            sync.Mutex
	left          time.Duration
	shortTimeouts int
}

// nextTimeout returns how long the next try may take, or errGivenUp.
func (b *timeBudget) nextTimeout(usual time.Duration) (time.Duration, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.shortTimeouts >= maxShortTries {
		return 0, errGivenUp
	}
	return min(usual, max(b.left, shortTimeout)), nil
}

// charge records a try that timed out.
func (b *timeBudget) charge(lost time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.left <= 0 {
		b.shortTimeouts++
		return
	}
	b.left -= lost
}

func (b *timeBudget) spent() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.left <= 0
}
