package drift

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// difference compares the two sides of an entry, less what is ignored. It has the real values: only finding may show it.
func (c checker) difference(entry *plan.Change, ignored []value.Path) *diff.Node {
	if entry == nil {
		return nil
	}
	before, after := entry.Values()
	if value.Alike(before, after) {
		return nil
	}
	c.redactor.Flag(entry, before, after) // while the names that say what is secret are still there
	for _, path := range slices.Concat(ignored, bookkeepingOf(entry.Type, before)) {
		before.Remove(path)
		after.Remove(path)
	}
	for _, part := range c.OfOthers[entry.Address] {
		part.RemoveFrom(before)
		part.RemoveFrom(after)
	}
	// Against an empty collection, unlike null, each element is a difference of its own.
	value.Members(before, after, func(_ string, a, b *value.Value) {
		isCollection := b.Is(value.List) || b.Is(value.Object)
		if a.Is(value.Null) && isCollection {
			a.Kind = b.Kind
		}
	})
	return diff.Real(before, after)
}

// outsideDifference is what the refresh found changed in the object itself.
func (c checker) outsideDifference(entry *plan.Change, ignored []value.Path) *diff.Node {
	return withoutRefiledTags(c.difference(entry, ignored).Without(isRewordedPolicy))
}

// plannedDifference is what the plan sets on a resource that stays. An
// attribute that only becomes unknown follows from some other change.
func (c checker) plannedDifference(entry *plan.Change, ignored []value.Path) *diff.Node {
	if !setsAttributes(entry) {
		return nil
	}
	planned := c.difference(entry, ignored).Without(isRewordedPolicy)
	return planned.Filter(func(leaf diff.Leaf) bool { return !leaf.BecomesUnknown() })
}

// setsAttributes reports whether the plan sets anything on a resource that stays.
func setsAttributes(entry *plan.Change) bool {
	return entry != nil && (entry.Action == result.Update || entry.Action == result.Replace)
}
