package fakegithub

import (
	"net/http"
	"strconv"
	"time"
)

// hourlyRequests is what GITHUB_TOKEN gets, for the whole repository.
const hourlyRequests = 1000

// quota counts the requests of one hour on the server's clock. REST and GraphQL have one each, which all tokens share.
type quota struct {
	used    int
	resetAt time.Time
}

// SpendRequests uses up REST requests of this hour, as the repository's other workflows would.
func (s *Server) SpendRequests(count int) {
	defer s.lock()()
	s.restQuota.spend(count, s.now)
}

// spend reports whether the hour had that many requests left.
func (q *quota) spend(count int, now time.Time) bool {
	if !now.Before(q.resetAt) {
		*q = quota{resetAt: now.Add(time.Hour)}
	}
	enough := q.used+count <= hourlyRequests
	q.used = min(q.used+count, hourlyRequests)
	return enough
}

// metered counts a call against a quota, and gives the refusal once that is spent.
func (s *Server) metered(q *quota, refusal reply, next handler) handler {
	return func(c call) reply {
		allowed := q.spend(1, s.now)
		c.header.Set("X-Ratelimit-Limit", strconv.Itoa(hourlyRequests))
		c.header.Set("X-Ratelimit-Used", strconv.Itoa(q.used))
		c.header.Set("X-Ratelimit-Remaining", strconv.Itoa(hourlyRequests-q.used))
		c.header.Set("X-Ratelimit-Reset", strconv.FormatInt(q.resetAt.Unix(), 10))
		if !allowed {
			return refusal
		}
		return next(c)
	}
}

const rateLimitMessage = "API rate limit exceeded for installation."

func (s *Server) meteredREST(next handler) handler {
	return s.metered(&s.restQuota, failure(http.StatusForbidden, rateLimitMessage), next)
}

func (s *Server) meteredGraphQL(next handler) handler {
	return s.metered(&s.graphQLQuota, ok(graphQLReply{Errors: []errorJSON{{Type: "RATE_LIMITED", Message: rateLimitMessage}}}), next)
}
