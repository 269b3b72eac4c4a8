// Package fakegithub is an in-memory GitHub on loopback, for one repository. It serves the REST and GraphQL calls that
// tfwarden makes, with GitHub's paging, limits and quirks, and has methods to seed and inspect it from a test.
//
// Those methods are safe to call while requests are served. They fail the test when given a number or id that is unknown.
package fakegithub

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/test/faults"
)

// Options configures a Server. The zero value is acme/infra, laid out as on github.com, without any commit.
type Options struct {
	Repository string
	// DefaultBranch is main unless given.
	DefaultBranch string
	// Git is the path of a git repository that serves contents, branches, commits and changed files. It is read at each
	// request, so the test can go on committing and merging there.
	Git string
	// History serves them in place of Git.
	History History
	// Enterprise serves REST under /api/v3 and GraphQL at /api/graphql.
	Enterprise bool
}

// Server is a running fake.
type Server struct {
	URL, APIURL, GraphQLURL, Repository string
	// Faults makes chosen requests fail. They are still logged.
	Faults faults.Injector

	t             testing.TB
	defaultBranch string
	history       History
	hasCommits    bool
	handler       http.Handler

	mu             sync.Mutex
	now            time.Time
	requests       []Request
	tokens         map[string]Grant
	permissions    map[string]string
	issues         map[int]*issue // pull requests too
	comments       []*comment
	labels         []Label
	runs           []Run
	lastID         int64
	lastNumber     int
	issuesDisabled bool
	diffsTooLarge  bool
	treeLimit      int
	folders        map[string][]TreeEntry // by id
	restQuota      quota
	graphQLQuota   quota
}

// Request is an entry in the log of requests.
type Request struct {
	// Path is as it was sent, escapes and all.
	Method, Path, Query, Body string
	Header                    http.Header
}

// New starts a server that stops when the test ends.
func New(t testing.TB, options Options) *Server {
	t.Helper()
	listening := httptest.NewUnstartedServer(nil)
	s := newServer(t, options, "http://"+listening.Listener.Addr().String())
	listening.Config.Handler = s.handler
	listening.Start()
	t.Cleanup(func() {
		listening.CloseClientConnections()
		listening.Close()
	})
	return s
}

func newServer(t testing.TB, options Options, url string) *Server {
	s := &Server{
		URL:           url,
		Repository:    cmp.Or(options.Repository, "acme/infra"),
		t:             t,
		defaultBranch: cmp.Or(options.DefaultBranch, "main"),
		history:       options.History,
		hasCommits:    options.History != nil || options.Git != "",
		now:           time.Date(2025, time.January, 6, 9, 0, 0, 0, time.UTC),
		tokens:        map[string]Grant{Token: {Login: Bot}, ReadOnlyToken: {Login: Bot, ReadOnly: true}},
		permissions:   map[string]string{},
		issues:        map[int]*issue{},
		treeLimit:     maxTreeEntries,
		folders:       map[string][]TreeEntry{},
		lastID:        1000,
	}
	if s.history == nil {
		s.history = gitRepository{dir: options.Git}
	}
	rest := ""
	graphQL := "/graphql"
	if options.Enterprise {
		rest = "/api/v3"
		graphQL = "/api/graphql"
	}
	s.handler = s.logged(s.Faults.Wrap(s.routes(rest, graphQL)))
	s.APIURL = s.URL + rest
	s.GraphQLURL = s.URL + graphQL
	return s
}

// Env returns the variables that point a workflow at this server. The token is not among them.
func (s *Server) Env() map[string]string {
	return map[string]string{
		"GITHUB_API_URL":     s.APIURL,
		"GITHUB_GRAPHQL_URL": s.GraphQLURL,
		"GITHUB_SERVER_URL":  s.URL,
		"GITHUB_REPOSITORY":  s.Repository,
	}
}

// Now returns the server's clock, which gives the Date header and every timestamp. It starts at a fixed time and moves
// on one second for each thing that gets a timestamp, so that what happens later is always newer.
func (s *Server) Now() time.Time {
	defer s.lock()()
	return s.now
}

// Advance moves the clock.
func (s *Server) Advance(by time.Duration) {
	defer s.lock()()
	s.now = s.now.Add(by).Truncate(time.Second)
}

// Requests returns every request so far, oldest first.
func (s *Server) Requests() []Request {
	defer s.lock()()
	return slices.Clone(s.requests)
}

// Writes returns the requests that tried to change something, whether or not they did.
func (s *Server) Writes() []Request {
	return slices.DeleteFunc(s.Requests(), func(r Request) bool {
		return r.Method == http.MethodGet || s.URL+r.Path == s.GraphQLURL
	})
}

func (s *Server) logged(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		s.mu.Lock()
		s.requests = append(s.requests, Request{
			Method: r.Method, Path: r.URL.EscapedPath(), Query: r.URL.RawQuery, Body: string(body), Header: r.Header.Clone(),
		})
		w.Header().Set("Date", s.now.Format(http.TimeFormat))
		s.mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Server) tick() time.Time {
	s.now = s.now.Add(time.Second)
	return s.now
}

func (s *Server) nextID() int64 {
	s.lastID++
	return s.lastID
}
