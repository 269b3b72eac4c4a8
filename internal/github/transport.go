package github

import (
	"net/http"
	"sync/atomic"
	"time"
)

// apiVersion is the last whose pull requests name their merge commit.
const apiVersion = "2022-11-28"

// transport adds the token and the API version, and notes GitHub's clock.
// httpx follows no redirect to another host, so the token stays home.
type transport struct {
	next  http.RoundTripper
	token string
	date  atomic.Pointer[time.Time]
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
	// Told that the last request is spent, go-github refuses further calls by itself; httpx would wait for the reset.
	resp.Header.Del("X-Ratelimit-Reset")
	// go-github takes an empty body for an empty value, such as "no reviews" or "no changed files".
	if resp.StatusCode == http.StatusOK && resp.ContentLength == 0 {
		_ = resp.Body.Close()
		return nil, outagef("the reply is empty")
	}
	return resp, nil
}
