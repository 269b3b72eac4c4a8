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
	for i := range root.Changes {
		if c := &root.Changes[i]; c.Blocked && c.Action == result.Delete && c.Deposed == "" && c.MovedFrom == "" {
			blocked[c.Address], blocked[c.Type] = true, true
		}
	}
	var deleted []*object
	olds, news := map[string][]*object{}, map[string][]*object{}
	for i := range p.Changes {
		c := &p.Changes[i]
		if !blocked[c.Type] || c.Deposed != "" || c.Action != result.Delete && c.Action != result.Create {
			continue
		}
		if before, after := c.Values(); c.Action == result.Create {
			news[c.Type] = append(news[c.Type], &object{address: c.Address, values: after})
		} else {
			o := &object{address: c.Address, values: before}
			deleted, olds[c.Type] = append(deleted, o), append(olds[c.Type], o)
		}
	}
	for resourceType := range news {
		match(olds[resourceType], news[resourceType])
	}
	help := result.Help{Text: "This looks like a rename. To keep the object, add to the root's configuration:", Language: "hcl"}
	for _, old := range deleted {
		if blocked[old.address] && len(old.matches) == 1 && len(old.matches[0].matches) == 1 {
			help.Items = append(help.Items, "moved {\n  from = "+old.address+"\n  to   = "+old.matches[0].address+"\n}")
		}
	}
	if len(help.Items) > 0 {
		root.Guard.Help = append([]result.Help{help}, root.Guard.Help...)
	}
}

// match links the objects that fit. Creates that set the same strings are looked
// up together, which keeps renaming thousands of instances linear.
func match(olds, news []*object) {
	indexes := map[string]map[uint64][]*object{}
	for _, created := range news {
		var keys []string
		for _, m := range created.values.Items {
			if m.Kind == value.String && m.Text != "" {
				keys = append(keys, m.Key)
			}
		}
		hash := func(o *object) (h uint64) {
			for _, key := range keys {
				h = h*31 + o.values.Get(key).Hash()
			}
			return h
		}
		signature := strings.Join(keys, " ")
		if indexes[signature] == nil {
			indexes[signature] = map[uint64][]*object{}
			for _, old := range olds {
				indexes[signature][hash(old)] = append(indexes[signature][hash(old)], old)
			}
		}
		const tooAlike = 64 // so many look-alikes are not worth telling apart
		candidates := indexes[signature][hash(created)]
		for i, old := range candidates {
			if i == tooAlike {
				created.matches = append(created.matches, nil, nil)
				break
			}
			if fits(old.values, created.values) {
				old.matches, created.matches = append(old.matches, created), append(created.matches, old)
			}
		}
	}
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
