package plan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferSize = 64 << 10

func notAPlan(why string) error {
	return fmt.Errorf("not a plan in JSON: %s. Make one with `terraform plan -out=tfplan` and then "+
		"`terraform show -json tfplan > plan.json` (or the same with `tofu`)", why)
}

// open returns the input as UTF-8, positioned at the plan's opening brace.
func open(input io.Reader) (*bufio.Reader, error) {
	buffered := bufio.NewReaderSize(input, bufferSize)                           // the transformer asks for only 4 KiB at a time
	decoded := transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)) // PowerShell's > writes UTF-16
	r := bufio.NewReaderSize(decoded, bufferSize)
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
	var skipper wrapperSkipper
	skipped := 0
	for skipped <= 2*MaxBytes {
		head, err := r.Peek(r.Size())
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if len(head) == 0 {
			return nil, nil
		}
		n, foundContent := skipper.skip(head)
		if _, err := r.Discard(n); err != nil {
			return nil, err
		}
		if foundContent {
			return head[n:], nil
		}
		skipped += n
	}
	return nil, ErrTooLarge
}

// wrapperSkipper remembers that a wrapper's line goes on in the next chunk.
type wrapperSkipper struct{ inLine bool }

// skip returns how many bytes of chunk to pass over, and whether content follows them.
func (s *wrapperSkipper) skip(chunk []byte) (n int, foundContent bool) {
	const lookahead = 16 // more than any of the wrapper's prefixes
	for i, c := range chunk {
		switch {
		case s.inLine:
			s.inLine = c != '\n'
		case i > 0 && len(chunk)-i < lookahead:
			return i, false // a prefix may be cut off here
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			continue
		case hasPrefix(chunk[i:], "[command]", "::debug::", "::set-output "):
			s.inLine = true
		default:
			return i, true
		}
	}
	return len(chunk), false
}

func hasPrefix(b []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}
