package guard

import (
	"strings"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// object is a resource that is deleted or created, with what it holds or will hold.
type object struct {
	address string
	values  *value.Value
	matches []*object
}

// OfferMoves adds the moved blocks for the blocked deletes that look like one
// half of a rename: exactly one create fits each, and fits no other.
func OfferMoves(root *result.Root, p *plan.Plan) {
	blocked := map[string]bool{}
	blockedTypes := map[string]bool{}
	for i := range root.Changes {
		if c := &root.Changes[i]; c.Blocked && c.Action == result.Delete && c.Deposed == "" && c.MovedFrom == "" {
			blocked[c.Address] = true
			blockedTypes[c.Type] = true
		}
	}
	help := result.Help{Text: "This looks like a rename. To keep the object, add to the root's configuration:", Language: "hcl"}
	for _, old := range matchDeletes(p, blockedTypes) {
		if blocked[old.address] && len(old.matches) == 1 && len(old.matches[0].matches) == 1 {
			help.Items = append(help.Items, "moved {\n  from = "+old.address+"\n  to   = "+old.matches[0].address+"\n}")
		}
	}
	if len(help.Items) > 0 {
		root.Guard.Help = append([]result.Help{help}, root.Guard.Help...)
	}
}

// matchDeletes returns the deleted objects of these types in the plan's order,
// each linked to the creates that fit it.
func matchDeletes(p *plan.Plan, types map[string]bool) []*object {
	var deleted []*object
	deletedByType := map[string][]*object{}
	createdByType := map[string][]*object{}
	for i := range p.Changes {
		c := &p.Changes[i]
		if !types[c.Type] || c.Deposed != "" {
			continue
		}
		switch c.Action {
		case result.Create:
			_, after := c.Values()
			createdByType[c.Type] = append(createdByType[c.Type], &object{address: c.Address, values: after})
		case result.Delete:
			before, _ := c.Values()
			old := &object{address: c.Address, values: before}
			deleted = append(deleted, old)
			deletedByType[c.Type] = append(deletedByType[c.Type], old)
		}
	}
	for resourceType, created := range createdByType {
		match(deletedByType[resourceType], created)
	}
	return deleted
}

// match links the objects that fit. Creates that set the same strings are looked
// up together, which keeps renaming thousands of instances linear.
func match(olds, news []*object) {
	const tooAlike = 64 // so many look-alikes are not worth telling apart
	indexes := map[string]map[uint64][]*object{}
	for _, created := range news {
		keys := created.stringKeys()
		signature := strings.Join(keys, " ")
		if indexes[signature] == nil {
			indexes[signature] = indexBy(keys, olds)
		}
		candidates := indexes[signature][created.hash(keys)]
		for i, old := range candidates {
			if i == tooAlike {
				created.matches = append(created.matches, nil, nil) // so that no match is unique
				break
			}
			if fits(old.values, created.values) {
				old.matches = append(old.matches, created)
				created.matches = append(created.matches, old)
			}
		}
	}
}

// indexBy groups objects by what they hold under the keys.
func indexBy(keys []string, objects []*object) map[uint64][]*object {
	index := map[uint64][]*object{}
	for _, o := range objects {
		hash := o.hash(keys)
		index[hash] = append(index[hash], o)
	}
	return index
}

// stringKeys names the attributes that are set to a string.
func (o *object) stringKeys() []string {
	var keys []string
	for _, m := range o.values.Items {
		if m.Kind == value.String && m.Text != "" {
			keys = append(keys, m.Key)
		}
	}
	return keys
}

func (o *object) hash(keys []string) uint64 {
	var h uint64
	for _, key := range keys {
		h = h*31 + o.values.Get(key).Hash()
	}
	return h
}

// fits reports whether all that is known of a new object is true of an old one.
func fits(old, created *value.Value) bool {
	switch {
	case created.Is(value.Unknown):
		return true
	case created.IsNull() && (old.Str() == "false" || old.Str() == "0"): // providers read unset back so
		return true
	case old.Is(value.Object) && created.Is(value.Object):
		ok := true
		value.Members(old, created, func(_ string, a, b *value.Value) { ok = ok && fits(a, b) })
		return ok
	case old.Is(value.List) && created.Is(value.List) && len(old.Items) == len(created.Items):
		for i := range old.Items {
			if !fits(&old.Items[i], &created.Items[i]) {
				return false
			}
		}
		return true
	}
	return value.Alike(old, created)
}
