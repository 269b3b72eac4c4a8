package secret

import (
	"slices"
	"strings"
)

// Scrub returns a message with every secret in it replaced by Placeholder.
func (s *Set) Scrub(message string) string {
	found := s.find(message)
	found = findShapes(found, message)
	found = findLabelled(found, message, true)
	return replace(message, found)
}

// ScrubValue is Scrub for an attribute's text, where "password: x" is a secret
// too. The result has as many lines as the text.
func (s *Set) ScrubValue(text string) string {
	found := s.find(text)
	found = findShapes(found, text)
	found = findLabelled(found, text, false)
	return replace(text, found)
}

// ScrubKnown is Scrub for the secrets that were added, without patterns or
// guesses. It is for text that is printed already, where a guess would take
// "password = (known after apply)" for a secret.
func (s *Set) ScrubKnown(text string) string {
	if len(s.forms) == 0 {
		return text
	}
	return replace(text, s.findForms(text))
}

// replace puts Placeholder for each run of spans, and keeps their line breaks.
func replace(text string, spans []span) string {
	spans = slices.DeleteFunc(spans, func(at span) bool { return inPlaceholder(text, at) })
	if len(spans) == 0 {
		return text
	}
	var b strings.Builder
	done := 0
	for _, run := range merge(spans) {
		b.WriteString(text[done:run.start])
		for line := range strings.Lines(text[run.start:run.end]) {
			b.WriteString(Placeholder)
			if strings.HasSuffix(line, "\n") {
				b.WriteByte('\n')
			}
		}
		done = run.end
	}
	return b.String() + text[done:]
}

// inPlaceholder lets a text be scrubbed twice, though a secret is the word "sensitive".
func inPlaceholder(text string, at span) bool {
	from := max(at.end-len(Placeholder), 0)
	to := min(at.start+len(Placeholder), len(text))
	return from < to && strings.Contains(text[from:to], Placeholder)
}

// merge sorts one or more spans and joins those that overlap or touch, in place.
func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	runs := spans[:1]
	for _, next := range spans[1:] {
		if last := &runs[len(runs)-1]; next.start <= last.end {
			last.end = max(last.end, next.end)
		} else {
			runs = append(runs, next)
		}
	}
	return runs
}
