package review

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
)

var appliedLine = regexp.MustCompile(`^[^\n]*\n<!-- tfwarden:applied v1 ([0-9a-f ]*) -->`)

// AppliedLine returns the hidden line of an apply's comment that names the roots
// which it applied in full.
func AppliedLine(roots []result.Root) string {
	var ids []string
	for i := range roots {
		if root := &roots[i]; root.Apply != nil && root.Failure == nil && root.HasChanges() {
			ids = append(ids, ID(root.Name, root.Location))
		}
	}
	return "<!-- tfwarden:applied v1 " + strings.Join(ids[:min(len(ids), 1000)], " ") + " -->\n"
}

// Applied reports whether one of our comments on a pull request says that the
// root was applied after its merge.
func Applied(comments []Comment, subject Subject) bool {
	return slices.ContainsFunc(comments, func(c Comment) bool {
		m := appliedLine.FindStringSubmatch(c.Body)
		return m != nil && strings.Contains(m[1], ID(subject.Root, subject.Location))
	})
}
