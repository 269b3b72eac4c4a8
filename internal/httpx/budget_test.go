package httpx_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/httpx"
)

// hangingServer counts tries, and answers none of them while it hangs.
type hangingServer struct {
	hangs bool
	tries int
}

func (s *hangingServer) RoundTrip(req *http.Request) (*http.Response, error) {
	s.tries++
	if s.hangs {
		<-req.Context().Done()
		return nil, req.Context().Err()
	}
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

func TestAHungServerGetsEverFewerTries(t *testing.T) {
	server := &hangingServer{}
	client := httpx.NewClient(httpx.Policy{
		Timeout: 2 * time.Millisecond, TimeoutBudget: 12 * time.Millisecond, Pace: httpx.NoWait, Transport: server,
	})
	var tries []int
	for _, hangs := range []bool{true, true, true, false, true, true, true, true, true, true, true} {
		*server = hangingServer{hangs: hangs}
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://127.0.0.1:0", nil)
		if err != nil {
			t.Fatal(err)
		}
		resp, err := client.Do(req)
		if err == nil {
			_ = resp.Body.Close()
		}
		if httpx.Unanswered(err) != hangs || (err != nil) != hangs {
			t.Fatalf("call %d: got %v", len(tries)+1, err)
		}
		tries = append(tries, server.tries)
	}
	want := []int{4, 2, 1, 1, 1, 1, 1, 1, 1, 0, 0}
	if !slices.Equal(tries, want) {
		t.Errorf("the calls got %v tries, want %v", tries, want)
	}
}
