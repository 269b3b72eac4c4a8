package httpx_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tfwarden/tfwarden/internal/httpx"
)

// slowServer answers with a status after a delay.
type slowServer struct {
	delay      time.Duration
	status     int
	retryAfter string
}

func (s *slowServer) RoundTrip(req *http.Request) (*http.Response, error) {
	select {
	case <-req.Context().Done():
		return nil, req.Context().Err()
	case <-time.After(s.delay):
		return &http.Response{StatusCode: s.status, Header: http.Header{"Retry-After": {s.retryAfter}}, Body: http.NoBody}, nil
	}
}

func succeeds(t *testing.T, client *http.Client) bool {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://127.0.0.1:0", nil)
	if err != nil {
		t.Fatal(err)
	}
	resp, err := client.Do(req)
	if err != nil {
		if !httpx.Unanswered(err) {
			t.Errorf("got %v, which is no outage", err)
		}
		return false
	}
	_ = resp.Body.Close()
	return resp.StatusCode == http.StatusOK
}

// The clock in these tests is synctest's, so they take no time and do not depend on the machine.
func TestAnOutageCostsUnder90SecondsHoweverManyCallsAreMade(t *testing.T) {
	for name, server := range map[string]*slowServer{
		"it hangs":                    {delay: time.Hour},
		"a gateway times out":         {delay: 10 * time.Second, status: http.StatusGatewayTimeout},
		"it fails after a moment":     {delay: 2900 * time.Millisecond, status: http.StatusBadGateway},
		"it fails at once":            {status: http.StatusInternalServerError},
		"it asks for a minute's rest": {status: http.StatusServiceUnavailable, retryAfter: "59"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client := httpx.NewClient(httpx.Policy{Transport: server})
				started := time.Now()
				for range 100 {
					succeeds(t, client)
				}
				if lost := time.Since(started); lost >= 90*time.Second {
					t.Errorf("the calls took %s", lost)
				}
			})
		})
	}
}

func TestAServerThatComesBackIsStillAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &slowServer{delay: time.Hour}
		client := httpx.NewClient(httpx.Policy{Transport: server})
		for range 2 { // which spends the budget
			if succeeds(t, client) {
				t.Fatal("a hung server answered")
			}
		}
		*server = slowServer{delay: time.Second, status: http.StatusOK}
		for call := range 100 {
			if !succeeds(t, client) {
				t.Fatalf("call %d failed", call)
			}
		}
	})
}
