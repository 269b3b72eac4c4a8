package secret

import (
	"regexp"
	"strings"
)

var (
	// paired match a name and a value that is secret if the name says so.
	paired = []pattern{
		when("value", `name["']?:[ \t]*["']?(?P<name>[\w.-]+)["']?[ \t]*(?:,|\r?\n)[ \t]*["']?value["']?:[ \t]*(?P<value>[^\r\n]+)`),
		when("value", `value["']?:[ \t]*(?P<value>[^\r\n]+)\r?\n[ \t]*["']?name["']?:[ \t]*["']?(?P<name>[\w.-]+)`),
		when("</", `<(?P<name>[\w-]+)>(?P<value>[^<\n]+)</`),
	}
	flagged = when("-", `(?:^|\s)--?(?P<name>\w[\w.-]*) +(?P<value>"[^"\n]*"|'[^'\n]*'|[^\s\\|&;<>-]\S*)`)
	// assigned matches NAME=value and name: value up to the value.
	assigned = regexp.MustCompile(`([A-Za-z][\w.-]*)\\?["']?[ \t]*(=|:(?:[ \t\r\n"']|\\"))[ \t]*`)
	// reference matches a value that is code, which a reviewer must see, and no literal.
	reference = regexp.MustCompile("^[\"']?(\\$[({]|\\$[A-Z_]+\\b|`|\\{\\{)")
	// connectionValue matches a value of a connection string, up to the next setting or the end.
	connectionValue = regexp.MustCompile(`^(\{[^}\n]*\}|[^\n]*?);(?: *[A-Za-z][\w ]*=|["']?\s*$|["']?[ \t]*\r?\n)`)
)

// reading is how readily a text's own words are believed.
type reading int

const (
	inValue reading = iota
	// inProse: "token: expired" is a message, and "the --token flag" is followed by no token.
	inProse
	// toSpread: a mistake would hide the value everywhere, so SECRET_BACKEND=production does not count.
	toSpread
)

func (r reading) naming(name string) naming { return namingOf(name, r != toSpread) }

// findLabelled returns the parts of a text that a name in the text calls secret.
func findLabelled(found []span, text string, r reading) []span {
	if !strings.ContainsAny(text, "=: <") || !hasSecretName(text) {
		return found
	}
	for _, p := range paired {
		found = findPaired(found, text, p, r.naming)
	}
	return findAssigned(findFlagged(found, text, r), text, r)
}

func findFlagged(found []span, text string, r reading) []span {
	return findPaired(found, text, flagged, func(name string) naming {
		if r == inProse {
			return min(r.naming(name), mentions)
		}
		return namingOf(name, false) // the word after --password-stdin is no password
	})
}

func findPaired(found []span, text string, p pattern, read func(name string) naming) []span {
	for _, m := range p.matches(text) {
		name := group(m, p.SubexpIndex("name"))
		found = appendNamed(found, text, read(name.of(text)), group(m, p.SubexpIndex("value")))
	}
	return found
}

func findAssigned(found []span, text string, r reading) []span {
	covered := 0
	for _, m := range assigned.FindAllStringSubmatchIndex(text, -1) {
		name := group(m, 1)
		separator := group(m, 2)
		naming := r.naming(name.of(text))
		if name.start < covered || naming == unnamed || isWorkingDirectory(name.of(text), text[m[1]:]) {
			continue
		}
		colon := text[separator.start] == ':'
		quotedName := strings.ContainsAny(text[name.end:separator.start], `"'`)
		if colon && !quotedName {
			if r == inProse || !startsEntry(text[:name.start]) {
				continue
			}
		}
		start := m[1]
		if last := text[separator.end-1]; colon && last != ' ' && last != '\t' {
			start = separator.start + 1 // the value's quote, or the line break, was part of the match
		}
		toEndOfLine := colon || start > separator.end
		from, to := valueAt(text, name.start, start, toEndOfLine)
		before := len(found)
		found = appendNamed(found, text, naming, span{from, to})
		if len(found) > before {
			covered = to
		}
	}
	return found
}

// group is where a match has the nth group of its expression.
func group(match []int, n int) span { return span{match[2*n], match[2*n+1]} }

// appendLiteral is appendNamed for a value whose place leaves no doubt.
func appendLiteral(found []span, text string, at span) []span {
	return appendNamed(found, text, names, at)
}

// appendNamed adds a value, unless it is no secret under such a name, or refers to something else.
func appendNamed(found []span, text string, naming naming, at span) []span {
	literal := at.of(text)
	if !naming.covers(strings.Trim(literal, `"', `)) || reference.MatchString(literal) {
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
	before := strings.TrimRight(text[:name], " ")
	switch {
	case rest == "":
	case strings.HasSuffix(text[:name], "?") || strings.HasSuffix(text[:name], "&") && !strings.HasSuffix(text[:name], "&&"):
		stops = " \t\r\n&\"'"
	case strings.HasSuffix(before, ";") && rest[0] != '"' && rest[0] != '\'' && connectionValue.MatchString(rest):
		return start, start + connectionValue.FindStringSubmatchIndex(rest)[3]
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
