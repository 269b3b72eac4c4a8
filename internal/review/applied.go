package review

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
)

var appliedLine = regexp.MustCompile(`^[^\n]*\n<!-- tfwarden:applied v1 ([0-9a-f ]*) -->`)

// The line has room for this many ids. The roots come first; the changes only spare a refusal.
const (
	maxAppliedRoots   = 1000
	maxAppliedChanges = 300
)

// AppliedLine returns the hidden line of an apply's comment that names the roots
// which it applied in full, and their changes.
func AppliedLine(roots []result.Root) string {
	var ofRoots, ofChanges []string
	for i := range roots {
		root := &roots[i]
		if root.Apply == nil || root.Failure != nil || !root.HasChanges() {
			continue
		}
		ofRoots = append(ofRoots, ID(root.Name, root.Location))
		for _, digest := range root.Apply.Digests {
			ofChanges = append(ofChanges, ID(root.Name, root.Location, digest))
		}
	}
	ids := slices.Concat(ofRoots[:min(len(ofRoots), maxAppliedRoots)], ofChanges[:min(len(ofChanges), maxAppliedChanges)])
	return "<!-- tfwarden:applied v1 " + strings.Join(ids, " ") + " -->\n"
}

// AppliedChanges returns the digests of a record that, as one of the comments says, were applied after it was posted.
func AppliedChanges(comments []Comment, r result.Record) []string {
	var ids []string
	for _, c := range comments {
		m := appliedLine.FindStringSubmatch(c.Body)
		if m != nil && !c.UpdatedAt.Before(r.Since) {
			ids = append(ids, strings.Fields(m[1])...)
		}
	}
	applied := set(ids)
	return slices.DeleteFunc(slices.Clone(r.Changes), func(digest string) bool { return !applied[ID(r.Root, r.Location, digest)] })
}

// Applied reports whether one of our comments on a pull request says that the
// root was applied after its merge.
func Applied(comments []Comment, subject Subject) bool {
	return slices.ContainsFunc(comments, func(c Comment) bool {
		m := appliedLine.FindStringSubmatch(c.Body)
		return m != nil && strings.Contains(m[1], ID(subject.Root, subject.Location))
	})
}
