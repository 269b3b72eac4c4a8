package diff

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
)

// text prints the lines that differ between two multi-line strings, with
// context. It compares the real lines and prints the scrubbed ones.
func (w *writer) text(before, after string, depth int, prefix, suffix string) {
	w.line(' ', depth, prefix+"<<EOT")
	w.changedLines(before, after, depth+1)
	hadNewline := strings.HasSuffix(before, "\n")
	hasNewline := strings.HasSuffix(after, "\n")
	switch {
	case hadNewline && !hasNewline:
		w.line('-', depth+1, "(newline at the end)")
	case hasNewline && !hadNewline:
		w.line('+', depth+1, "(newline at the end)")
	}
	w.line(' ', depth, "EOT"+suffix)
}

// changedLines takes only kinds and positions from the hunks: their content is not scrubbed.
func (w *writer) changedLines(before, after string, depth int) {
	beforeLines := splitLines(w.Scrub(before))
	afterLines := splitLines(w.Scrub(after))
	var i, j int // the next of beforeLines and of afterLines
	for _, hunk := range hunks(terminated(before), terminated(after)) {
		i = hunk.FromLine - 1
		j = hunk.ToLine - 1
		if i > 0 {
			w.line(' ', depth, "⋮")
		}
		for _, line := range hunk.Lines {
			switch line.Kind {
			case udiff.Delete:
				w.line('-', depth, lineAt(beforeLines, i))
				i++
			case udiff.Insert:
				w.line('+', depth, lineAt(afterLines, j))
				j++
			case udiff.Equal:
				w.line(' ', depth, contextLine(lineAt(beforeLines, i), lineAt(afterLines, j)))
				i++
				j++
			}
		}
	}
	if j < len(afterLines) {
		w.line(' ', depth, "⋮")
	}
}

// contextLine hides an unchanged line that is scrubbed on one side only.
func contextLine(before, after string) string {
	if before != after {
		return sensitive
	}
	return before
}

func terminated(text string) string { return strings.TrimSuffix(text, "\n") + "\n" }

func splitLines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

func lineAt(lines []string, i int) string {
	if i >= len(lines) {
		return sensitive
	}
	return printable(lines[i])
}

// printable spells out what a reader could not see in a line: control and
// format characters, and spaces at its end.
func printable(line string) string {
	var b strings.Builder
	content := strings.TrimRight(line, " \t")
	for _, r := range content {
		if unicode.IsPrint(r) || r == '\t' {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String() + strings.NewReplacer(" ", "·", "\t", `\t`).Replace(line[len(content):])
}
