package httpx

import (
	"errors"
	"sync"
	"time"
)

// Once a client's budget is spent, it makes short tries until it has lost the time of so many more.
const (
	shortTimeout  = 3 * time.Second
	maxShortTries = 6
)

var errGivenUp = errors.New("not sent, because the server has stopped answering: run again later")

// timeBudget bounds the time that one client loses to a server that hangs or fails. It is safe for concurrent use.
type timeBudget struct {
	mu   sync.Mutex
	left time.Duration // negative during the short tries
}

// nextTimeout returns how long the next try may take, or errGivenUp.
func (b *timeBudget) nextTimeout(usual time.Duration) (time.Duration, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	short := min(usual, shortTimeout)
	if b.left <= -maxShortTries*short {
		return 0, errGivenUp
	}
	return min(usual, max(b.left, short)), nil
}

// charge records a try that failed, or the pause after one.
func (b *timeBudget) charge(lost time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.left -= lost
}

// outlasts reports whether there is time for another try after a pause.
func (b *timeBudget) outlasts(pause time.Duration) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.left > pause
}
