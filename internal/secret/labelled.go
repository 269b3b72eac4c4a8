package secret

import (
	"regexp"
	"slices"
	"strings"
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

// findLabelled returns the parts of a text that the text itself calls secret.
// In prose, "token: expired" is a message, so a bare colon does not count there.
func findLabelled(found []span, text string, prose bool) []span {
	for _, pattern := range introduced {
		for _, m := range pattern.matches(text) {
			found = appendLiteral(found, text, group(m, 1))
		}
	}
	if !strings.ContainsAny(text, "=: <") || !hintsAtSecret(text) {
		return found
	}
	found = findPaired(found, text, prose)
	return findAssigned(found, text, prose)
}

func findPaired(found []span, text string, prose bool) []span {
	for _, pattern := range paired {
		for _, m := range pattern.matches(text) {
			isFlag := text[m[0]] == '-'
			if prose && isFlag {
				continue
			}
			if name := group(m, pattern.SubexpIndex("name")); Named(text[name.start:name.end]) {
				found = appendLiteral(found, text, group(m, pattern.SubexpIndex("value")))
			}
		}
	}
	return found
}

func findAssigned(found []span, text string, prose bool) []span {
	covered := 0
	for _, m := range assigned.FindAllStringSubmatchIndex(text, -1) {
		name := group(m, 1)
		separator := group(m, 2)
		if name.start < covered || !Named(text[name.start:name.end]) {
			continue
		}
		colon := text[separator.start] == ':'
		quotedName := strings.ContainsAny(text[name.end:separator.start], `"'`)
		if colon && !quotedName {
			if prose || !startsEntry(text[:name.start]) {
				continue
			}
		}
		start := m[1]
		if last := text[separator.end-1]; colon && last != ' ' && last != '\t' {
			start = separator.start + 1 // the value's quote, or the line break, was part of the match
		}
		toEndOfLine := colon || start > separator.end
		from, to := valueAt(text, name.start, start, toEndOfLine)
		found = appendLiteral(found, text, span{from, to})
		covered = to
	}
	return found
}

// group is where a match has the nth group of its expression.
func group(match []int, n int) span { return span{match[2*n], match[2*n+1]} }

// appendLiteral adds a labelled value, unless it is a switch or refers to something else.
func appendLiteral(found []span, text string, at span) []span {
	literal := text[at.start:at.end]
	if slices.Contains(notSecrets, strings.Trim(literal, `"' `)) || reference.MatchString(literal) {
		return found
	}
	return append(found, at)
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
	rest := text[start:]
	stops := " \t\r\n"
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
	from = start
	to = start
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
