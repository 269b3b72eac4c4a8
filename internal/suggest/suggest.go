// Package suggest finds the name that someone probably meant.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// Nearest returns the known name that is closest to a wrong one, or "" if none is close.
func Nearest(wrong string, known []string) string {
	best, least := "", max(2, len(wrong)/3)+1
	for _, name := range known {
		if max(len(name)-len(wrong), len(wrong)-len(name)) >= least {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(wrong), strings.ToLower(name)); d < least {
			best, least = name, d
		}
	}
	return best
}

// Sentence is Nearest as a question to append to a message, or "".
func Sentence(wrong string, known []string) string {
	if name := Nearest(wrong, known); name != "" {
		return " Did you mean " + prose.Code(name) + "?"
	}
	return ""
}

// IsTypo reports whether two long names differ by at most two characters.
func IsTypo(a, b string) bool {
	return max(len(a)-len(b), len(b)-len(a)) <= 2 && levenshtein.ComputeDistance(a, b) <= 2
}
