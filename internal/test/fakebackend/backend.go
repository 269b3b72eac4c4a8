// Package fakebackend is a Terraform http state backend with locking, on loopback. It holds any number of states by name.
package fakebackend

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
)

// The lock that HoldLock takes, as the tool's error shows it.
const (
	OtherLockID  = "11111111-2222-3333-4444-555555555555"
	OtherLockWho = "someone@elsewhere"
)

// Server is the backend. Its methods are safe to call while a tool is using it.
type Server struct {
	url string

	mu           sync.Mutex
	states       map[string]*state
	password     string
	refuseWrites bool
}

type state struct {
	data          []byte
	lock          []byte // the holder's lock info; nil when free
	waiting       []byte // that of the next holder
	writes, locks int
}

// New starts a backend that stops when the test ends.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{states: map[string]*state{}}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// Address returns the URL of a state, which is also that of its lock.
func (s *Server) Address(name string) string { return s.url + "/" + url.PathEscape(name) }

// Block returns the HCL that keeps a root's state here. It names a user but no password: after RequirePassword, pass
// that as backend configuration or as TF_HTTP_PASSWORD.
func (s *Server) Block(name string) string {
	return fmt.Sprintf(`terraform {
  backend "http" {
    address        = %[1]q
    lock_address   = %[1]q
    unlock_address = %[1]q
    username       = "terraform"
    retry_max      = 0
  }
}
`, s.Address(name))
}

// State returns a state's bytes, or nil if it has never been written.
func (s *Server) State(name string) []byte {
	defer s.lock()()
	return bytes.Clone(s.state(name).data)
}

// SetState replaces a state without counting a write.
func (s *Server) SetState(name string, data []byte) {
	defer s.lock()()
	s.state(name).data = bytes.Clone(data)
}

// Writes returns how often a tool has stored or deleted a state.
func (s *Server) Writes(name string) int {
	defer s.lock()()
	return s.state(name).writes
}

// Locks returns how often a tool has taken a state's lock.
func (s *Server) Locks(name string) int {
	defer s.lock()()
	return s.state(name).locks
}

// Locked reports whether anyone holds a state's lock.
func (s *Server) Locked(name string) bool {
	defer s.lock()()
	return s.state(name).lock != nil
}

// HoldLock takes a state's lock as someone else, until ReleaseLock.
func (s *Server) HoldLock(name string) { s.HoldLockAs(name, LockInfo(OtherLockID, OtherLockWho)) }

// HoldLockAs takes a state's lock, and answers those who want it with the info.
func (s *Server) HoldLockAs(name string, info []byte) {
	defer s.lock()()
	s.state(name).lock = info
}

// WaitForLock has someone take a state's lock as soon as a tool releases it.
func (s *Server) WaitForLock(name string, info []byte) {
	defer s.lock()()
	s.state(name).waiting = info
}

// LockID returns the ID of a state's lock, or "".
func (s *Server) LockID(name string) string {
	defer s.lock()()
	return lockID(s.state(name).lock)
}

// LockInfo describes the lock of an apply that began with the year 2025.
func LockInfo(id, who string) []byte {
	return fmt.Appendf(nil, `{"ID":%q,"Operation":"OperationTypeApply","Who":%q,"Version":"1.5.7","Created":"2025-01-01T00:00:00Z"}`, id, who)
}

// ReleaseLock frees a state's lock, whoever holds it.
func (s *Server) ReleaseLock(name string) {
	defer s.lock()()
	s.state(name).lock = nil
}

// RefuseWrites makes storing any state fail, while reading and locking still work. An apply then leaves errored.tfstate.
func (s *Server) RefuseWrites(refuse bool) {
	defer s.lock()()
	s.refuseWrites = refuse
}

// RequirePassword demands this basic-auth password from now on.
func (s *Server) RequirePassword(password string) {
	defer s.lock()()
	s.password = password
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Server) state(name string) *state {
	if s.states[name] == nil {
		s.states[name] = &state{}
	}
	return s.states[name]
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	status, reply := s.answer(r, body)
	w.WriteHeader(status)
	_, _ = w.Write(reply)
}

func (s *Server) answer(r *http.Request, body []byte) (status int, reply []byte) {
	defer s.lock()()
	if _, password, _ := r.BasicAuth(); s.password != "" && password != s.password {
		return http.StatusUnauthorized, nil
	}
	state := s.state(strings.TrimPrefix(r.URL.Path, "/"))
	switch r.Method {
	case http.MethodGet:
		if state.data == nil {
			return http.StatusNotFound, nil
		}
		return http.StatusOK, state.data
	case http.MethodPost, http.MethodDelete:
		if s.refuseWrites {
			return http.StatusForbidden, nil
		}
		if state.lock != nil && r.URL.Query().Get("ID") != lockID(state.lock) {
			return http.StatusConflict, state.lock
		}
		state.data = nil
		if r.Method == http.MethodPost {
			state.data = body
		}
		state.writes++
	case "LOCK":
		if state.lock != nil {
			return http.StatusLocked, state.lock
		}
		state.lock = body
		state.locks++
	case "UNLOCK":
		// Terraform's force-unlock sends no lock info; OpenTofu's sends the ID.
		if id := lockID(body); id != "" && state.lock != nil && id != lockID(state.lock) {
			return http.StatusConflict, state.lock
		}
		state.lock = state.waiting
		state.waiting = nil
	default:
		return http.StatusMethodNotAllowed, nil
	}
	return http.StatusOK, nil
}

func lockID(info []byte) string {
	var lock struct{ ID string }
	_ = json.Unmarshal(info, &lock)
	return lock.ID
}
