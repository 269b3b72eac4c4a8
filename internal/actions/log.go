package actions

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Log is the run's log: one stream, since the runner orders two as it pleases.
// Nothing printed to it can act as a workflow command. Outside a workflow its
// own commands become plain lines. It is safe for concurrent use.
type Log struct {
	mu       sync.Mutex
	w        io.Writer
	workflow bool
}

// NewLog returns a Log on w.
func NewLog(w io.Writer, inWorkflow bool) *Log { return &Log{w: w, workflow: inWorkflow} }

// The runner finds :: after any white space at the start of a line, and the
// older ##[ anywhere in one. Indenting or prefixing stops neither.
var commandStart = regexp.MustCompile(`(?m)(^|\r)([\pZ\pC]*?):(\p{Cf}*):`)

// Defuse breaks up whatever the runner would take for a command.
func Defuse(text string) string {
	if strings.Contains(text, "::") || strings.ContainsFunc(text, isFormatCharacter) {
		text = commandStart.ReplaceAllString(text, "$1$2: :")
	}
	return strings.ReplaceAll(text, "##[", "## [")
}

// isFormatCharacter is true for the invisible characters, such as a zero-width space.
func isFormatCharacter(r rune) bool { return unicode.Is(unicode.Cf, r) }

// Print writes text as one or more whole lines.
func (l *Log) Print(text string) { l.write(l.lines(text)) }

// Group writes text under a title that folds.
func (l *Log) Group(title, text string) {
	if l.workflow {
		l.write("::group::" + escapeData(title) + "\n" + l.lines(text) + "::endgroup::\n")
	} else {
		l.write(l.lines(title) + l.lines(text))
	}
}

// Debug writes a message that the runner shows only with debug logging on.
func (l *Log) Debug(text string) {
	if l.workflow {
		l.write("::debug::" + escapeData(text) + "\n")
	} else {
		l.write(l.lines("debug: " + text))
	}
}

// Annotation is a message that GitHub shows on the run, and in the file if it has one.
type Annotation struct {
	Error   bool
	Title   string
	Message string
	File    string // relative to the repository
	Line    int
}

// Annotate writes an annotation. Outside a workflow the report says the same,
// so it writes nothing.
func (l *Log) Annotate(a Annotation) {
	if !l.workflow {
		return
	}
	level := "warning"
	if a.Error {
		level = "error"
	}
	properties := "title=" + escapeProperty(a.Title)
	if a.File != "" {
		properties = fmt.Sprintf("file=%s,line=%d,%s", escapeProperty(a.File), max(a.Line, 1), properties)
	}
	l.write("::" + level + " " + properties + "::" + escapeData(a.Message) + "\n")
}

// Mask asks the runner to hide a secret in the rest of the job's log.
func (l *Log) Mask(secret string) {
	if l.workflow {
		l.write("::add-mask::" + dataEscaper.Replace(secret) + "\n")
	}
}

// Maskable reports whether masking the secret does more good than harm. The
// runner drops every job output that contains masked text, and masks each line
// of a secret on its own, down to a lone brace. act prints a mask with :: in it.
func Maskable(secret string, outputs map[string]string) bool {
	minLength := 12 // a word or a number turns up by chance more easily
	if strings.ContainsFunc(secret, unicode.IsDigit) && strings.ContainsFunc(secret, unicode.IsLetter) {
		minLength = 8
	}
	if len(secret) < minLength || strings.ContainsAny(secret, "\r\n") || strings.Contains(secret, "::") {
		return false
	}
	for _, output := range outputs {
		if strings.Contains(output, secret) {
			return false
		}
	}
	return true
}

func (l *Log) lines(text string) string {
	if text == "" {
		return ""
	}
	if l.workflow {
		text = Defuse(text)
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}

func (l *Log) write(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = io.WriteString(l.w, text) // a closed log must not stop an apply
}

var (
	dataEscaper     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer(":", "%3A", ",", "%2C")
)

func escapeData(text string) string { return dataEscaper.Replace(Defuse(text)) }

func escapeProperty(text string) string { return propertyEscaper.Replace(escapeData(text)) }
