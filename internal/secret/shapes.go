package secret

import (
	"regexp"
	"slices"
	"strings"
)

// shapes are credentials that can be told by sight. Each starts with a literal.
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
	// introduced match a secret, in their first group, by what stands before it.
	introduced = compile(
		`://[^/\s:@]*:([^/\s]+)@`,
		`Bearer ([A-Za-z0-9._~+/=-]{16,})`,
		`Basic ([A-Za-z0-9+/]{6,}[0-9+/=][A-Za-z0-9+/=]*)`,
	)
	// paired match a name and a value that is secret if the name says so.
	paired = compile(
		`name["']?:[ \t]*["']?(?P<name>[\w.-]+)["']?[ \t]*(?:,|\r?\n)[ \t]*["']?value["']?:[ \t]*(?P<value>[^\r\n]+)`,
		`value["']?:[ \t]*(?P<value>[^\r\n]+)\r?\n[ \t]*["']?name["']?:[ \t]*["']?(?P<name>[\w.-]+)`,
		`--(?P<name>[\w-]+) +(?P<value>"[^"\n]*"|'[^'\n]*'|[^\s-]\S*)`,
		`<(?P<name>[\w-]+)>(?P<value>[^<\n]+)</`,
	)
	// assigned matches NAME=value and name: value up to the value.
	assigned = regexp.MustCompile(`([A-Za-z][\w.-]*)\\?["']?[ \t]*(=|:(?:[ \t\r\n"']|\\"))[ \t]*`)
	// reference matches a value that is code, which a reviewer must see, and no literal.
	reference  = regexp.MustCompile("^[\"']?(\\$[({]|\\$[A-Z_]+\\b|`|\\{\\{)")
	notSecrets = []string{"", "true", "false", "null", "yes", "no", "{}", "[]"}
)

// pattern is a regular expression that is tried only where it could match.
type pattern struct {
	*regexp.Regexp
	literal string // every match starts with it
}

func compile(expressions ...string) []pattern {
	compiled := make([]pattern, len(expressions))
	for i, expression := range expressions {
		compiled[i].Regexp = regexp.MustCompile(expression)
		compiled[i].literal, _ = compiled[i].LiteralPrefix()
	}
	return compiled
}

func (p pattern) matches(text string) [][]int {
	if !strings.Contains(text, p.literal) {
		return nil
	}
	return p.FindAllStringSubmatchIndex(text, -1)
}

func findShapes(found []span, text string) []span {
	for i := 0; i < len(shapes) && len(text) >= 15; i++ { // no shape is shorter
		for _, m := range shapes[i].matches(text) {
			found = append(found, span{m[0], m[1]})
		}
	}
	return found
}

// findLabelled returns the parts of a text that the text itself calls secret.
// In prose, "token: expired" is a message, so a bare colon does not count there.
func findLabelled(found []span, text string, prose bool) []span {
	add := func(start, end int) {
		if literal := text[start:end]; !slices.Contains(notSecrets, strings.Trim(literal, `"' `)) && !reference.MatchString(literal) {
			found = append(found, span{start, end})
		}
	}
	for _, pattern := range introduced {
		for _, m := range pattern.matches(text) {
			add(m[2], m[3])
		}
	}
	if !strings.ContainsAny(text, "=: <") || !hintsAtSecret(text) {
		return found
	}
	for _, pattern := range paired {
		name, literal := 2*pattern.SubexpIndex("name"), 2*pattern.SubexpIndex("value")
		for _, m := range pattern.matches(text) {
			if Named(text[m[name]:m[name+1]]) && (!prose || text[m[0]] != '-') {
				add(m[literal], m[literal+1])
			}
		}
	}
	covered := 0
	for _, m := range assigned.FindAllStringSubmatchIndex(text, -1) {
		colon, quoted := text[m[4]] == ':', strings.ContainsAny(text[m[3]:m[4]], `"'`)
		if m[0] < covered || !Named(text[m[2]:m[3]]) || colon && !quoted && (prose || !startsEntry(text[:m[0]])) {
			continue
		}
		start := m[1]
		if c := text[m[5]-1]; colon && c != ' ' && c != '\t' {
			start = m[4] + 1 // the value's quote, or the line break, was part of the match
		}
		start, covered = valueAt(text, m[0], start, colon || start > m[5])
		add(start, covered)
	}
	return found
}

// startsEntry reports whether a key could come after the text: it ends in the
// start of a line, of a list item, of a mapping or of a quotation.
func startsEntry(before string) bool {
	before = strings.TrimRight(before, " \t-")
	return before == "" || strings.ContainsAny(before[len(before)-1:], "\n{,\"'#")
}

// valueAt finds the value of the name at name, which follows at start: up to its
// closing quote, a YAML block below, and else the rest of the line or of the word.
func valueAt(text string, name, start int, toEndOfLine bool) (from, to int) {
	rest, stops := text[start:], " \t\r\n"
	if toEndOfLine {
		stops = "\r\n"
	}
	switch {
	case rest == "":
	case strings.HasPrefix(rest, `\"`):
		if i := strings.Index(rest[2:], `\"`); i >= 0 {
			return start, start + i + 4
		}
	case rest[0] == '"' || rest[0] == '\'':
		for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
			switch rest[i] {
			case '\\':
				i++
			case rest[0]:
				return start, start + i + 1
			}
		}
		stops = "\r\n"
	case toEndOfLine && strings.ContainsAny(rest[:1], "|>\r\n"):
		return blockAt(text, name, start)
	}
	if i := strings.IndexAny(rest, stops); i >= 0 {
		return start, start + i
	}
	return start, len(text)
}

// blockAt finds the lines that are indented below a name. Without | or > they
// are its value only if they are not a mapping.
func blockAt(text string, name, start int) (from, to int) {
	column := name - strings.LastIndexByte(text[:name], '\n') - 1
	literal := text[start] == '|' || text[start] == '>'
	from, to = start, start
	for line := range strings.Lines(text[start:]) {
		content := strings.TrimLeft(line, " ")
		switch {
		case to == start && !literal:
			from += len(line)
		case to == start || strings.TrimSpace(line) == "":
		case len(line)-len(content) <= column, !literal && strings.Contains(content, ":"):
			return from, to
		}
		to += len(line)
	}
	return from, to
}
