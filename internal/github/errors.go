package github

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v60/github"
)

// Forbidden reports whether GitHub refused the token, or refused the call to that token. A rate limit is neither.
func Forbidden(err error) bool {
	code := statusOf(err)
	return code == http.StatusUnauthorized || code == http.StatusForbidden
}

// NotFound reports whether GitHub answered 404, which it also does for whatever the token may not see.
func NotFound(err error) bool { return statusOf(err) == http.StatusNotFound }

// replyError is an answer from GitHub other than success.
type replyError struct {
	status  int
	message string
}

func (e *replyError) Error() string {
	return fmt.Sprintf("GitHub answered %d: %s", e.status, cmp.Or(e.message, http.StatusText(e.status)))
}

// explain turns go-github's errors, which print URLs and Go structs, into ones fit for a report.
func explain(err error) error {
	var reply *gh.ErrorResponse
	if !errors.As(err, &reply) {
		return err
	}
	message := reply.Message
	for _, detail := range reply.Errors {
		message += "; " + cmp.Or(detail.Message, strings.TrimSpace(detail.Field+" "+detail.Code))
	}
	return &replyError{status: reply.Response.StatusCode, message: message}
}

// statusOf returns the HTTP status behind err, or 0 when GitHub gave none.
func statusOf(err error) int {
	var reply *replyError
	if errors.As(explain(err), &reply) {
		return reply.status
	}
	return 0
}

// refused reports whether GitHub understood the request and said no, as opposed to being out of order.
func refused(err error) bool {
	code := statusOf(err)
	return code >= http.StatusBadRequest && code < http.StatusInternalServerError && code != http.StatusRequestTimeout
}

// checkNumber stops a missing number from widening a call: go-github lists the whole repository's comments for 0.
func checkNumber(number int) error {
	if number <= 0 {
		return errors.New("not the number of a pull request or issue")
	}
	return nil
}
