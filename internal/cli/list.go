package cli

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// splitLines returns the lines that are not blank, trimmed.
func splitLines(text string) []string {
	var lines []string
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = trim(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func trim(text string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), "\ufeff"))
}

// itemLines is splitLines without comments and without the dashes of a YAML list.
func itemLines(text string) []string {
	var lines []string
	for _, line := range splitLines(text) {
		if !strings.HasPrefix(line, "#") && line != "-" {
			lines = append(lines, strings.TrimSpace(strings.TrimPrefix(line, "- ")))
		}
	}
	return lines
}

// splitList reads a list as people type it: one item a line or with commas
// between them, or as a JSON array.
func splitList(text string) []string {
	var items []string
	if json.Unmarshal([]byte(text), &items) == nil && items != nil {
		return items
	}
	items = nil
	for _, line := range itemLines(text) {
		items = append(items, splitOutside(withoutComment(line), ',')...)
	}
	return items
}

var addressShape = regexp.MustCompile(`^[\pL\w-]+\.[\pL\w-]+([.\[].*)?$`)

// splitAddresses is splitList that also splits at spaces, which a form's field makes of pasted lines.
// An item with any other word stays whole: "not a.b" must not consent to a.b.
func splitAddresses(text string) []string {
	var addresses []string
	for _, item := range splitList(text) {
		words := splitOutside(item, ' ')
		if slices.ContainsFunc(words, func(word string) bool { return !addressShape.MatchString(word) }) {
			words = []string{item}
		}
		addresses = append(addresses, words...)
	}
	return addresses
}

// splitOutside splits text at a separator outside quotes and brackets, into items that are trimmed, unquoted and not empty.
func splitOutside(text string, separator byte) []string {
	var items []string
	start := 0
	for _, end := range append(outside(text, separator), len(text)) {
		if item := unquote(strings.TrimSpace(text[start:end])); item != "" {
			items = append(items, item)
		}
		start = end + 1
	}
	return items
}

// splitAssignments is splitList for name=value, where # and most commas belong
// to the value, and a list or map may go on for several lines.
func splitAssignments(text string) []string {
	items := splitPieces(text)
	for i := range items {
		items[i] = withoutComma(items[i])
	}
	return items
}

func withoutComma(piece string) string { return strings.TrimSpace(strings.TrimPrefix(piece, ",")) }

// splitPieces is splitAssignments, but an item that shares a line with the one before keeps its comma.
func splitPieces(text string) []string {
	var items []string
	lines := itemLines(text)
	for i := 0; i < len(lines); i++ {
		line := unquote(lines[i])
		name := assignment.FindString(line)
		if name == "" {
			items = append(items, splitList(line)...)
			continue
		}
		if value := strings.TrimSpace(line[len(name):]); strings.HasPrefix(value, "[") || strings.HasPrefix(value, "{") {
			rest := continuation(line, lines[i+1:])
			line = strings.Join(append([]string{line}, rest...), "\n")
			i += len(rest)
		}
		items = append(items, splitAtNames(line)...)
	}
	return items
}

// continuation returns the lines that close the brackets which the first leaves open.
func continuation(first string, following []string) []string {
	depth := scan(first, nil)
	count := 0
	for depth > 0 && count < len(following) {
		depth += scan(following[count], nil)
		count++
	}
	return following[:count]
}

// splitAtNames splits a line at each comma that ends one assignment and comes before another.
func splitAtNames(line string) []string {
	var items []string
	start := 0
	for _, at := range outside(line, ',') {
		item := line[start:at]
		// In dn=cn=x,ou=y the first value has an = of its own, so the comma is its too.
		isWhole := strings.Count(item, "=") == 1 || strings.HasSuffix(item, "}") || strings.HasSuffix(item, "]")
		if isWhole && assignment.MatchString(strings.TrimSpace(line[at+1:])) {
			items = append(items, strings.TrimSpace(item))
			start = at
		}
	}
	return append(items, strings.TrimSpace(line[start:]))
}

func withoutComment(line string) string {
	for _, at := range outside(line, '#') {
		if at > 0 && (line[at-1] == ' ' || line[at-1] == '\t') {
			return line[:at]
		}
	}
	return line
}

// outside returns where c stands in text outside quotes and brackets.
func outside(text string, c byte) []int {
	var found []int
	scan(text, func(i, depth int) {
		if text[i] == c && depth <= 0 {
			found = append(found, i)
		}
	})
	return found
}

// scan visits the bytes outside double quotes, and returns how many brackets stay open.
func scan(text string, visit func(i, depth int)) (depth int) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{' || c == '(':
			depth++
		case c == ']' || c == '}' || c == ')':
			depth--
		case visit != nil:
			visit(i, depth)
		}
	}
	return depth
}

// unquote removes the quotes around a whole item.
func unquote(item string) string {
	if len(item) >= 2 && item[0] == '\'' && strings.IndexByte(item[1:], '\'') == len(item)-2 {
		return item[1 : len(item)-1]
	}
	if text, err := strconv.Unquote(item); err == nil && item[0] == '"' {
		return text
	}
	return item
}
