package fakegithub

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// call is an authenticated request. Handlers run one at a time, with the server locked.
type call struct {
	*http.Request
	grant  Grant
	header http.Header // of the reply
}

type reply struct {
	status int
	body   any // sent as JSON, unless it is a string
}

type handler func(call) reply

// routes names the scope that each route needs. On an issue or a pull request, the scope is that of the thing itself.
func (s *Server) routes(rest, graphQL string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", s.serve(func(call) reply { return notFound() }))
	mux.Handle("POST "+graphQL, s.serve(s.meteredGraphQL(s.graphQL)))
	mux.Handle("GET "+rest+"/user", s.serve(s.meteredREST(getUser)))
	for route, handle := range map[string]handler{
		"GET ":                                  s.getRepository,
		"GET /collaborators/{login}/permission": s.getPermission,
		"GET /issues":                           needs(s.listIssues, scopeIssues),
		"POST /issues":                          needs(s.createIssue, scopeIssues),
		"GET /issues/comments":                  needs(s.listAllComments, scopeIssues, scopePullRequests),
		"GET /issues/{number}":                  s.onIssue(getIssue),
		"PATCH /issues/{number}":                s.onIssue(s.editIssue),
		"GET /issues/{number}/comments":         s.onIssue(s.listComments),
		"POST /issues/{number}/comments":        s.onIssue(s.createComment),
		"PATCH /issues/comments/{id}":           s.editComment,
		"POST /issues/{number}/labels":          s.onIssue(s.addLabels),
		"DELETE /issues/{number}/labels/{name}": s.onIssue(removeLabel),
		"GET /labels/{name}":                    needs(s.getLabel, scopeIssues, scopePullRequests),
		"POST /labels":                          needs(s.createLabel, scopeIssues),
		"GET /pulls":                            needs(s.listPulls, scopePullRequests),
		"GET /pulls/{number}":                   s.onPull(s.getPull),
		"GET /pulls/{number}/files":             s.onPull(s.listPullFiles),
		"GET /pulls/{number}/reviews":           s.onPull(listReviews),
		"GET /commits/{sha}/pulls":              needs(s.listPullsOfCommit, scopePullRequests),
		"GET /commits/{ref...}":                 needsContents(s.getCommit),
		"GET /contents/{path...}":               needsContents(s.getContents),
		"GET /git/ref/{ref...}":                 needsContents(s.getRef),
		"GET /git/trees/{tree...}":              needsContents(s.getTree),
		"GET /compare/{range...}":               needsContents(s.compare),
		"GET /actions/runs/{id}":                needs(s.getRun, scopeActions),
		"GET /actions/workflows/{id}/runs":      needs(s.listRuns, scopeActions),
	} {
		method, path, _ := strings.Cut(route, " ")
		mux.Handle(method+" "+rest+"/repos/"+s.Repository+path, s.serve(s.meteredREST(handle)))
	}
	return mux
}

func (s *Server) serve(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := s.answer(handle, r, w.Header())
		if text, ok := answer.body.(string); ok {
			w.WriteHeader(answer.status)
			_, _ = io.WriteString(w, text)
			return
		}
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		w.WriteHeader(answer.status)
		_ = json.NewEncoder(w).Encode(answer.body)
	})
}

func (s *Server) answer(handle handler, r *http.Request, header http.Header) reply {
	defer s.lock()()
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	grant, known := s.tokens[token]
	if !known {
		return failure(http.StatusUnauthorized, "Bad credentials")
	}
	answer := handle(call{Request: r, grant: grant, header: header})
	header.Set("Date", s.now.Format(http.TimeFormat))
	return answer
}

// id returns a numeric part of the path, or 0, which nothing has.
func (c call) id(name string) int64 {
	id, _ := strconv.ParseInt(c.PathValue(name), 10, 64)
	return id
}

// decode returns the request's JSON body. One that doesn't parse is empty, and fails validation as such.
func decode[T any](c call) T {
	var body T
	if json.NewDecoder(c.Body).Decode(&body) != nil {
		return *new(T)
	}
	return body
}

// page returns the requested page of a list, and sets the Link header if another follows.
func page[T any](c call, list []T) []T {
	query := c.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	if size <= 0 {
		size = 30
	}
	size = min(size, 100)
	number, _ := strconv.Atoi(query.Get("page"))
	number = max(number, 1)
	start := min((number-1)*size, len(list))
	end := min(number*size, len(list))
	if end < len(list) {
		query.Set("page", strconv.Itoa(number+1))
		c.header.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, c.URL.EscapedPath(), query.Encode()))
	}
	return append([]T{}, list[start:end]...)
}

func ok(body any) reply      { return reply{status: http.StatusOK, body: body} }
func created(body any) reply { return reply{status: http.StatusCreated, body: body} }
func notFound() reply        { return failure(http.StatusNotFound, "Not Found") }

func failure(status int, message string) reply {
	return reply{status: status, body: errorJSON{Message: message}}
}

func invalid(field, problem string) reply {
	details := []errorJSON{{Message: field + " " + problem}}
	return reply{status: http.StatusUnprocessableEntity, body: errorJSON{Message: "Validation Failed", Errors: details}}
}

type errorJSON struct {
	Type    string      `json:"type,omitempty"`
	Message string      `json:"message"`
	Errors  []errorJSON `json:"errors,omitempty"`
}
