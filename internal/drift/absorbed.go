package drift

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Any apply stores what its refresh found. A port that was opened by hand is
// then no outside change any more, though it is as open as before. Nor can the
// state alone tell it from a rule that another root manages. So such a grant
// stays a finding only if the root's open issue knew it as one.

// absorbed returns the grants of a resource that no other managed resource explains.
func (c checker) absorbed(s subject) *result.Finding {
	if s.planned == nil || s.planned.Action != result.NoOp || !isAccessType(s.planned.Type) {
		return nil
	}
	whole, ignored := ignoredIn(c.Ignore, s.planned)
	if whole {
		return nil
	}
	without, with := c.redactor.Values(s.planned)
	for i := range without.Items {
		if m := &without.Items[i]; m.Kind == value.List && controlsAccess(s.planned.Type, value.Path{value.Key(m.Key)}) {
			m.Items = nil
		}
	}
	grants := diff.Real(without, with).Filter(func(leaf diff.Leaf) bool { return !leaf.Path.IsWithin(ignored) })
	if n := c.state.unaccounted(s.planned, grants, false); n != nil {
		return c.finding(s, result.UndeclaredAccess, n)
	}
	return nil
}

// grantsOf digests each access that a finding says was granted outside.
func grantsOf(f *result.Finding) []string {
	if f.Class != result.UndeclaredAccess {
		return nil
	}
	var grants []string
	for _, attribute := range f.Attributes {
		grants = append(grants, grantDigest(attribute))
	}
	return grants
}

func grantDigest(grant result.Attribute) string { return digest([]string{grant.New}) }

// Recall adds to a check's findings the absorbed grants that its open issue knew.
func Recall(d *result.Drift, known State) {
	for _, f := range d.Absorbed {
		i := slices.IndexFunc(known.Findings, func(seen Seen) bool { return seen.Address == f.Address })
		if i < 0 || slices.ContainsFunc(d.Findings, func(other result.Finding) bool { return other.Address == f.Address }) {
			continue
		}
		var recalled []result.Attribute
		for _, grant := range f.Attributes {
			if slices.Contains(known.Findings[i].Grants, grantDigest(grant)) {
				recalled = append(recalled, grant)
			}
		}
		if len(recalled) == 0 {
			continue
		}
		if len(recalled) < len(f.Attributes) {
			f.Diff = nil // it would show the others too
		}
		f.Attributes = recalled
		d.Findings = slices.Insert(d.Findings, 0, f)
	}
}
