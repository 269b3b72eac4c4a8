package httpx

import (
	"net/http"
	"net/url"
)

// tracingTransport tells Policy.Trace of each try.
type tracingTransport struct {
	next  http.RoundTripper
	trace func(method string, url *url.URL, outcome string)
}

func (t tracingTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		t.trace(req.Method, req.URL, StripURL(err).Error())
		return nil, err
	}
	t.trace(req.Method, req.URL, resp.Status)
	return resp, nil
}
