package review

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
)

var appliedLine = regexp.MustCompile(`^[^\n]*\n<!-- tfwarden:applied v1 ([0-9a-f ]*) -->`)

// The line has room for this many ids. The roots come first.
const (
	maxAppliedRoots   = 1000
	maxAppliedChanges = 300
)

// AppliedLine returns the hidden line of an apply's comment that names the roots
// which it applied in full, and the changes that it made.
func AppliedLine(roots []result.Root) string {
	var ofRoots, ofChanges []string
	for i := range roots {
		root := &roots[i]
		if root.Apply == nil || !root.HasChanges() {
			continue
		}
		if root.Failure == nil && root.Partial == "" { // after a failed or targeted apply, the rest of a record is still good
			ofRoots = append(ofRoots, ID(root.Name, root.Location))
		}
		for _, digest := range root.Apply.Digests {
			ofChanges = append(ofChanges, ID(root.Name, root.Location, digest))
		}
	}
	ids := slices.Concat(ofRoots[:min(len(ofRoots), maxAppliedRoots)], ofChanges[:min(len(ofChanges), maxAppliedChanges)])
	return "<!-- tfwarden:applied v1 " + strings.Join(ids, " ") + " -->\n"
}

// AppliedChanges returns the digests in the records that, as one of the comments says, were applied after they were posted.
func AppliedChanges(comments []Comment, records []result.Record) []string {
	var done []string
	for _, c := range comments {
		m := appliedLine.FindStringSubmatch(c.Body)
		if m == nil {
			continue
		}
		applied := set(strings.Fields(m[1]))
		for _, r := range records {
			for _, digest := range r.Changes {
				if applied[ID(r.Root, r.Location, digest)] && !c.UpdatedAt.Before(r.Since) {
					done = append(done, digest)
				}
			}
		}
	}
	return done
}

// Applied reports whether one of our comments on a pull request says that the
// root was applied after its merge.
func Applied(comments []Comment, subject Subject) bool {
	return slices.ContainsFunc(comments, func(c Comment) bool {
		m := appliedLine.FindStringSubmatch(c.Body)
		return m != nil && strings.Contains(m[1], ID(subject.Root, subject.Location))
	})
}
