package plan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfwarden/tfwarden/internal/value"
)

// MaxBytes is the size of the largest plan that is read.
const MaxBytes = 512 << 20

// ErrTooLarge refuses a plan over MaxBytes.
var ErrTooLarge error = limitError("it is larger than the limit of 512 MiB; split the root into smaller ones")

type limitError string

func (e limitError) Error() string { return string(e) }

func notAPlan(why string) error {
	return fmt.Errorf("not a plan in JSON: %s. Make one with `terraform plan -out=tfplan` and then "+
		"`terraform show -json tfplan > plan.json` (or the same with `tofu`)", why)
}

// open returns the input as UTF-8, positioned at the plan's opening brace.
func open(input io.Reader) (*bufio.Reader, error) {
	decoded := transform.NewReader(input, unicode.BOMOverride(transform.Nop)) // PowerShell's > writes UTF-16
	r := bufio.NewReaderSize(decoded, 64<<10)
	head, err := skipWrapperLines(r)
	switch {
	case err != nil:
		return nil, err
	case len(head) == 0:
		return nil, notAPlan("it is empty")
	case head[0] == '{':
		return r, nil
	case hasPrefix(head, "PK\x03\x04"):
		return nil, notAPlan("it is a binary plan")
	case hasPrefix(head, "\x1f\x8b"):
		return nil, notAPlan("it is compressed with gzip")
	case hasPrefix(head, "[", "null", `"`):
		return nil, notAPlan("it is JSON, but not an object")
	case bytes.IndexByte(head, 0) >= 0:
		return nil, notAPlan("it is binary, or UTF-16 without a byte order mark")
	}
	return nil, notAPlan("it is text, such as the output of `plan` or of `show` without `-json`")
}

// checkRest refuses anything after the plan: a second plan would go unjudged.
func checkRest(rest io.Reader) error {
	head, err := skipWrapperLines(bufio.NewReader(rest))
	if err == nil && len(head) > 0 {
		return notAPlan("something follows the plan's closing brace, such as a second plan")
	}
	return err
}

// skipWrapperLines passes over white space and the lines that the wrapper of
// the setup-terraform action prints around the tool's output. It returns a
// preview of what follows.
func skipWrapperLines(r *bufio.Reader) ([]byte, error) {
	for skipped, inLine := 0, false; skipped <= 2*MaxBytes; {
		head, err := r.Peek(r.Size())
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		n := 0
		for n < len(head) && (inLine || len(head)-n >= 16 || n == 0) {
			if !inLine && !hasPrefix(head[n:], " ", "\t", "\r", "\n") {
				if inLine = hasPrefix(head[n:], "[command]", "::debug::", "::set-output "); !inLine {
					_, err = r.Discard(n)
					return head[n:], err
				}
			}
			inLine = inLine && head[n] != '\n'
			n++
		}
		if len(head) == 0 {
			return nil, nil
		}
		if _, err := r.Discard(n); err != nil {
			return nil, err
		}
		skipped += n
	}
	return nil, ErrTooLarge
}

func hasPrefix(b []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}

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
	if l.size += n; l.size > MaxBytes {
		return 0, ErrTooLarge
	}
	if tooDeep := l.follow(p[:n]); tooDeep != nil {
		return 0, tooDeep
	}
	return n, err
}

func (l *limiter) follow(data []byte) error {
	for i := 0; i < len(data) && !l.ended; i++ {
		if l.escaped {
			l.escaped = false
			continue
		}
		for !structural[data[i]] {
			if i++; i == len(data) {
				return nil
			}
		}
		switch c := data[i]; {
		case c == '"':
			l.inString = !l.inString
		case l.inString:
			l.escaped = c == '\\'
		case c == '{' || c == '[':
			if l.depth++; l.depth > value.MaxDepth {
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
