// Package fakemirror serves signed releases of both tools on loopback, in their
// makers' layouts.
package fakemirror

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// The credentials that PrivateURL wants.
const (
	User     = "reader"
	Password = "mirror-pass-51c7"
)

// Server is a mirror with a signing key of its own. Like many real ones, it
// gives its files neither a content type nor a length.
type Server struct {
	URL        string
	PrivateURL string // the same files below a path, with the credentials that they need
	Key        string // armored

	t      testing.TB
	signer *openpgp.Entity

	mu       sync.Mutex
	files    map[string][]byte
	versions map[string][]string // by tool
	requests []string
}

// New starts an empty mirror, which stops with the test.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, files: map[string][]byte{}, versions: map[string][]string{}}
	s.signer = s.newKey()
	var key strings.Builder
	armored, err := armor.Encode(&key, openpgp.PublicKeyType, nil)
	s.must(err)
	s.must(s.signer.Serialize(armored))
	s.must(armored.Close())

	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	s.Key = key.String()
	s.PrivateURL = "http://" + User + ":" + Password + "@" + server.Listener.Addr().String() + "/private/"
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	path, private := strings.CutPrefix(r.URL.Path, "/private")
	s.mu.Lock()
	s.requests = append(s.requests, path)
	content, ok := s.files[path]
	s.mu.Unlock()
	switch user, password, _ := r.BasicAuth(); {
	case private && (user != User || password != Password):
		w.WriteHeader(http.StatusUnauthorized)
	case !ok:
		w.WriteHeader(http.StatusNotFound)
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		_ = http.NewResponseController(w).Flush()
		_, _ = w.Write(content)
	}
}

// Requests returns the paths that were asked for so far.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Downloads counts the requests for archives.
func (s *Server) Downloads() int {
	return len(slices.DeleteFunc(s.Requests(), func(path string) bool {
		return !strings.HasSuffix(path, ".zip") && !strings.HasSuffix(path, ".tar.gz")
	}))
}

func (s *Server) newKey() *openpgp.Entity {
	s.t.Helper()
	key, err := openpgp.NewEntity("Mirror", "", "mirror@example.test", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	s.must(err)
	return key
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
