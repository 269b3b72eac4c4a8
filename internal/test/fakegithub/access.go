package fakegithub

import (
	"cmp"
	"maps"
	"net/http"
	"strings"
)

// The tokens that every server knows. Both act as Bot, like GITHUB_TOKEN; the second is what a fork's run gets.
const (
	Token         = "fake-workflow-token"
	ReadOnlyToken = "fake-read-only-token"
	Bot           = "github-actions[bot]"
)

// Grant is who a token is and what it may do.
type Grant struct {
	// Login ends in [bot] for an app, whose GET /user is refused. Any other makes a personal token.
	Login string
	// Permissions is nil for all of them. A call that lacks one is answered with 403.
	Permissions Permissions
	// ReadOnly answers writes with 403.
	ReadOnly bool
	// NoContents answers 404 for files, branches and commits.
	NoContents bool
}

// AddToken makes a token known. The empty token stands for requests without one, which otherwise get 401.
func (s *Server) AddToken(token string, grant Grant) {
	defer s.lock()()
	grant.Permissions = maps.Clone(grant.Permissions)
	s.tokens[token] = grant
}

// SetPermission gives a user a role: admin, maintain, write, triage, read or none. The default is read.
func (s *Server) SetPermission(login, role string) {
	defer s.lock()()
	s.permissions[strings.ToLower(login)] = role
}

func notAccessible() reply {
	return failure(http.StatusForbidden, "Resource not accessible by integration")
}

func isBot(login string) bool { return strings.HasSuffix(login, "[bot]") }

func getUser(c call) reply {
	if isBot(c.grant.Login) {
		return notAccessible()
	}
	return ok(user(c.grant.Login))
}

func (s *Server) getPermission(c call) reply {
	role := cmp.Or(s.permissions[strings.ToLower(c.PathValue("login"))], "read")
	baseRoles := map[string]string{"maintain": "write", "triage": "read"}
	return ok(map[string]string{"permission": cmp.Or(baseRoles[role], role), "role_name": role})
}
