package review

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Behind returns the fingerprint with the changes set apart that other pull requests are waiting to apply.
// waitsIn has their numbers, by the items' names.
func (p Fingerprint) Behind(waitsIn map[string]int) Fingerprint {
	if len(waitsIn) == 0 {
		return p
	}
	items := slices.Clone(p.Items)
	for i := range items {
		items[i].waitsIn = waitsIn[items[i].Name]
	}
	return p.with(items)
}

// fillWaiting notes in a record what it was planned behind. Of those changes it can prove only
// the ones that need no consent: for a destroy, the consent is the other pull request's.
func (p Fingerprint) fillWaiting(r *result.Record) {
	for _, item := range p.Items {
		if item.waitsIn == 0 {
			continue
		}
		if !slices.Contains(r.Behind, item.waitsIn) {
			r.Behind = append(r.Behind, item.waitsIn)
		}
		if !item.isLoss() {
			r.Waiting = append(r.Waiting, item.Digest)
		}
	}
	if len(r.Waiting) > 0 {
		r.WaitingSet = digestSet(r.Waiting)
	}
}

// WaitsIn says, by name, which of the plan's changes the pull requests are waiting to apply, and which one each.
// They are in the order of their merges. What recurs in every plan is nobody's.
func WaitsIn(p Fingerprint, merged []Merged) map[string]int {
	waitsIn := Decide(p, merged).By
	for _, item := range p.Items {
		if item.Recurs {
			delete(waitsIn, item.Name)
		}
	}
	return waitsIn
}

// Passed returns the record of the final head, if it has passed.
func (m Merged) Passed() *result.Record {
	if r, _ := m.finalRecord(); r != nil && r.Passed {
		return r
	}
	return nil
}

// HadAnotherState reports whether the root was at another state, and only there, when the pull request was planned.
func (m Merged) HadAnotherState() bool {
	return len(m.Records) == 0 && slices.Contains(m.Doubts, plannedElsewhere)
}

// IsWhollyIn reports whether a plan has all that the pull request has passed with, and has yet to apply.
func (m Merged) IsWhollyIn(p Fingerprint) bool {
	r := m.Passed()
	if r == nil || m.Applied {
		return false
	}
	p = p.asIn(r)
	return r.Fingerprint == p.Sum || !isCutShort(r) && !m.lacksSome(p, r)
}

// Keeps reports whether the pull request is known to leave an earlier one's changes as they are:
// its plan had them all, or is older than their merge and so could not undo them.
func (m Merged) Keeps(earlier Merged) bool {
	r := m.Passed()
	return r != nil && (slices.Contains(r.Behind, earlier.Number) || m.PlannedAt.Before(earlier.MergedAt))
}

// isCutShort reports whether a record has given up its list of changes for room.
func isCutShort(r *result.Record) bool { return len(r.Changes) == 0 && r.Fingerprint != digestSet(nil) }
