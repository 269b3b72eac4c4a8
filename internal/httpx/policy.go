package httpx

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-cleanhttp"
)

const (
	defaultTimeout       = 30 * time.Second
	defaultTimeoutBudget = time.Minute
	defaultTries         = 4
)

// Policy says how long and how often a call is tried. The zero value is the default.
type Policy struct {
	// Timeout bounds one try, the reply's body included. The default is 30 s.
	Timeout time.Duration
	// TimeoutBudget is the time that one client may lose in tries that fail, and in the pauses after them. The default
	// is 60 s. After that each call gets one try of 3 s, and once those have lost 18 s, calls fail at once.
	TimeoutBudget time.Duration
	// Tries is the most times that one request is sent. The default is 4.
	Tries int
	// Pace turns each wait between tries into the time really waited. Nil waits in full.
	Pace func(wait time.Duration) time.Duration
	// Transport is nil for the network. Tests can answer in the process.
	Transport http.RoundTripper
	// Trace, if set, hears of each try when it ends: its status, or why it has none. The URL may be a secret.
	Trace func(method string, url *url.URL, outcome string)
}

// MaxTries returns Tries or its default.
func (p Policy) MaxTries() int {
	if p.Tries > 0 {
		return p.Tries
	}
	return defaultTries
}

// Pause waits as the client does after a failure, for callers that retry by themselves. retries counts the pauses
// before this one. The only error is the context's.
func (p Policy) Pause(ctx context.Context, retries int) error {
	timer := time.NewTimer(p.pace(backoff(retries)))
	defer timer.Stop()
	select {
	case <-ctx.Done():
	case <-timer.C:
	}
	return ctx.Err()
}

func (p Policy) timeout() time.Duration {
	if p.Timeout > 0 {
		return p.Timeout
	}
	return defaultTimeout
}

func (p Policy) timeoutBudget() time.Duration {
	if p.TimeoutBudget > 0 {
		return p.TimeoutBudget
	}
	return defaultTimeoutBudget
}

func (p Policy) pace(wait time.Duration) time.Duration {
	if p.Pace == nil {
		return wait
	}
	return p.Pace(wait)
}

type onceKey struct{}

// Once marks requests that must not be repeated when their fate is unknown, such as one that creates something.
// A rate limit is still retried, because it says that the request was not carried out.
func Once(ctx context.Context) context.Context {
	return context.WithValue(ctx, onceKey{}, true)
}

func isOnce(ctx context.Context) bool { return ctx.Value(onceKey{}) != nil }

func (p Policy) transport() http.RoundTripper {
	if p.Transport != nil {
		return p.Transport
	}
	return cleanhttp.DefaultPooledTransport()
}
