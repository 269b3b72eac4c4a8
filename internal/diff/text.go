package diff

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	linediff "github.com/rogpeppe/go-internal/diff"
)

// text prints the lines that differ between two multi-line strings, with
// context. It compares the real lines and prints the scrubbed ones.
func (w *writer) text(before, after string, depth int, label string) {
	a, b := splitLines(w.Scrub(before)), splitLines(w.Scrub(after))
	unified := linediff.Diff("", []byte(terminated(before)), "", []byte(terminated(after)))

	w.line(' ', depth, label+"<<EOT")
	i, j := 0, 0
	for _, line := range strings.Split(string(unified), "\n")[min(3, len(unified)):] {
		switch {
		case line == "":
		case line[0] == '@':
			var count int
			if _, err := fmt.Sscanf(line, "@@ -%d,%d +%d", &i, &count, &j); err == nil && i > 1 {
				w.line(' ', depth+1, "⋮")
			}
			i, j = max(i-1, 0), max(j-1, 0)
		case line[0] == '-':
			w.line('-', depth+1, lineAt(a, i))
			i++
		case line[0] == '+':
			w.line('+', depth+1, lineAt(b, j))
			j++
		default:
			// A line that is scrubbed on one side only is scrubbed as context too.
			if lineAt(a, i) == lineAt(b, j) {
				w.line(' ', depth+1, lineAt(a, i))
			} else {
				w.line(' ', depth+1, sensitive)
			}
			i, j = i+1, j+1
		}
	}
	if j < len(b) {
		w.line(' ', depth+1, "⋮")
	}
	if had, has := strings.HasSuffix(before, "\n"), strings.HasSuffix(after, "\n"); had && !has {
		w.line('-', depth+1, "(newline at the end)")
	} else if has && !had {
		w.line('+', depth+1, "(newline at the end)")
	}
	w.line(' ', depth, "EOT")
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
