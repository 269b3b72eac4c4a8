package review

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tfwarden/tfwarden/internal/result"
)

var appliedLine = regexp.MustCompile(`^[^\n]*\n<!-- tfwarden:applied v1 ([0-9a-f ]*) -->`)

// The line has room for this many ids.
const (
	maxAppliedRoots   = 1000
	maxAppliedChanges = 300
)

// AppliedLine returns the hidden line of an apply's comment. It names the roots that the
// apply brought to its commit, those whose move to another state it settled, and the changes that it made.
// started are roots that the apply has set out to change, whatever became of that.
func AppliedLine(roots []result.Root, started ...Subject) string {
	var ofRoots, ofParts, ofWholes []string
	for _, subject := range started {
		ofRoots = append(ofRoots, startedID(subject))
	}
	for i := range roots {
		root := &roots[i]
		if root.Apply == nil {
			for _, old := range root.CopyOf {
				ofRoots = append(ofRoots, copiedID(SubjectOf(root), old))
			}
			continue
		}
		if root.SettlesMove {
			ofRoots = append(ofRoots, movedID(SubjectOf(root)))
		}
		if former := root.TookOver; former != "" {
			ofRoots = append(ofRoots, movedID(Subject{Root: root.Name, Location: root.Location, Former: former}))
		}
		isPart := root.Failure != nil || root.Partial != ""
		if isPart {
			ofRoots = append(ofRoots, startedID(SubjectOf(root)))
		}
		changes := changeIDs(root)
		// After a failed or targeted apply the rest of a record is still good, if there is room to say which that is.
		switch {
		case isPart && len(ofParts)+len(changes) <= maxAppliedChanges:
			ofParts = append(ofParts, changes...)
		case root.HasChanges() || root.Apply.Overtakes:
			ofRoots = append(ofRoots, ID(root.Name, root.Location))
			ofWholes = append(ofWholes, changes...)
		}
	}
	ofChanges := slices.Concat(ofParts, ofWholes)
	ids := slices.Concat(ofRoots[:min(len(ofRoots), maxAppliedRoots)], ofChanges[:min(len(ofChanges), maxAppliedChanges)])
	return "<!-- tfwarden:applied v1 " + strings.Join(ids, " ") + " -->\n"
}

func changeIDs(root *result.Root) []string {
	var ids []string
	for _, digest := range root.Apply.Digests {
		ids = append(ids, ID(root.Name, root.Location, digest))
	}
	return ids
}

func startedID(subject Subject) string { return ID(subject.Root, subject.Location, "started") }

func copiedID(subject Subject, old string) string {
	return ID(subject.Root, subject.Location, "copied", old)
}

func movedID(subject Subject) string {
	return ID(subject.Root, subject.Location, "moved", subject.Former)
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
			for _, digest := range slices.Concat(r.Changes, r.Waiting) {
				if applied[ID(r.Root, r.Location, digest)] && !c.UpdatedAt.Before(r.Since) {
					done = append(done, digest)
				}
			}
		}
	}
	return done
}

// AppliedIDs returns all that the comments' applies have marked.
func AppliedIDs(comments []Comment) []string {
	var ids []string
	for _, c := range comments {
		if m := appliedLine.FindStringSubmatch(c.Body); m != nil {
			ids = append(ids, strings.Fields(m[1])...)
		}
	}
	return ids
}

// StateMarks is what the comments of applies say of a state that may be a copy of an older one.
type StateMarks struct {
	WasCopy    bool // a run that was refused found it a copy of the old state, as that still is
	WasApplied bool // an apply, such as that run's recovery, has set out to change it
}

// MarksOf reads the marks of the root's state. old is the digest of the older one.
func MarksOf(subject Subject, old string, appliedIDs []string) StateMarks {
	has := set(appliedIDs)
	return StateMarks{
		WasCopy:    has[copiedID(subject, old)],
		WasApplied: has[ID(subject.Root, subject.Location)] || has[startedID(subject)],
	}
}

// Unspent drops the names of the destroys and the access that an apply has carried out before, with the same object's id.
func Unspent(names []string, p Fingerprint, subject Subject, appliedIDs []string) []string {
	isApplied := set(appliedIDs)
	isSpent := map[string]bool{}
	for _, a := range p.approvables() {
		isSpent[a.name] = isApplied[ID(subject.Root, subject.Location, a.digest)]
	}
	return slices.DeleteFunc(names, func(name string) bool { return isSpent[name] })
}

// Applied reports whether one of our comments on a pull request says that the
// root was applied after its merge.
func Applied(comments []Comment, subject Subject) bool {
	return hasID(comments, ID(subject.Root, subject.Location))
}

// LastStarted returns when one of them last told of an apply of the root, whole or not. It is zero if none does.
func LastStarted(comments []Comment, subject Subject) time.Time {
	var last time.Time
	for i, c := range comments {
		one := comments[i : i+1]
		if c.UpdatedAt.After(last) && (Applied(one, subject) || hasID(one, startedID(subject))) {
			last = c.UpdatedAt
		}
	}
	return last
}

// MoveSettled reports whether one of them says that an apply let the root's move to its state pass.
func MoveSettled(comments []Comment, subject Subject) bool { return hasID(comments, movedID(subject)) }

func hasID(comments []Comment, id string) bool {
	return slices.ContainsFunc(comments, func(c Comment) bool {
		m := appliedLine.FindStringSubmatch(c.Body)
		return m != nil && strings.Contains(m[1], id)
	})
}
