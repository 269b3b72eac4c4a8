package httpx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// maxWait is the longest pause worth a runner's time. An hourly limit is better reported than sat out.
const maxWait = 2 * time.Minute

// RateLimitError says that the server refused a request for its rate, and so did not carry it out.
type RateLimitError struct {
	// Wait is how long the server wants to be left alone.
	Wait time.Duration
}

func (e *RateLimitError) Error() string {
	if e.Wait > maxWait {
		return fmt.Sprintf("rate limited for another %s, longer than the %s worth waiting: run again after that", e.Wait, maxWait)
	}
	return "rate limited on every try: run again later"
}

// Unanswered reports whether a request timed out or lost its connection. A bad certificate or header does not count,
// nor does the end of the caller's own context.
func Unanswered(err error) bool {
	var unanswered *unansweredError
	return errors.As(err, &unanswered)
}

type unansweredError struct{ cause error }

func (e *unansweredError) Error() string { return e.cause.Error() }
func (e *unansweredError) Unwrap() error { return e.cause }

func checkRetry(ctx context.Context, resp *http.Response, err error) (bool, error) {
	switch {
	case err != nil && ctx.Err() != nil:
		return false, ctx.Err()
	case err == nil && rateLimited(resp):
		pause := retryDelay(resp, 0)
		return pause <= maxWait, &RateLimitError{Wait: pause}
	case errors.Is(err, errTooLarge), retryDelay(resp, 0) > maxWait:
		return false, nil
	}
	// The library knows which failures are permanent: a bad certificate, scheme or header, and 501.
	passing, contextErr := retryablehttp.DefaultRetryPolicy(ctx, resp, err)
	retry := passing && !isOnce(ctx)
	if passing && err != nil {
		return retry, &unansweredError{cause: StripURL(err)}
	}
	return retry, contextErr
}

// giveUp replaces the library's own last word, which prints the URL and throws away the server's explanation.
func giveUp(resp *http.Response, err error, tries int) (*http.Response, error) {
	switch {
	case err == nil:
		return resp, nil
	case tries == 1:
		return nil, StripURL(err)
	}
	return nil, fmt.Errorf("gave up after %d tries: %w", tries, StripURL(err))
}

// rateLimited tells a rate limit from a lack of permission. GitHub answers 403 to both, and may mark a secondary limit
// by its message alone.
func rateLimited(resp *http.Response) bool {
	if resp.StatusCode != http.StatusForbidden {
		return resp.StatusCode == http.StatusTooManyRequests
	}
	if resp.Header.Get("Retry-After") != "" || quotaExhausted(resp) {
		return true
	}
	body, _ := resp.Body.(memoryBody)
	text := bytes.ToLower(body.data)
	return bytes.Contains(text, []byte("rate limit")) || bytes.Contains(text, []byte("-rate-limits"))
}

func quotaExhausted(resp *http.Response) bool { return resp.Header.Get("X-Ratelimit-Remaining") == "0" }

// retryDelay returns the pause before the next try, in the order that GitHub documents. resp is nil when there was no reply.
func retryDelay(resp *http.Response, retries int) time.Duration {
	if resp == nil {
		return backoff(retries)
	}
	retryAfter := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(retryAfter, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(retryAfter); err == nil {
		return until(resp, date)
	}
	if !rateLimited(resp) {
		return backoff(retries)
	}
	if reset, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && quotaExhausted(resp) {
		return until(resp, time.Unix(reset, 0))
	}
	return min(time.Minute+time.Duration(retries)*30*time.Second, maxWait)
}

// outageDelay is retryDelay, or nothing for a rate limit: a server that asks for patience is not down.
func outageDelay(resp *http.Response, retries int) time.Duration {
	if resp != nil && rateLimited(resp) {
		return 0
	}
	return retryDelay(resp, retries)
}

// until measures by the server's clock, which a runner's may not agree with. It gives at least a second, the
// precision of both times.
func until(resp *http.Response, then time.Time) time.Duration {
	now, err := http.ParseTime(resp.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(then.Sub(now).Round(time.Second), time.Second)
}

// backoff doubles from 1 s to 32 s.
func backoff(retries int) time.Duration { return time.Second << min(retries, 5) }
