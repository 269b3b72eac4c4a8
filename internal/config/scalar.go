package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Scalar spells text for YAML, with as few quotes as are safe.
func Scalar(text string) string {
	quoted := strconv.Quote(text)
	switch {
	case strings.Contains(text, "##["): // the log would have to break this up
		return strings.ReplaceAll(quoted, "##[", `#\x23[`)
	case plainScalar.MatchString(text) && !slices.Contains(yamlKeywords, strings.ToLower(text)):
		return text
	case strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }):
		return quoted
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

var plainScalar = regexp.MustCompile(`^[A-Za-z_]([\w./:-]*\w)?$`)

// yamlKeywords are the words that some YAML reader does not take as text.
var yamlKeywords = []string{"null", "true", "false", "yes", "no", "on", "off"}
