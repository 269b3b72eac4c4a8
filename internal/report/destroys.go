package report

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

func why(c *result.Change) string {
	const shown = 3
	parts := []string{c.Cause}
	for i, a := range c.Forces {
		if i == shown {
			parts = append(parts, "and "+prose.Number(len(c.Forces)-shown)+" more")
			break
		}
		parts = append(parts, attribute(a))
	}
	if len(c.Forces) > 0 {
		parts[0] += ":"
	}
	if c.Ruling != "" {
		for ruling := range strings.SplitSeq(c.Ruling, "\n") {
			parts = append(parts, capital(ruling))
		}
	}
	return strings.Join(parts, "\n")
}

func attribute(a result.Attribute) string {
	switch {
	case a.Old == "null" && a.New != "null":
		return prose.Code(a.Path) + ": added " + prose.Code(a.New)
	case a.New == "null" && a.Old != "null":
		return prose.Code(a.Path) + ": removed " + prose.Code(a.Old)
	}
	return prose.Code(a.Path) + ": " + prose.Code(a.Old) + " → " + prose.Code(a.New)
}

// destroyTable has every destroy unfolded, the blocked ones first, and among
// them those that hold data.
func destroyTable(root *result.Root) section {
	destroys := pick(root.Changes, func(c *result.Change) bool { return c.Action.Destroys() })
	groups := collapse(destroys, func(c *result.Change) string {
		if len(destroys) <= manyDestroys {
			return c.Address + c.Deposed
		}
		return icons[rowState(c)] + verb(c) + remarks(c) + why(c)
	})
	danger := func(a alike) int {
		if a[0].HoldsData {
			return 2*int(rowState(a[0])) + 1
		}
		return 2 * int(rowState(a[0]))
	}
	slices.SortStableFunc(groups, func(a, b alike) int { return danger(b) - danger(a) })

	s := section{style: table, columns: []string{"", "Resource", "Why"}, noun: "destroy"}
	for _, group := range groups {
		c := group[0]
		subject, members := group.subject()
		if subject += remarks(c); c.HoldsData {
			subject += " · holds data"
		}
		e := entry{cells: []string{icons[rowState(c)] + "\u00a0" + verb(c), subject, why(c)}, members: members, rank: rankDestroys}
		if len(s.entries) >= 4*manyDestroys {
			e.rank = rankManyDestroys
		} else if c.Blocked {
			e.rank = rankBlocked
		}
		s.entries = append(s.entries, e)
	}
	return s
}

func removedSafeguards(root *result.Root) section {
	var texts []string
	removes := func(c *result.Change) string { return strings.Join(c.Removes, " and ") }
	for _, group := range collapse(pick(root.Changes, func(c *result.Change) bool { return len(c.Removes) > 0 }), removes) {
		subject, _ := group.subject()
		texts = append(texts, "The update of "+subject+" "+removes(group[0])+".")
	}
	return lines("⚠️", rankDestroys, "warning", texts)
}

func rowState(c *result.Change) result.State {
	if c.Blocked {
		return result.StateDenied
	}
	return result.StateDestroy
}
