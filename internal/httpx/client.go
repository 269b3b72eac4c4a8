// Package httpx is the one HTTP client for GitHub, Slack and PagerDuty. It bounds every try, retries what is worth
// retrying, and keeps credentials from following a redirect. It never logs.
package httpx

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	maxRedirects = 5
	maxBody      = 64 << 20
)

// ErrRedirect is the cause of every error for a redirect that was not followed.
var ErrRedirect = errors.New("refused a redirect")

var errTooLarge = fmt.Errorf("the reply is over the limit of %d MiB", maxBody>>20)

// NewClient returns a client that retries server errors, dropped connections, timeouts and rate limits.
//
// A reply's body is in memory when the client returns it, so reading it cannot fail. When the tries run out, a server
// error comes back as its reply and a rate limit as a *RateLimitError: a 403 reply is never a rate limit.
// The proxy variables of the environment apply.
func NewClient(policy Policy) *http.Client {
	budget := &timeBudget{left: policy.timeoutBudget()}
	var oneTry http.RoundTripper = bufferingTransport{next: policy.transport(), timeout: policy.timeout(), budget: budget}
	if policy.Trace != nil {
		oneTry = tracingTransport{next: oneTry, trace: policy.Trace}
	}
	retrying := &retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport: oneTry,
			// Redirects are left to the outer client, so that each hop gets its own tries.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax: policy.MaxTries() - 1,
		CheckRetry: func(ctx context.Context, resp *http.Response, err error) (bool, error) {
			retry, err := checkRetry(ctx, resp, err)
			return retry && budget.outlasts(outageDelay(resp, 0)), err
		},
		Backoff: func(_, _ time.Duration, retries int, resp *http.Response) time.Duration {
			budget.charge(outageDelay(resp, retries))
			return policy.pace(retryDelay(resp, retries))
		},
		ErrorHandler: giveUp,
	}
	return &http.Client{
		CheckRedirect: checkRedirect,
		Transport:     &retryablehttp.RoundTripper{Client: retrying},
	}
}

// StripURL returns the cause of a failed request without the URL that net/http and net/url print, because a webhook's
// URL is its secret. Call it before adding context: whatever wraps the *url.Error has the URL in its text and is dropped.
func StripURL(err error) error {
	var withURL *url.Error
	for errors.As(err, &withURL) {
		err = withURL.Err
	}
	return err
}

// checkRedirect keeps a request on its own scheme, host and port, since its headers and its body can both hold a
// credential. It also refuses the 301, 302 or 303 that net/http would follow with a GET, reporting a lost write as done.
func checkRedirect(req *http.Request, via []*http.Request) error {
	first := via[0]
	switch {
	case req.URL.Scheme != first.URL.Scheme || !strings.EqualFold(req.URL.Host, first.URL.Host):
		return fmt.Errorf("%w to another host, %s://%s", ErrRedirect, req.URL.Scheme, req.URL.Host)
	case req.Method != first.Method:
		return fmt.Errorf("%w that would turn %s into %s", ErrRedirect, first.Method, req.Method)
	case len(via) > maxRedirects:
		return fmt.Errorf("%w after following %d", ErrRedirect, maxRedirects)
	}
	return nil
}
