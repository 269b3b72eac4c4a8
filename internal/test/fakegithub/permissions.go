package fakegithub

import (
	"net/http"
	"slices"
)

// The scopes that the routes check, as a workflow spells them.
const (
	scopeActions      = "actions"
	scopeContents     = "contents"
	scopeIssues       = "issues"
	scopePullRequests = "pull-requests"
)

// The levels of a permission. Write includes read.
const (
	levelRead  = "read"
	levelWrite = "write"
)

// Permissions is a workflow's `permissions`: read or write by scope. A scope that is left out is not granted.
type Permissions map[string]string

func (g Grant) allows(scope, level string) bool {
	if g.ReadOnly && level == levelWrite {
		return false
	}
	return g.Permissions == nil || g.Permissions[scope] == level || g.Permissions[scope] == levelWrite
}

// level is what a call needs of its scope.
func (c call) level() string {
	if c.Method == http.MethodGet {
		return levelRead
	}
	return levelWrite
}

// needs lets a call through if its token has any one of the scopes.
func needs(next handler, scopes ...string) handler {
	return func(c call) reply {
		if !slices.ContainsFunc(scopes, func(scope string) bool { return c.grant.allows(scope, c.level()) }) {
			return notAccessible()
		}
		return next(c)
	}
}

func needsContents(next handler) handler {
	return func(c call) reply {
		if c.grant.NoContents {
			return notFound()
		}
		return needs(next, scopeContents)(c)
	}
}

// scope is what guards an issue or a pull request, with its comments and labels.
func (i *issue) scope() string {
	if i.pull != nil {
		return scopePullRequests
	}
	return scopeIssues
}
