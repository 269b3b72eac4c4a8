package access

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/value"
)

// grants is what one side of a change allows and denies.
type grants struct {
	rules       []rule
	permissions []permission
}

func (g grants) isEmpty() bool { return len(g.rules)+len(g.permissions) == 0 }

func read(resourceType string, values *value.Value) grants {
	if values.IsNull() {
		return grants{}
	}
	resource := placeOf(values)
	return grants{
		rules:       readRules(resourceType, resource),
		permissions: slices.Concat(readPolicies(resourceType, resource), readBindings(resourceType, resource)),
	}
}

// home says where a grant stands. Only grants of one home cover each other.
type home struct {
	slot  string // what kind of grant it is on its owner
	owner string // the id or name of the group, role or bucket; "" if that is not known
}

// mayBe compares homes within one resource, whose owner may be about to get a new id.
func (h home) mayBe(other home) bool {
	return h.slot == other.slot && (h.owner == other.owner || h.owner == "" || other.owner == "")
}

// otherSide is what the grants of one side of a change are held against.
type otherSide struct {
	own, plan *pool // of the resource itself, and of the whole plan
}

func otherSideOf(own grants, plan *pool) otherSide {
	other := otherSide{own: &pool{}, plan: plan}
	other.own.add(own, bySlot)
	return other
}

// rulesLike returns the rules that could cover a part of r.
func (o otherSide) rulesLike(r rule) []*rule {
	ownShelf, _ := bySlot(r.home, r.denies)
	planShelf, _ := byOwner(r.home, r.denies)
	isLike := func(other *rule) bool { return !areApart(other, &r) && other.mayBe(r.home) }
	return slices.Concat(filter(o.own.rules[ownShelf], isLike), filter(o.plan.rules[planShelf], isLike))
}

// permissionsLike is rulesLike for a permission.
func (o otherSide) permissionsLike(p permission) []*permission {
	ownShelf, _ := bySlot(p.home, p.denies)
	planShelf, _ := byOwner(p.home, p.denies)
	like := slices.Concat(o.own.permissionsOver(p, ownShelf), o.plan.permissionsOver(p, planShelf))
	return filter(like, func(other *permission) bool { return other.mayBe(p.home) })
}

// filter copies only what it keeps.
func filter[T any](all []T, keeps func(T) bool) []T {
	var kept []T
	for _, item := range all {
		if keeps(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
