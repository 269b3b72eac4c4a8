package fakegithub

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

// inProcessURL has a port that nothing can listen on, so a client without the Transport reaches nobody.
const inProcessURL = "http://127.0.0.1:0"

// NewInProcess returns a server without a listener. Only its Transport reaches it.
func NewInProcess(t testing.TB, options Options) *Server {
	t.Helper()
	return newServer(t, options, inProcessURL)
}

// Transport answers requests in the process, faults included. It is for httpx.Policy.Transport.
func (s *Server) Transport() http.RoundTripper { return handlerTransport{handler: s.handler} }

type handlerTransport struct{ handler http.Handler }

func (t handlerTransport) RoundTrip(sent *http.Request) (*http.Response, error) {
	received := sent.Clone(sent.Context())
	received.Host = sent.URL.Host
	if received.Body == nil {
		received.Body = http.NoBody
	}
	defer func() { _ = received.Body.Close() }()
	err := sent.Context().Err()
	if err != nil {
		return nil, err
	}
	recorder := httptest.NewRecorder()
	dropped := t.serve(recorder, received)
	if dropped {
		return nil, cmp.Or(sent.Context().Err(), io.ErrUnexpectedEOF)
	}
	resp := recorder.Result()
	resp.Request = sent
	return resp, nil
}

// serve takes http.ErrAbortHandler for a dropped connection, as net/http's server does.
func (t handlerTransport) serve(w http.ResponseWriter, r *http.Request) (dropped bool) {
	defer func() {
		cause := recover()
		dropped = cause == any(http.ErrAbortHandler)
		if cause != nil && !dropped {
			panic(cause)
		}
	}()
	t.handler.ServeHTTP(w, r)
	return false
}
