package access

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
)

// This file judges the denials that a change drops from a policy.

// liftedPermissions counts a deleted policy that stands alone only if it did nothing but deny.
func (e *Entry) liftedPermissions(before, after otherSide) [][]gap {
	onlyDenied := !slices.ContainsFunc(e.before.permissions, func(p permission) bool { return !p.denies })
	lifted := slices.DeleteFunc(changedPermissions(e.before, true, after), func(gaps []gap) bool {
		denial := gaps[0]
		matters := e.outlives(denial.home) || denial.owner.name == "" && onlyDenied && denial.isOfIdentity()
		return !matters
	})
	broadByHome := map[home][]permission{}
	for at, gaps := range lifted {
		h := gaps[0].home
		if _, isKnown := broadByHome[h]; !isKnown {
			broadByHome[h] = broadParts(after.allowedAt(h))
		}
		for i := range gaps {
			gaps[i].freed = gaps[i].levelFreed(broadByHome[h])
			gaps[i].lost = gaps[i].lostToSuccessors(before, after)
		}
		if e.isUnknown(h.slot) { // the denial may be in what is not known
			lifted[at] = filter(gaps, func(g gap) bool { return g.freed.IsBroad() })
		}
	}
	return lifted
}

// lostToSuccessors returns what a denial now depends on. One that was there beside it is not what it became.
func (g gap) lostToSuccessors(before, after otherSide) []condition {
	if len(g.lost) == 0 {
		return nil
	}
	successors := filter(after.permissionsLike(g.permission), func(p *permission) bool { return !before.has(*p) })
	if gaps := g.gaps(successors); len(gaps) > 0 {
		return gaps[0].lost
	}
	return nil
}

// broadParts returns the parts, with single terms, that are public or administrator access.
func broadParts(allowed []*permission) []permission {
	var parts []permission
	for _, p := range allowed {
		for _, part := range p.gaps(nil) {
			if part.level().IsBroad() {
				parts = append(parts, part.permission)
			}
		}
	}
	return parts
}

// levelFreed returns that of the most dangerous of the grants that a denial cuts into.
func (p permission) levelFreed(broad []permission) result.AccessLevel {
	level := result.AccessPrivate
	for _, allowed := range broad {
		if p.cutsInto(allowed) && !p.leavesFenced(allowed) && allowed.level().Rank() > level.Rank() {
			level = allowed.level()
		}
	}
	return level
}

// cutsInto reports whether some request can be both denied and allowed. Both have single terms.
func (p permission) cutsInto(allowed permission) bool {
	if !p.what.overlaps(allowed.what) || !p.who.overlaps(allowed.who) || !p.on.overlaps(allowed.on) {
		return false
	}
	return !slices.ContainsFunc(p.conditions, func(c condition) bool { return c.opposite().followsFrom(allowed.conditions) })
}

// leavesFenced reports whether a denial that remains fences the part of a public grant that p cut into.
func (p permission) leavesFenced(allowed permission) bool {
	if allowed.what.covers(p.what, nil) {
		allowed.what = p.what
	}
	if allowed.on.covers(p.on, nil) {
		allowed.on = p.on
	}
	return !allowed.isOfIdentity() && !allowed.level().IsBroad()
}
