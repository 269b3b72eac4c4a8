package access

import "slices"

// grants is what one side of a change allows and denies.
type grants struct {
	rules       []rule
	permissions []permission
	homes       []home // of all those, each once
}

func (g grants) isEmpty() bool { return len(g.rules)+len(g.permissions) == 0 }

func read(resourceType string, resource place) grants {
	if resource.value.IsNull() {
		return grants{}
	}
	g := grants{
		rules:       readRules(resourceType, resource),
		permissions: slices.Concat(readPolicies(resourceType, resource), readBindings(resourceType, resource)),
	}
	for _, r := range g.rules {
		g.noteHome(r.home)
	}
	for _, p := range g.permissions {
		g.noteHome(p.home)
	}
	return g
}

func (g *grants) noteHome(h home) {
	if !slices.Contains(g.homes, h) {
		g.homes = append(g.homes, h)
	}
}

// withoutDenialsOf leaves out the denials that a resource only keeps. A role, an ACL or a group shows a copy
// of those that other resources manage, and the copy stays in the plan that drops them.
func (g grants) withoutDenialsOf(before grants) grants {
	denials := before.denials()
	if denials.isEmpty() {
		return g
	}
	var old pool
	old.add(denials, bySlot)
	g.rules = filter(g.rules, func(r rule) bool { return !old.seenRules[r] })
	g.permissions = filter(g.permissions, func(p permission) bool { return !p.denies || !old.seenPermissions[p.identity()] })
	return g
}

func (g grants) denials() grants {
	return grants{
		rules:       filter(g.rules, func(r rule) bool { return r.denies }),
		permissions: filter(g.permissions, func(p permission) bool { return p.denies }),
	}
}

// sameHome says whether the grants of two homes can cover each other.
type sameHome func(a, b home) bool

// otherSide is what the grants of one side of a change are held against.
type otherSide struct {
	own, plan *pool // of the resource itself, and of the whole plan
	isSame    sameHome
}

func otherSideOf(own grants, plan *pool, isSame sameHome) otherSide {
	other := otherSide{own: &pool{}, plan: plan, isSame: isSame}
	other.own.add(own, bySlot)
	return other
}

// has reports whether the very same permission is there.
func (o otherSide) has(p permission) bool {
	id := p.identity()
	return o.own.seenPermissions[id] || o.plan.seenPermissions[id]
}

// rulesLike returns the rules that could cover a part of r.
func (o otherSide) rulesLike(r rule) []*rule {
	ownShelf, _ := bySlot(r.home, r.denies)
	planShelf, _ := byOwner(r.home, r.denies)
	isLike := func(other *rule) bool { return !areApart(other, &r) && o.isSame(other.home, r.home) }
	return slices.Concat(filter(o.own.rules[ownShelf], isLike), filter(o.plan.rules[planShelf], isLike))
}

// permissionsLike is rulesLike for a permission.
func (o otherSide) permissionsLike(p permission) []*permission {
	ownShelf, _ := bySlot(p.home, p.denies)
	planShelf, _ := byOwner(p.home, p.denies)
	like := slices.Concat(o.own.permissionsOver(p, ownShelf), o.plan.permissionsOver(p, planShelf))
	return filter(like, func(other *permission) bool { return o.isSame(other.home, p.home) })
}

// allowedAt returns all that a home allows. A provider in doubt must not hide any of it.
func (o otherSide) allowedAt(h home) []*permission {
	ownShelf, _ := bySlot(h, false)
	planShelf, _ := byOwner(h, false)
	allowed := slices.Concat(o.own.permissions[ownShelf], o.plan.permissions[planShelf])
	underAny := h
	underAny.scope.provider = Provider{}
	return filter(allowed, func(p *permission) bool { return o.isSame(p.home, underAny) && p.scope.mayHaveProviderOf(h.scope) })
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
