package github

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tfwarden/tfwarden/internal/httpx"
)

// clockSlack allows for GitHub's servers disagreeing about the time.
const clockSlack = time.Minute

// createOnce makes something exactly once, though GitHub has no idempotency keys and a request that fails may still
// have been carried out. After such a failure find looks for the thing, and create runs again only if it isn't there.
// find must pass over anything made before since: that is an earlier run's twin, not this call's work.
func createOnce[T any](
	ctx context.Context, c *Client,
	create func(context.Context) (T, error),
	find func(since time.Time) (T, bool, error),
) (T, error) {
	var none T
	var since time.Time
	if now, known := c.Now(); known {
		since = now.Add(-clockSlack)
	}
	for retries := 0; ; retries++ {
		made, err := create(httpx.Once(ctx))
		if err == nil {
			return made, nil
		}
		err = explain(err)
		if notCarriedOut(err) {
			return none, err
		}
		// Pausing first gives a slow write the time to show.
		if err := c.policy.Pause(ctx, retries); err != nil {
			return none, err
		}
		made, found, findErr := find(since)
		switch {
		case findErr != nil:
			return none, fmt.Errorf("%w; not tried again, since it may have arrived: %w", err, findErr)
		case found:
			return made, nil
		case retries+1 >= c.policy.MaxTries():
			return none, err
		}
	}
}

func notCarriedOut(err error) bool {
	var limit *httpx.RateLimitError
	return refused(err) || errors.As(err, &limit) || errors.Is(err, httpx.ErrRedirect)
}

// sameText compares what was sent with what GitHub kept, which need not have the same line ends or outer space.
func sameText(a, b string) bool {
	normal := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
	return normal(a) == normal(b)
}
