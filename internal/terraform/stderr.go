package terraform

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
)

// tailBuffer keeps the end of what the tool writes to standard error.
type tailBuffer struct{ data []byte }

func (t *tailBuffer) Write(p []byte) (int, error) {
	const keep = 1 << 20
	t.data = append(t.data, p...)
	if len(t.data) > 2*keep {
		t.data = slices.Clone(t.data[len(t.data)-keep:])
	}
	return len(p), nil
}

var (
	diagnosticStart = regexp.MustCompile(`(?m)^(Error|Warning): `)
	fileAndLine     = regexp.MustCompile(`(?m)^  on (.+?) line (\d+)`)
	// sourceLine matches the excerpt of the configuration under an error, and the values beside it.
	sourceLine = regexp.MustCompile(`(?m)^( +on .+ line \d+.*| *\d+:( .*)?| +[├│].*| +\(source code not available\))(\n|$)`)
	decoration = regexp.MustCompile(`\x1b\[[0-9;]*m|(?m)^(\x1b\[[0-9;]*m)*[╷│╵](\x1b\[[0-9;]*m)* ?`)
)

// ParseErrors reads the errors from the tool's text form, which is all that init has.
func ParseErrors(text string) []result.Diagnostic {
	text = decoration.ReplaceAllString(text, "")
	var found []result.Diagnostic
	starts := diagnosticStart.FindAllStringIndex(text, -1)
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		if d, ok := parseError(text[start[0]:end]); ok {
			found = append(found, d)
		}
	}
	return found
}

// parseError reads one diagnostic. It passes over a warning, and the preamble that init puts before its errors.
func parseError(text string) (result.Diagnostic, bool) {
	text, ok := strings.CutPrefix(text, "Error: ")
	summary, body, _ := strings.Cut(text, "\n")
	if !ok || strings.Contains(summary, "encountered problems during initiali") {
		return result.Diagnostic{}, false
	}
	d := result.Diagnostic{Error: true, Summary: summary, Detail: WithoutSource(body)}
	if m := fileAndLine.FindStringSubmatch(body); m != nil && isFilename(m[1]) {
		d.File = m[1]
		d.Line, _ = strconv.Atoi(m[2]) // digits
	}
	return d, true
}

// isFilename is false for what the tool puts in a file's place, such as "<value for var.x>".
func isFilename(name string) bool { return !strings.HasPrefix(name, "<") }

// WithoutSource drops the lines of code, and the values beside them, from an error in text form.
func WithoutSource(text string) string {
	text = decoration.ReplaceAllString(text, "")
	return strings.TrimSpace(sourceLine.ReplaceAllString(text, ""))
}
