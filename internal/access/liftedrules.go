package access

import (
	"slices"
	"strings"
)

// This file judges the denials that a change drops from network rules.

// liftedRules returns what is no longer denied. Where the resource has all the rules, that is only what a rule then lets through.
func (e *Entry) liftedRules(opened []rule, before, after otherSide) []rule {
	lifted := filter(changedRules(e.before, true, after), func(r rule) bool { return !r.listedAll })
	for _, denial := range e.before.rules {
		if denial.denies && denial.listedAll {
			lifted = append(lifted, e.letThrough(denial, opened, before, after)...)
		}
	}
	return filter(lifted, func(r rule) bool { return e.outlives(r.home) && !e.isUnknown(r.slot) })
}

// letThrough returns the parts of an old denial that a rule allows now, but for those that are told as opened.
func (e *Entry) letThrough(denial rule, opened []rule, before, after otherSide) []rule {
	var parts []rule
	stays := after.own.seenRules[denial]
	candidates := e.after.rules
	if !stays {
		candidates = slices.Concat(candidates, denial.allowedByDefault())
	}
	for _, allowing := range candidates {
		if allowing.denies || stays && before.own.seenRules[allowing] || !allowing.overlaps(denial) || slices.Contains(opened, allowing) {
			continue
		}
		part := denial.within(allowing)
		stillDenied := filter(after.rulesLike(part), func(r *rule) bool { return r.priority <= allowing.priority })
		allowedAlready := filter(before.rulesLike(allowing), func(r *rule) bool { return r.listedAll && r.priority < denial.priority })
		for _, left := range part.uncovered(slices.Concat(stillDenied, allowedAlready, pointersTo(opened))) {
			part.ports = left
			parts = append(parts, part)
		}
	}
	return parts
}

const (
	virtualNetwork  = "VirtualNetwork"
	defaultPriority = 65000
)

// allowedByDefault returns the part of a denial that Azure's default rules allow: what goes out, and what comes from
// the virtual network. It takes any private address for one of that network.
func (r rule) allowedByDefault() []rule {
	r.denies = false
	r.priority = defaultPriority
	switch {
	case !r.hasAzureDefaults:
		return nil
	case r.manner == outbound, r.peer.key == virtualNetwork, r.peer.prefix.Addr().IsPrivate() && !r.peer.isPublic():
		return []rule{r}
	case r.peer.isAnyone() && !strings.EqualFold(r.peer.text, "Internet"):
		r.peer = peerOf(literal(virtualNetwork))
		return []rule{r}
	}
	return nil
}

// within returns the part of r that another, which overlaps it, is about too.
func (r rule) within(other rule) rule {
	r.ports = ports{max(r.ports.from, other.ports.from), min(r.ports.to, other.ports.to)}
	r.portsAre = max(r.portsAre, other.portsAre)
	if r.protocol == anyProtocol {
		r.protocol = other.protocol
	}
	if r.peer.contains(other.peer) {
		r.peer = other.peer
	}
	if peerOf(r.target).contains(peerOf(other.target)) {
		r.target = other.target
	}
	return r
}

func pointersTo(rules []rule) []*rule {
	all := make([]*rule, len(rules))
	for i := range rules {
		all[i] = &rules[i]
	}
	return all
}
