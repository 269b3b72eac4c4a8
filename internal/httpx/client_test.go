package httpx_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/httpx"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// echo starts a server that answers with the request's body, but for the rule. The URL's path stands for a secret.
func echo(t *testing.T, rule faults.Rule) (url string, injector *faults.Injector) {
	t.Helper()
	injector = &faults.Injector{}
	injector.Inject(rule)
	server := httptest.NewServer(injector.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(body)
	})))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL + "/s3cret", injector
}

// post returns the reply as "status body".
func post(ctx context.Context, policy httpx.Policy, url string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader("ping"))
	if err != nil {
		return "", err
	}
	resp, err := httpx.NewClient(policy).Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return fmt.Sprintf("%d %s", resp.StatusCode, body), err
}

func TestFaults(t *testing.T) {
	policy := httpx.Policy{Timeout: time.Second, Pace: testkit.NoWait}
	for _, kind := range faults.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			url, injector := echo(t, faults.Rule{Kind: kind})
			if got, err := post(t.Context(), policy, url); got != "200 ping" || err != nil || injector.Fired() != 1 {
				t.Errorf("got %q, %v after %d faults, want a retry to succeed", got, err, injector.Fired())
			}
		})
		t.Run(string(kind)+" once", func(t *testing.T) {
			t.Parallel()
			url, _ := echo(t, faults.Rule{Kind: kind})
			got, err := post(httpx.Once(t.Context()), policy, url)
			if want := kind == faults.TooManyRequests || kind == faults.SecondaryLimit; (got == "200 ping") != want {
				t.Errorf("got %q, %v; want a retry: %t", got, err, want)
			}
		})
	}
}

func TestStalledBodyTimesOut(t *testing.T) {
	url, _ := echo(t, faults.Rule{Reply: func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}})
	_, err := post(t.Context(), httpx.Policy{Timeout: 100 * time.Millisecond, Tries: 1}, url)
	if err == nil || !strings.Contains(err.Error(), "no complete reply within 100ms") {
		t.Errorf("got %v, want a timeout", err)
	}
}

func TestWaits(t *testing.T) {
	const date = "Thu, 01 Jan 1970 00:01:40 GMT" // Unix time 100
	spent := func(reset string) http.HandlerFunc {
		return faults.Respond(http.StatusForbidden, "", "Date", date, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset)
	}
	for name, test := range map[string]struct {
		reply   http.HandlerFunc
		seconds []float64
		want    string
	}{
		"server error":        {faults.Respond(502, "down"), []float64{1, 2, 4}, "502 down"},
		"client error":        {faults.Respond(400, "bad"), nil, "400 bad"},
		"no permission":       {faults.Respond(403, "no", "X-RateLimit-Remaining", "9", "X-RateLimit-Reset", "130"), nil, "403 no"},
		"Retry-After":         {faults.Respond(429, "", "Retry-After", "7"), []float64{7, 7, 7}, "rate limited on every try"},
		"Retry-After as date": {faults.Respond(503, "", "Date", date, "Retry-After", "Thu, 01 Jan 1970 00:01:45 GMT"), []float64{5, 5, 5}, "503"},
		"reset":               {spent("130"), []float64{30, 30, 30}, "rate limited on every try"},
		"reset has passed":    {spent("90"), []float64{1, 1, 1}, "rate limited on every try"},
		"secondary":           {faults.Respond(403, "a secondary rate limit"), []float64{60, 90, 120}, "rate limited on every try"},
		"long Retry-After":    {faults.Respond(429, "", "Retry-After", "121"), nil, "rate limited for another 2m1s"},
		"long reset":          {spent("3700"), nil, "rate limited for another 1h0m0s"},
		"long outage":         {faults.Respond(503, "", "Retry-After", "600"), nil, "503"},
	} {
		t.Run(name, func(t *testing.T) {
			url, _ := echo(t, faults.Rule{Reply: test.reply, Always: true})
			var seconds []float64
			got, err := post(t.Context(), httpx.Policy{Pace: func(wait time.Duration) time.Duration {
				seconds = append(seconds, wait.Seconds())
				return 0
			}}, url)
			if err != nil {
				got = httpx.StripURL(err).Error()
			}
			if !strings.Contains(got, test.want) || !slices.Equal(seconds, test.seconds) {
				t.Errorf("got %q after waits of %v, want %q after %v", got, seconds, test.want, test.seconds)
			}
		})
	}
}

func TestCancelEndsTheWait(t *testing.T) {
	url, _ := echo(t, faults.Rule{Kind: faults.ErrorBefore})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := post(ctx, httpx.Policy{Pace: func(time.Duration) time.Duration { cancel(); return time.Hour }}, url)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func TestRefusedRedirects(t *testing.T) {
	elsewhere, visits := echo(t, faults.Rule{Kind: faults.ErrorBefore, Always: true})
	for _, reply := range []http.HandlerFunc{
		faults.Respond(http.StatusTemporaryRedirect, "", "Location", elsewhere),
		faults.Respond(http.StatusFound, "", "Location", "/s3cret"),
		faults.Respond(http.StatusPermanentRedirect, "", "Location", "/s3cret"), // a loop
	} {
		url, _ := echo(t, faults.Rule{Reply: reply, Always: true})
		_, err := post(t.Context(), httpx.Policy{Pace: testkit.NoWait}, url)
		if !errors.Is(err, httpx.ErrRedirect) || visits.Fired() > 0 || strings.Contains(httpx.StripURL(err).Error(), "s3cret") {
			t.Errorf("got %v and %d requests elsewhere, want a refusal", err, visits.Fired())
		}
	}
}

func TestStripURL(t *testing.T) {
	dropping, _ := echo(t, faults.Rule{Kind: faults.DropBefore, Always: true})
	for _, url := range []string{dropping, dropping + "\n", "127.0.0.1/s3cret"} {
		_, err := post(t.Context(), httpx.Policy{Pace: testkit.NoWait}, url)
		if err == nil || strings.Contains(httpx.StripURL(err).Error(), "s3cret") {
			t.Errorf("got %v, want an error without the URL", httpx.StripURL(err))
		}
	}
}
