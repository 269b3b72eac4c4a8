// Package faults makes a fake server fail the way real ones do.
package faults

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Kind is a way to fail. In the kinds that say "after", the request is carried out and only its reply is lost.
type Kind string

// The kinds of fault. A hang lasts until the client goes away.
const (
	ErrorBefore     Kind = "500 before"
	ErrorAfter      Kind = "500 after"
	TooManyRequests Kind = "429"
	SecondaryLimit  Kind = "secondary rate limit"
	HangBefore      Kind = "hang before"
	HangAfter       Kind = "hang after"
	DropBefore      Kind = "drop before"
	DropAfter       Kind = "drop after"
	DropMidReply    Kind = "drop mid-reply"
)

// RetryAfter is the wait that TooManyRequests asks for. SecondaryLimit names none, which means a minute.
const RetryAfter = time.Second

// Kinds lists every kind, for table tests.
var Kinds = []Kind{
	ErrorBefore, ErrorAfter, TooManyRequests, SecondaryLimit, HangBefore, HangAfter, DropBefore, DropAfter, DropMidReply,
}

// CarriesOut reports whether the request reaches the handler in spite of the fault.
func (k Kind) CarriesOut() bool {
	return k == ErrorAfter || k == HangAfter || k == DropAfter || k == DropMidReply
}

// Rule says which requests fail, and how.
type Rule struct {
	Kind Kind
	// Reply, in place of Kind, answers the request itself.
	Reply http.HandlerFunc
	// Method and Path choose the requests; empty matches all. Path is any part of the URL's path.
	Method, Path string
	// Nth picks one of the chosen requests, counted from when the rule was injected. Zero means the first.
	Nth int
	// Always fails every chosen request from the Nth on, not just that one.
	Always bool
}

// Injector is middleware that applies rules. The zero value has none. It is safe for concurrent use.
type Injector struct {
	mu    sync.Mutex
	rules []*countedRule
	fired int
}

type countedRule struct {
	Rule
	seen int
}

// Inject adds a rule. Of several rules that pick one request, the oldest applies.
func (in *Injector) Inject(rule Rule) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.rules = append(in.rules, &countedRule{Rule: rule})
}

// Clear removes all rules.
func (in *Injector) Clear() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.rules = nil
}

// Fired returns how many requests have met a fault, so that a test can tell that its rule matched.
func (in *Injector) Fired() int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.fired
}

// Wrap puts the injector in front of a handler. Call CloseClientConnections before closing the server, to end hangs.
func (in *Injector) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch rule := in.pick(r); {
		case rule == nil:
			next.ServeHTTP(w, r)
		case rule.Reply != nil:
			rule.Reply(w, r)
		default:
			rule.Kind.serve(w, r, next)
		}
	})
}

func (in *Injector) pick(r *http.Request) *Rule {
	in.mu.Lock()
	defer in.mu.Unlock()
	var picked *Rule
	for _, rule := range in.rules {
		if (rule.Method != "" && rule.Method != r.Method) || !strings.Contains(r.URL.Path, rule.Path) {
			continue
		}
		rule.seen++
		nth := max(rule.Nth, 1)
		if picked == nil && (rule.seen == nth || (rule.Always && rule.seen > nth)) {
			picked = &rule.Rule
			in.fired++
		}
	}
	return picked
}

func (k Kind) serve(w http.ResponseWriter, r *http.Request, next http.Handler) {
	lost := httptest.NewRecorder()
	if k.CarriesOut() {
		next.ServeHTTP(lost, r)
	}
	// net/http notices that the client has gone only once the request is read.
	_, _ = io.Copy(io.Discard, r.Body)
	switch k {
	case ErrorBefore, ErrorAfter:
		Respond(http.StatusInternalServerError, `{"message":"Server Error"}`)(w, r)
	case TooManyRequests:
		w.Header().Set("Retry-After", strconv.Itoa(int(RetryAfter.Seconds())))
		Respond(http.StatusTooManyRequests, `{"message":"Too Many Requests"}`)(w, r)
	case SecondaryLimit:
		Respond(http.StatusForbidden, `{"message":"You have exceeded a secondary rate limit.",`+
			`"documentation_url":"https://docs.github.com/rest/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits"}`)(w, r)
	case HangBefore, HangAfter:
		<-r.Context().Done()
		panic(http.ErrAbortHandler)
	case DropMidReply:
		w.Header().Set("Content-Length", strconv.Itoa(lost.Body.Len()+1))
		_, _ = w.Write(lost.Body.Next(lost.Body.Len() / 2))
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	case DropBefore, DropAfter:
		panic(http.ErrAbortHandler)
	default:
		http.Error(w, "unknown kind of fault "+strconv.Quote(string(k)), http.StatusNotImplemented)
	}
}

// Respond returns a handler with a fixed answer, for Rule.Reply. header holds names and values in turn.
func Respond(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i+1 < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}
