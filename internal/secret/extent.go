package secret

import (
	"regexp"
	"strings"
)

// This file finds where a value ends that a name in a text has announced.

// longestSetting is how far from a value the settings beside it are looked for.
const longestSetting = 500

var (
	// connectionValue matches a value of a connection string, up to the next setting or the end.
	connectionValue = regexp.MustCompile(`^(\{[^}\n]*\}|[^\n]*?)(?:; *[A-Za-z][\w ]*=|;?["']?[ \t]*(?:\r?\n|$))`)
	// lastSetting matches a text that ends with a setting, and not with a shell's command.
	lastSetting = regexp.MustCompile(`=[^;\n]*; ?$`)
	// connectionStart matches one that is the first setting of three or more.
	connectionStart = regexp.MustCompile(`^[^\s;]*(?:; *[A-Za-z][\w ]*=[^;\n]*){2}`)
	// nextSetting matches the start of one that follows without a space, as in password=x,ssl=True.
	nextSetting  = regexp.MustCompile(`[,;][A-Za-z][a-z][A-Za-z._]+=[^=]`)
	closingQuote = regexp.MustCompile(`["'](?:[\s,;)\]}|]|$)`)
	// variableLabel matches an environment variable's, after whose value no such setting follows.
	variableLabel = regexp.MustCompile(`^[A-Z\d]+_[A-Z\d_]+=$`)
	// connectionKey matches a setting that connection strings have, and scripts do not.
	connectionKey = regexp.MustCompile(`(?i)\b(?:server|data source|dsn|driver|provider|uid|user id|database|initial catalog)=`)
)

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
		return start, start + len(settingsValue(text, name, start))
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
		rest = rest[:i]
	}
	rest = withinQuotes(text[:name], text[name:start], rest)
	if at := nextSetting.FindStringIndex(rest); at != nil && !toEndOfLine && !variableLabel.MatchString(text[name:start]) {
		rest = rest[:at[0]]
	}
	if !toEndOfLine {
		rest = strings.TrimSuffix(rest, ";") // it ends a shell's command
	}
	return start, start + len(rest)
}

// withinQuotes ends a value at the quote that opened before its name, as in -H "X-Api-Key: x" https://host.
func withinQuotes(before, label, rest string) string {
	quote := before[max(0, len(before)-1):]
	if quote != `"` && quote != `'` || strings.Contains(label, quote) {
		return rest
	}
	for _, at := range closingQuote.FindAllStringIndex(rest, -1) {
		if strings.HasPrefix(rest[at[0]:], quote) && !strings.HasSuffix(rest[:at[0]], `\`) {
			return rest[:at[0]]
		}
	}
	return rest
}

// settingsValue returns a value that stands among others between semicolons. In a connection
// string it may hold spaces. In a shell's line, a command follows the first space.
func settingsValue(text string, name, start int) string {
	found := connectionValue.FindStringSubmatch(text[start:])[1]
	label := text[name:start]
	isOfConnection := (label == "PWD=" || label == "PASSWORD=") && connectionKey.MatchString(lineAround(text, start))
	if label == strings.ToUpper(label) && !isOfConnection {
		found, _, _ = strings.Cut(found, " ")
		return strings.TrimSuffix(found, ";")
	}
	return found
}

// lineAround returns what is near a place, and on its line.
func lineAround(text string, at int) string {
	before := text[max(0, at-longestSetting):at]
	after, _, _ := strings.Cut(text[at:min(len(text), at+longestSetting)], "\n")
	return before[strings.LastIndexByte(before, '\n')+1:] + after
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
	isSeparated := strings.HasSuffix(text, ";") || strings.HasSuffix(text, "; ")
	return isSeparated && lastSetting.MatchString(text[max(0, len(text)-longestSetting):])
}
