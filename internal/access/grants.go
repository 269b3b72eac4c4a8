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

// pool is the grants of one side of a whole plan, by their homes, each once.
type pool struct {
	rules       map[home][]rule
	permissions map[home][]permission
	seenRules   map[rule]bool
	seen        map[string]bool // of permissions
}

func (p *pool) add(g grants) {
	if p.rules == nil {
		*p = pool{rules: map[home][]rule{}, permissions: map[home][]permission{}, seenRules: map[rule]bool{}, seen: map[string]bool{}}
	}
	for _, r := range g.rules {
		if r.owner != "" && !p.seenRules[r] {
			p.seenRules[r] = true
			p.rules[r.home] = append(p.rules[r.home], r)
		}
	}
	for _, granted := range g.permissions {
		if id := granted.identity(); granted.owner != "" && !p.seen[id] {
			p.seen[id] = true
			p.permissions[granted.home] = append(p.permissions[granted.home], granted)
		}
	}
}

// rulesLike returns the rules that could cover r: those of the resource's own other side, and the plan's.
func (p *pool) rulesLike(r rule, own grants) []rule {
	like := slices.Concat(own.rules, p.rules[r.home])
	return slices.DeleteFunc(like, func(other rule) bool { return other.denies != r.denies || !other.mayBe(r.home) })
}

// permissionsLike is rulesLike for a permission.
func (p *pool) permissionsLike(granted permission, own grants) []permission {
	like := slices.Concat(own.permissions, p.permissions[granted.home])
	return slices.DeleteFunc(like, func(other permission) bool { return other.denies != granted.denies || !other.mayBe(granted.home) })
}
