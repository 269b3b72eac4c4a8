// Package fakealerts is a Slack webhook and a PagerDuty Events API on loopback.
// Each refuses what is past the real one's documented limits, and Slack a post of 10,000 characters.
package fakealerts

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/tfwarden/tfwarden/internal/test/faults"
)

// The secrets that the server demands.
const (
	WebhookPath = "/services/T0/B0/made-up-webhook-token"
	RoutingKey  = "0123456789abcdef0123456789abcdef"
)

// Server is both services.
type Server struct {
	Webhook, PagerDutyURL string
	Faults                faults.Injector

	mu       sync.Mutex
	requests []string
	messages []string
	open     map[string]string
}

// New starts a server that stops when the test ends.
func New(t testing.TB) *Server {
	s := &Server{open: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+WebhookPath, s.slack)
	mux.HandleFunc("POST /v2/enqueue", s.pagerDuty)
	server := httptest.NewServer(s.logged(s.Faults.Wrap(mux)))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.Webhook = server.URL + WebhookPath
	s.PagerDutyURL = server.URL + "/v2/enqueue"
	return s
}

func (s *Server) logged(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a body that is cut short is refused as invalid
		r.Body = io.NopCloser(bytes.NewReader(body))
		s.mu.Lock()
		s.requests = append(s.requests, r.Method+" "+r.URL.Path+" "+string(body))
		s.mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

// TakeRequests returns every request since the last call, failed ones too, as method, path and body.
func (s *Server) TakeRequests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// TakeMessages returns the JSON that Slack got since the last call.
func (s *Server) TakeMessages() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	messages := s.messages
	s.messages = nil
	return messages
}

// OpenAlerts returns the JSON of PagerDuty's unresolved alerts, sorted.
func (s *Server) OpenAlerts() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var alerts []string
	for _, body := range s.open {
		alerts = append(alerts, body)
	}
	slices.Sort(alerts)
	return alerts
}

func (s *Server) slack(w http.ResponseWriter, r *http.Request) {
	var m struct {
		Text   string
		Blocks []struct{ Text *struct{ Text string } }
	}
	body, _ := io.ReadAll(r.Body)
	valid := json.Unmarshal(body, &m) == nil && m.Text != "" && len(m.Blocks) <= 50 && utf8.RuneCount(body) < 10_000
	for _, block := range m.Blocks {
		valid = valid && (block.Text == nil || block.Text.Text != "" && utf8.RuneCountInString(block.Text.Text) <= 3000)
	}
	if !valid {
		faults.Respond(http.StatusBadRequest, "invalid_payload")(w, r)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.messages = append(s.messages, string(body))
}

func (s *Server) pagerDuty(w http.ResponseWriter, r *http.Request) {
	var e struct {
		RoutingKey string `json:"routing_key"`
		Action     string `json:"event_action"`
		DedupKey   string `json:"dedup_key"`
		Payload    struct{ Summary, Source, Severity string }
	}
	body, _ := io.ReadAll(r.Body)
	valid := json.Unmarshal(body, &e) == nil && len(body) <= 512<<10 && e.RoutingKey == RoutingKey && e.DedupKey != "" && len(e.DedupKey) <= 255
	described := e.Payload.Summary != "" && len(e.Payload.Summary) <= 1024 && e.Payload.Source != "" &&
		slices.Contains([]string{"critical", "error", "warning", "info"}, e.Payload.Severity)

	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case valid && e.Action == "resolve":
		delete(s.open, e.DedupKey)
	case valid && e.Action == "trigger" && described:
		s.open[e.DedupKey] = string(body)
	default:
		http.Error(w, `{"status":"invalid event"}`, http.StatusBadRequest)
		return
	}
	w.WriteHeader(http.StatusAccepted)
}
