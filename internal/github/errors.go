package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"

	"github.com/tfwarden/tfwarden/internal/httpx"
)

// Forbidden reports whether GitHub refused the token, or refused the call to that token. A rate limit is neither.
func Forbidden(err error) bool {
	code := statusOf(err)
	return code == http.StatusUnauthorized || code == http.StatusForbidden
}

// NotFound reports whether GitHub answered 404, which it also does for whatever the token may not see.
func NotFound(err error) bool { return statusOf(err) == http.StatusNotFound }

// Unavailable reports whether GitHub did not answer or is out of order, so that running again may help: a server
// error, a timeout, a dropped connection, a rate limit or a garbled reply. A refusal is not, nor is a cancelled call.
func Unavailable(err error) bool {
	var outage *outageError
	var limit *httpx.RateLimitError
	failed := statusOf(err) >= http.StatusInternalServerError || statusOf(err) == http.StatusRequestTimeout
	return failed || errors.As(err, &outage) || errors.As(err, &limit) || httpx.Unanswered(err)
}

// outageError is a reply that claims success and makes no sense.
type outageError struct{ cause error }

func (e *outageError) Error() string { return e.cause.Error() }

func outagef(format string, args ...any) error {
	return &outageError{cause: fmt.Errorf(format, args...)}
}

// garbled reports whether go-github could not decode a reply.
func garbled(err error) bool {
	var syntax *json.SyntaxError
	var shape *json.UnmarshalTypeError
	var date *time.ParseError
	var unfinished *gh.AcceptedError
	cutShort := errors.Is(err, io.ErrUnexpectedEOF) && !httpx.Unanswered(err)
	return cutShort || errors.As(err, &syntax) || errors.As(err, &shape) || errors.As(err, &date) || errors.As(err, &unfinished)
}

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
	if garbled(err) {
		return outagef("the reply is garbled: %w", err)
	}
	var reply *gh.ErrorResponse
	if !errors.As(err, &reply) {
		return err
	}
	message := strings.TrimSuffix(reply.Message, ".") // callers go on with the sentence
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
