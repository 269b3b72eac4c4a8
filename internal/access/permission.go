package access

import (
	"fmt"
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
)

// permission lets each of who do each of what, on each of on. It is a policy's statement, or a binding of roles.
type permission struct {
	home
	dialect       *dialect
	denies        bool
	who, what, on set
	conditions    []condition
	denials       []permission       // of an Allow: those of its own document
	freed         result.AccessLevel // of a denial that is dropped: the level of what it cut into
}

// dialect is what one kind of permission means, and how it is told.
type dialect struct {
	// allows is a sentence with {what} and {who}. { on } and { to } are left out where the resource does not say them.
	allows string
	what   string // a noun for one that is unknown

	isPublic func(who set, conditions []condition) bool
	isAdmin  func(p permission) bool // of one with single terms
	includes func(broad, narrow string) bool
	// openByDefault is what everyone has unless it is taken away. Giving it to everyone is not public access.
	openByDefault string
}

func (p permission) identity() string {
	return fmt.Sprint(p.home, p.denies, p.who, p.what, p.on, p.conditions)
}

// gap is a part of a permission, with single terms, that nothing covers.
type gap struct {
	permission
	// lost are the conditions of a permission that would cover it, and that it does not meet.
	lost []condition
}

// gaps returns the parts of p that the others leave out.
func (p permission) gaps(others []*permission) []gap {
	var gaps []gap
	for _, what := range p.what.singles() {
		withWhat := filter(others, func(other *permission) bool { return other.what.covers(what, p.dialect.includes) })
		for _, who := range p.who.singles() {
			withWho := filter(withWhat, func(other *permission) bool { return other.who.covers(who, nil) })
			for _, on := range p.on.singles() {
				part := p
				part.what = what
				part.who = who
				part.on = on
				if lost, isGap := part.unmet(filter(withWho, func(other *permission) bool { return other.on.covers(on, nil) })); isGap {
					gaps = append(gaps, gap{permission: part, lost: lost})
				}
			}
		}
	}
	return gaps
}

// unmet takes the permissions that cover p but perhaps for their conditions.
func (p permission) unmet(others []*permission) (lost []condition, isGap bool) {
	met := slices.Concat(p.conditions, p.demandedByDenials())
	for i, other := range others {
		missing := slices.DeleteFunc(slices.Clone(other.conditions), func(c condition) bool { return c.followsFrom(met) })
		if len(missing) == 0 {
			return nil, false
		}
		if i == 0 || len(missing) < len(lost) {
			lost = missing
		}
	}
	return lost, true
}

// changedPermissions returns, for each permission with that effect, what the other side does not cover.
func changedPermissions(side grants, denies bool, other otherSide) [][]gap {
	var changed [][]gap
	for _, p := range side.permissions {
		if p.denies != denies || other.has(p) {
			continue
		}
		if gaps := p.gaps(other.permissionsLike(p)); len(gaps) > 0 {
			changed = append(changed, gaps)
		}
	}
	return changed
}
