package secret

import (
	"regexp"
	"slices"
	"strings"
)

// shapes are credentials that can be told by sight. Each starts with a literal,
// which the regexp package finds without running the automaton.
var shapes = compile(
	`-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z0-9 ]*-----|$)`,
	`gh[pousr]_[A-Za-z0-9]{30,}`,
	`github_pat_[A-Za-z0-9_]{30,}`,
	`glpat-[A-Za-z0-9_-]{20,}`,
	`xox[abeoprs]-[A-Za-z0-9-]{10,}`,
	`https://hooks\.slack\.com/[A-Za-z0-9/_-]{20,}`,
	`AKIA[A-Z0-9]{16}`,
	`ASIA[A-Z0-9]{16}`,
	`AIza[A-Za-z0-9_-]{35}`,
	`ya29\.[A-Za-z0-9._-]{20,}`,
	`sk_live_[A-Za-z0-9]{16,}`,
	`npm_[A-Za-z0-9]{36}`,
	`hvs\.[A-Za-z0-9_-]{24,}`,
	`\.atlasv1\.[A-Za-z0-9_-]{40,}`,
	`AGE-SECRET-KEY-1[A-Z0-9]{50,}`,
	`eyJ[A-Za-z0-9_-]{10,}\.eyJ[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_-]{10,}`,
)

var (
	urlPassword = regexp.MustCompile(`://[^/\s:@]*:([^/\s]+)@`)
	// assigned matches NAME=value and name: value up to the value.
	assigned = regexp.MustCompile(`([A-Za-z][\w.-]*)["']?[ \t]*(=|:[ \t"'])[ \t]*`)
	// namedPair matches the YAML form of {name: DB_PASSWORD, value: ...}.
	namedPair  = regexp.MustCompile(`name:[ \t]*["']?([\w.-]+)["']?[ \t]*\r?\n[ \t]*value:[ \t]*([^\r\n]+)`)
	bearer     = regexp.MustCompile(`Bearer ([A-Za-z0-9._~+/=-]{16,})`)
	notSecrets = []string{"", "true", "false", "null", "yes", "no", "{}", "[]"}
)

func compile(patterns ...string) []*regexp.Regexp {
	compiled := make([]*regexp.Regexp, len(patterns))
	for i, pattern := range patterns {
		compiled[i] = regexp.MustCompile(pattern)
	}
	return compiled
}

func findShapes(found []span, text string) []span {
	if len(text) >= 15 { // the shortest shape
		for _, shape := range shapes {
			found = appendMatches(found, shape, text)
		}
	}
	return found
}

// findLabelled returns the parts of a text that the text itself calls secret.
// In prose, "token: expired" is a message, so only = counts there.
func findLabelled(found []span, text string, prose bool) []span {
	for _, pattern := range []*regexp.Regexp{urlPassword, bearer} {
		for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, span{m[2], m[3]})
		}
	}
	if !strings.ContainsAny(text, "=:") || !hintsAtSecret(text) {
		return found
	}
	for _, m := range namedPair.FindAllStringSubmatchIndex(text, -1) {
		if Named(text[m[2]:m[3]]) {
			found = append(found, span{m[4], m[5]})
		}
	}
	covered := 0
	for _, m := range assigned.FindAllStringSubmatchIndex(text, -1) {
		colon := text[m[4]] == ':'
		quoted := colon && strings.ContainsAny(text[m[3]:m[4]], `"'`)
		if m[0] < covered || prose && colon && !quoted || !Named(text[m[2]:m[3]]) {
			continue
		}
		start := m[1]
		if c := text[start-1]; c == '"' || c == '\'' {
			start--
		}
		end := valueEnd(text, m[0], start, colon || start > m[5])
		if !slices.Contains(notSecrets, strings.Trim(text[start:end], `"' `)) {
			found, covered = append(found, span{start, end}), end
		}
	}
	return found
}

// valueEnd finds the end of the value that starts at start: its closing quote,
// the end of a YAML block, and else the end of the line or of the word.
func valueEnd(text string, name, start int, toEndOfLine bool) int {
	line := text[start:]
	if i := strings.IndexAny(line, "\r\n"); i >= 0 {
		line = line[:i]
	}
	switch {
	case line == "":
	case line[0] == '"' || line[0] == '\'':
		for i := 1; i < len(line); i++ {
			switch line[i] {
			case '\\':
				i++
			case line[0]:
				return start + i + 1
			}
		}
	case line[0] == '|' || line[0] == '>':
		column := name - strings.LastIndexByte(text[:name], '\n') - 1
		end := start
		for next := range strings.Lines(text[start:]) {
			if end > start && strings.TrimSpace(next) != "" && len(next)-len(strings.TrimLeft(next, " ")) <= column {
				break
			}
			end += len(next)
		}
		return end
	case !toEndOfLine:
		if i := strings.IndexAny(line, " \t"); i >= 0 {
			return start + i
		}
	}
	return start + len(line)
}
