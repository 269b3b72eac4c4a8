package plan

import (
	"fmt"
	"io"

	"github.com/tfwarden/tfwarden/internal/value"
)

// MaxBytes is the size of the largest plan that is read.
const MaxBytes = 512 << 20

// ErrTooLarge refuses a plan over MaxBytes.
var ErrTooLarge error = limitError("it is larger than the limit of 512 MiB; split the root into smaller ones")

type limitError string

func (e limitError) Error() string { return string(e) }

// limiter fails as soon as the JSON passing through it is too large or too
// deep, before the decoder has buffered it.
type limiter struct {
	r        io.Reader
	size     int
	depth    int
	inString bool
	escaped  bool
	ended    bool
}

func (l *limiter) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	l.size += n
	if l.size > MaxBytes {
		return 0, ErrTooLarge
	}
	if tooDeep := l.follow(p[:n]); tooDeep != nil {
		return 0, tooDeep
	}
	return n, err
}

// follow tracks the depth of nesting up to the end of the first value.
func (l *limiter) follow(data []byte) error {
	for i := 0; i < len(data) && !l.ended; i++ {
		if l.escaped {
			l.escaped = false
			continue
		}
		for !structural[data[i]] {
			i++
			if i == len(data) {
				return nil
			}
		}
		switch c := data[i]; {
		case c == '"':
			l.inString = !l.inString
		case l.inString:
			l.escaped = c == '\\'
		case c == '{' || c == '[':
			l.depth++
			if l.depth > value.MaxDepth {
				return limitError(fmt.Sprintf("it nests deeper than the limit of %d levels", value.MaxDepth))
			}
		default:
			l.depth--
			l.ended = l.depth == 0
		}
	}
	return nil
}

var structural = [256]bool{'"': true, '\\': true, '{': true, '}': true, '[': true, ']': true}
