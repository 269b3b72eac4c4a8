package github

import (
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

// apiVersion is the last whose pull requests name their merge commit.
const apiVersion = "2022-11-28"

// reserve is how many of the hour's requests are kept for verdicts and applies. The workflow's token has 1,000.
const reserve = 400

// transport adds the token and the API version, and notes GitHub's clock and the requests that are left.
// httpx follows no redirect to another host, so the token stays home.
type transport struct {
	next  http.RoundTripper
	token string
	date  atomic.Pointer[time.Time]
	// isShort says that the last reply left fewer than reserve requests for the hour.
	isShort atomic.Bool
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("X-GitHub-Api-Version", apiVersion)
	// go-github's WithAuthToken sends a bare "Bearer" for an empty token, which GitHub refuses.
	if t.token != "" {
		req.Header.Set("Authorization", "Bearer "+t.token)
	}
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if date, err := http.ParseTime(resp.Header.Get("Date")); err == nil {
		t.date.Store(&date)
	}
	remaining, err := strconv.Atoi(resp.Header.Get("X-Ratelimit-Remaining"))
	if err == nil && req.Method == http.MethodGet { // GraphQL has a limit of its own
		t.isShort.Store(remaining < reserve)
	}
	// Told that the last request is spent, go-github refuses further calls by itself; httpx would wait for the reset.
	resp.Header.Del("X-Ratelimit-Reset")
	// go-github takes an empty body for an empty value, such as "no reviews" or "no changed files".
	if resp.StatusCode == http.StatusOK && resp.ContentLength == 0 {
		_ = resp.Body.Close()
		return nil, outagef("the reply is empty")
	}
	return resp, nil
}
