package access

import (
	"net/netip"
	"slices"

	"go4.org/netipx"
)

// manner is what a network rule does.
type manner uint8

const (
	inbound manner = iota
	outbound
	admitted // an address on an allow-list, which has no ports
	routed   // a destination that is reached through an internet gateway
)

const (
	anyProtocol = "all"
	lastPort    = 65535
)

// rule is one protocol and one range of ports, with one peer.
type rule struct {
	home
	manner   manner
	denies   bool
	priority int // the lowest counts first

	protocol string
	ports    ports
	peer     peer
	target   term // the instances that it is for

	portsAre         secrecy
	newGateway       bool // a route's is not known yet
	usual            bool // its owner is new, and has such a rule as a matter of course
	implied          bool // it covers others, but is not told
	listedAll        bool // the resource has all the rules of its owner, and their order
	hasAzureDefaults bool // Azure's default rules come after those
}

// secrecy says why a rule's protocol and ports cannot be told.
type secrecy uint8

const (
	plain secrecy = iota
	hidden
	notKnown
)

type ports struct{ from, to int }

var allPorts = ports{0, lastPort}

// peer is the other end: addresses, or else a group, a tag or a service by its name.
type peer struct {
	term
	prefix netip.Prefix
	// isNewGroup says that it is not known yet, but cannot be addresses.
	isNewGroup bool
}

// sharedSpace is not routed on the internet. Clusters take their pods' addresses from it.
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

// isPublic reports whether the peer is the internet or a large part of it.
func (p peer) isPublic() bool {
	address := p.prefix.Addr()
	isLarge := p.prefix.Bits() <= 11 || address.Is6() && p.prefix.Bits() <= 16
	isShared := sharedSpace.Contains(address) && p.prefix.Bits() >= sharedSpace.Bits()
	isPrivate := isShared || address.IsPrivate() || address.IsLoopback() || address.IsLinkLocalUnicast() || address.IsMulticast()
	return p.key == everything.key || p.prefix.IsValid() && isLarge && (!isPrivate || p.prefix.Bits() < 7)
}

func (p peer) isAnyone() bool {
	return p.key == everything.key || p.prefix.IsValid() && p.prefix.Bits() == 0
}

func (p peer) contains(other peer) bool {
	switch {
	case p.key == everything.key:
		return true
	case p.unknown:
		return false
	case p.prefix.IsValid() && other.prefix.IsValid():
		return p.prefix.Bits() <= other.prefix.Bits() && p.prefix.Overlaps(other.prefix)
	case p.prefix.IsValid(): // a group's members have addresses too
		return p.prefix.Bits() == 0 && p.prefix.Addr().Is4()
	}
	return !other.unknown && p.key == other.key
}

// mayCover compares all but peers and ports.
func (r rule) mayCover(other rule) bool {
	sameProtocol := r.protocol == anyProtocol || r.protocol == other.protocol
	sameTarget := !r.target.unknown && peerOf(r.target).contains(peerOf(other.target))
	return r.manner == other.manner && r.portsAre != notKnown && sameProtocol && sameTarget
}

// areApart is a quick look, which most pairs of one owner's rules fail. Rules that are apart do not overlap.
func areApart(a, b *rule) bool {
	if a.ports.from > b.ports.to || b.ports.from > a.ports.to {
		return true
	}
	return a.peer.prefix.IsValid() && b.peer.prefix.IsValid() && !a.peer.prefix.Overlaps(b.peer.prefix)
}

func (r rule) overlaps(other rule) bool {
	sameProtocol := r.protocol == anyProtocol || other.protocol == anyProtocol || r.protocol == other.protocol
	samePeer := r.peer.contains(other.peer) || other.peer.contains(r.peer)
	return r.manner == other.manner && sameProtocol && samePeer && r.ports.from <= other.ports.to && other.ports.from <= r.ports.to
}

// uncovered returns the ports of r that the others, taken together, leave out for some of its peer.
func (r rule) uncovered(others []*rule) []ports {
	others = filter(others, func(other *rule) bool { return other.overlaps(r) && other.mayCover(r) })
	left := []ports{r.ports}
	hasParts := false
	for _, other := range others {
		if other.peer.contains(r.peer) {
			left = subtract(left, other.ports)
		} else {
			hasParts = true
		}
	}
	if len(left) == 0 || !hasParts || !r.peer.prefix.IsValid() || r.peer.prefix.IsSingleIP() {
		return left
	}
	var inHalves []ports
	for _, half := range halves(r.peer.prefix) {
		part := r
		part.peer.prefix = half
		inHalves = append(inHalves, part.uncovered(others)...)
	}
	return join(inHalves)
}

func halves(prefix netip.Prefix) []netip.Prefix {
	lower := netip.PrefixFrom(prefix.Addr(), prefix.Bits()+1)
	return []netip.Prefix{lower, netip.PrefixFrom(netipx.PrefixLastIP(lower).Next(), prefix.Bits()+1)}
}

func subtract(ranges []ports, taken ports) []ports {
	var left []ports
	for _, r := range ranges {
		if r.from < taken.from {
			left = append(left, ports{r.from, min(r.to, taken.from-1)})
		}
		if r.to > taken.to {
			left = append(left, ports{max(r.from, taken.to+1), r.to})
		}
	}
	return left
}

// join sorts ranges, and makes one of those that overlap or touch.
func join(ranges []ports) []ports {
	slices.SortFunc(ranges, func(a, b ports) int { return a.from - b.from })
	var joined []ports
	for _, next := range ranges {
		if last := len(joined) - 1; last >= 0 && next.from <= joined[last].to+1 {
			joined[last].to = max(joined[last].to, next.to)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// inEffect drops each rule that those of the opposite effect before it leave nothing to do.
func inEffect(rules []rule) []rule {
	if !slices.ContainsFunc(rules, func(r rule) bool { return r.denies }) {
		return rules
	}
	all := pointersTo(rules)
	return filter(rules, func(r rule) bool {
		earlier := filter(all, func(other *rule) bool {
			return other.denies != r.denies && other.priority < r.priority && !areApart(other, &r)
		})
		return len(r.uncovered(earlier)) > 0
	})
}

// changedRules returns the parts of the rules with that effect that the other side does not cover.
func changedRules(side grants, denies bool, other otherSide) []rule {
	var parts []rule
	for _, r := range side.rules {
		if r.denies != denies || r.implied || other.own.seenRules[r] && !r.peer.unknown || other.plan.seenRules[r] {
			continue
		}
		for _, left := range r.uncovered(other.rulesLike(r)) {
			r.ports = left
			parts = append(parts, r)
		}
	}
	return parts
}
