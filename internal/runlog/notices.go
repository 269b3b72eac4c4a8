package runlog

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
)

// Notices puts into a result what concerns the run as a whole. It is safe for concurrent use.
type Notices struct {
	mu      sync.Mutex
	run     *result.Run
	secrets *secret.Set
}

// NewNotices returns the Notices of a run.
func NewNotices(run *result.Run, secrets *secret.Set) *Notices {
	return &Notices{run: run, secrets: secrets}
}

// Warnf adds a warning, once however many roots give it.
func (n *Notices) Warnf(format string, args ...any) {
	warning := prose.Sentence(n.secrets.Scrub(fmt.Sprintf(format, args...)))
	n.mu.Lock()
	defer n.mu.Unlock()
	if !slices.Contains(n.run.Warnings, warning) {
		n.run.Warnings = append(n.run.Warnings, warning)
	}
}

// Fail fails the run, for the error's own reason or else the fallback.
func (n *Notices) Fail(ctx context.Context, err error, fallback result.Reason) {
	failure := result.FailureOf(ctx, err, fallback)
	failure.Message = prose.Sentence(n.secrets.Scrub(failure.Message))
	n.mu.Lock()
	defer n.mu.Unlock()
	n.run.Failure = failure
}
