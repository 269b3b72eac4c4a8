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
		when("value", `(?:name|key) *= *"(?P<name>[\w.:-]+)",?\s+value *= *(?P<value>"[^"\n]*")`),
		when("</", `<(?P<name>[\w-]+)>(?P<value>[^<\n]+)</`),
	}
	flagged = when("-", `(?:^|\s)--?(?P<name>\w[\w.-]*) +(?P<value>"[^"\n]*"|'[^'\n]*'|[^\s\\|&;<>-]\S*)`)
	// assigned matches NAME=value and name: value up to the value.
	assigned = regexp.MustCompile(`([A-Za-z][\w.-]*)\\?["']?[ \t]*(=>|==?|:(?:[ \t\r\n"']|\\"))[ \t]*`)
	// reference matches a value that is code, which a reviewer must see, and no literal.
	reference  = regexp.MustCompile("^[\"']?(\\$[({]|\\$([A-Z_]+\\b|([a-z_]+|\\d)([\"'\\s;]|$))|`|\\{\\{)")
	blockStart = regexp.MustCompile(`^[|>][+-]?\s*$`)
	// connectionValue matches a value of a connection string, up to the next setting or the end.
	connectionValue = regexp.MustCompile(`^(\{[^}\n]*\}|[^\n]*?)(?:; *[A-Za-z][\w ]*=|;?["']?[ \t]*(?:\r?\n|$))`)
	// lastSetting matches a text that ends with a setting, and not with a shell's command.
	lastSetting = regexp.MustCompile(`=[^;\n]*; ?$`)
	// connectionStart matches one that is the first setting of three or more.
	connectionStart = regexp.MustCompile(`^[^\s;]*(?:; *[A-Za-z][\w ]*=[^;\n]*){2}`)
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

// believes reports whether a literal under such a name counts.
func (r reading) believes(n naming, literal string) bool {
	if r == toSpread {
		return n.spreads(literal, false)
	}
	return n.covers(literal)
}

// findLabelled returns the parts of a text that a name in the text calls secret.
func findLabelled(found []span, text string, r reading) []span {
	if !strings.ContainsAny(text, "=: <") || !hasSecretName(text) {
		return found
	}
	for _, p := range paired {
		for _, m := range p.matches(text) {
			name := group(m, p.SubexpIndex("name"))
			at := group(m, p.SubexpIndex("value"))
			if blockStart.MatchString(at.of(text)) {
				at.start, at.end = blockAt(text, strings.LastIndex(text[:at.start], "value"), at.start)
			}
			found = r.appendNamed(found, text, namingOf(name.of(text), true), at)
		}
	}
	return findAssigned(findFlagged(found, text, r), text, r)
}

func findFlagged(found []span, text string, r reading) []span {
	for _, m := range flagged.matches(text) {
		naming := namingOf(group(m, 1).of(text), false) // the word after --password-stdin is no password
		if r == inProse {
			naming = min(naming, doubtful)
		}
		found = r.appendNamed(found, text, naming, group(m, 2))
	}
	return found
}

func findAssigned(found []span, text string, r reading) []span {
	covered := 0
	for _, m := range assigned.FindAllStringSubmatchIndex(text, -1) {
		name := group(m, 1)
		separator := group(m, 2)
		naming := namingOf(name.of(text), true)
		if name.start < covered || naming == unnamed || isWorkingDirectory(name.of(text), text[m[1]:]) || isReference(text[m[1]:]) {
			continue
		}
		if separator.of(text) == "==" && text[separator.start-1] == ' ' { // a comparison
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
		found = r.appendNamed(found, text, naming, span{from, to})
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
	return inValue.appendNamed(found, text, certain, at)
}

// appendNamed adds a value, unless it is no secret under such a name, or refers to something else.
func (r reading) appendNamed(found []span, text string, naming naming, at span) []span {
	literal := at.of(text)
	if naming == unnamed || isReference(literal) {
		return found
	}
	if setting, _, hasComment := strings.Cut(literal, " #"); hasComment && neverSecret(strings.TrimSpace(setting)) {
		return found
	}
	if !r.believes(naming, strings.Trim(literal, `"', `)) {
		return found
	}
	return append(found, at)
}

// isReference looks only at the start of a text.
func isReference(text string) bool {
	const enough = 40
	return reference.MatchString(text[:min(len(text), enough)])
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
	case strings.HasSuffix(text[:name], "?") || strings.HasSuffix(text[:name], "&") && !strings.HasSuffix(text[:name], "&&"):
		stops = " \t\r\n&\"'"
	case rest[0] != '"' && rest[0] != '\'' && (endsWithSetting(text[:name]) || connectionStart.MatchString(rest)):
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

func endsWithSetting(text string) bool {
	const longestSetting = 500
	isSeparated := strings.HasSuffix(text, ";") || strings.HasSuffix(text, "; ")
	return isSeparated && lastSetting.MatchString(text[max(0, len(text)-longestSetting):])
}
