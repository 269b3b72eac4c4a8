package secret

import (
	"regexp"
	"strings"
)

// A manifest is read by its lines and not parsed: it may stand inside a script
// or a template, and what is cut out of it must leave the rest as it was written.

var (
	secretKind = regexp.MustCompile(`kind\\?["']?: *\\?["']?Secret\b`)
	kindLine   = regexp.MustCompile(`^["']?kind["']?: *["']?Secret["']?\s*(#.*)?\s*$`)
	dataLine   = regexp.MustCompile(`^["']?(?:data|stringData)["']?:\s*(&\S+\s*)?(#.*)?\s*$`)
	entryStart = regexp.MustCompile(`^["']?[\w.-]+["']?:(?: +|\s*$)(?:[|>][+-]?\s*$)?`)
	// flowData and flowValue are for JSON, and for YAML in braces.
	flowData  = regexp.MustCompile(`\b(?:data|stringData)\\?["']?: *\{((?:"(?:[^"\\]|\\.)*"|[^}])*)\}`)
	flowValue = regexp.MustCompile(`:\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^,\s][^,\n]*)`)
)

// yamlLine is a line that is not blank.
type yamlLine struct {
	content    span // without its indentation and the dashes of lists
	column     int
	startsItem bool
}

// findManifestData returns the values in the data of the manifests of kind Secret.
func findManifestData(found []span, text string) []span {
	if !strings.Contains(text, "Secret") || !secretKind.MatchString(text) {
		return found
	}
	lines := yamlLines(text)
	done := 0
	inBlocks := 0
	for i, line := range lines {
		if i >= done && kindLine.MatchString(line.content.of(text)) {
			from, to := mappingAround(lines, i, text)
			found = appendData(found, text, lines[from:to], line.column)
			done = to
			inBlocks++
		}
	}
	if inBlocks < len(secretKind.FindAllStringIndex(text, -1)) { // then there is no telling whose data is whose
		found = appendFlowData(found, text, span{0, len(text)})
	}
	return found
}

func yamlLines(text string) []yamlLine {
	var lines []yamlLine
	start := 0
	for line := range strings.Lines(text) {
		indented := strings.TrimLeft(line, " \t")
		content := indented
		for strings.HasPrefix(content, "- ") {
			content = strings.TrimLeft(content[1:], " ")
		}
		column := len(line) - len(content)
		if length := len(strings.TrimSpace(content)); length > 0 {
			lines = append(lines, yamlLine{span{start + column, start + column + length}, column, content != indented})
		}
		start += len(line)
	}
	return lines
}

// mappingAround returns the lines [from, to) of the mapping that has a key in line at.
func mappingAround(lines []yamlLine, at int, text string) (from, to int) {
	column := lines[at].column
	isOutside := func(line yamlLine) bool {
		content := line.content.of(text)
		isAside := strings.HasPrefix(content, "#") || strings.HasPrefix(content, "{{") || strings.HasPrefix(content, "%{")
		return !isAside && (line.column < column || line.column == column && strings.HasPrefix(content, "---"))
	}
	startsMapping := func(line yamlLine) bool { return line.startsItem && line.column == column }
	from = at
	for from > 0 && !startsMapping(lines[from]) && !isOutside(lines[from-1]) {
		from--
	}
	to = at + 1
	for to < len(lines) && !startsMapping(lines[to]) && !isOutside(lines[to]) {
		to++
	}
	return from, to
}

// appendData takes the lines of one Secret, whose own keys stand in the column.
func appendData(found []span, text string, lines []yamlLine, column int) []span {
	inData := false
	keyColumn := 0
	for _, line := range lines {
		content := line.content.of(text)
		switch {
		case line.column <= column && entryStart.MatchString(content):
			inData = dataLine.MatchString(content)
			keyColumn = 0
		case !inData || line.column <= column:
		case keyColumn == 0 || line.column <= keyColumn:
			keyColumn = line.column
			line.content.start += len(entryStart.FindString(content))
			found = appendLiteral(found, text, line.content)
		default:
			found = append(found, line.content)
		}
	}
	return appendFlowData(found, text, span{lines[0].content.start, lines[len(lines)-1].content.end})
}

func appendFlowData(found []span, text string, within span) []span {
	for _, data := range flowData.FindAllStringSubmatchIndex(within.of(text), -1) {
		start := within.start + data[2]
		for _, m := range flowValue.FindAllStringSubmatchIndex(text[start:within.start+data[3]], -1) {
			found = append(found, span{start + m[2], start + m[3]})
		}
	}
	return found
}
