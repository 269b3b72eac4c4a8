package httpx

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

// bufferingTransport makes reading the body part of the try, so that a reply which stalls or breaks off is retried too.
type bufferingTransport struct {
	next    http.RoundTripper
	timeout time.Duration
	budget  *timeBudget
}

func (t bufferingTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	timeout, err := t.budget.nextTimeout(t.timeout)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	ctx, cancel := context.WithTimeout(req.Context(), timeout)
	defer cancel()
	resp, err := t.read(req.WithContext(ctx))
	switch {
	case req.Context().Err() != nil:
		return resp, err
	case err == nil && resp.StatusCode < http.StatusInternalServerError:
		return resp, nil
	case err != nil && ctx.Err() != nil:
		t.budget.charge(timeout)
		// Not context.DeadlineExceeded, which callers would take for the end of their own context.
		return nil, fmt.Errorf("no complete reply within %s", timeout)
	}
	t.budget.charge(time.Since(started)) // a gateway takes its time to say 504, and connecting has limits of its own
	return resp, err
}

func (t bufferingTransport) read(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxBody+1))
	_ = resp.Body.Close()
	if err != nil {
		return nil, fmt.Errorf("read reply: %w", err)
	}
	if len(data) > maxBody {
		return nil, errTooLarge
	}
	resp.Body = memoryBody{Reader: bytes.NewReader(data), data: data}
	resp.ContentLength = int64(len(data))
	return resp, nil
}

// memoryBody lets the retry rules look at a body without consuming it.
type memoryBody struct {
	io.Reader
	data []byte
}

func (memoryBody) Close() error { return nil }
