package access

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// passage is one range of ports, with one peer.
type passage struct {
	peer podPeer
	port podPort
}

// podPeer is anyone, a range of addresses, or some pods.
type podPeer struct {
	isAnyone bool

	addresses peer
	except    []term

	pods, namespaces selector
	isOfAnyNamespace bool // or else of the policy's own
}

// podPort is a range of numbers, or a port that the pods name.
type podPort struct {
	protocol string
	numbers  ports
	name     string
	shown    term
}

func readPodPeers(block place, attribute string) []podPeer {
	var peers []podPeer
	for _, found := range block.all(attribute) {
		found = found.alone()
		peer := podPeer{
			except:           found.terms("ip_block.except"),
			pods:             readSelector(found, "pod_selector"),
			namespaces:       readSelector(found, "namespace_selector"),
			isOfAnyNamespace: hasBlock(found.value.Get("namespace_selector")),
		}
		if ranges := found.terms("ip_block.cidr"); len(ranges) > 0 {
			peer.addresses = peerOf(ranges[0])
		}
		peers = append(peers, peer)
	}
	if len(peers) == 0 {
		return []podPeer{{isAnyone: true}}
	}
	return peers
}

// hasBlock counts a block with nothing in it, which a typed resource may have as a null element.
func hasBlock(v *value.Value) bool { return !v.IsNull() && (!v.Is(value.List) || len(v.Items) > 0) }

func readPodPorts(block place) []podPort {
	var all []podPort
	for _, found := range block.all("ports") {
		found = found.alone()
		protocol := literal("tcp")
		for _, t := range found.terms("protocol") {
			protocol = t
			protocol.text = strings.ToLower(t.text)
		}
		ends := filter(found.terms("port", "end_port"), func(t term) bool { return t.key != "0" })
		port := podPort{protocol: protocol.text, numbers: parsePorts(joined("-", ends...).key)}
		if len(ends) == 0 {
			ends = []term{literal("*")}
		} else if !isNumber(ends[0].key) {
			port.name = ends[0].key
		}
		port.shown = joined("/", joined("-", ends...), protocol)
		all = append(all, port)
	}
	if len(all) == 0 {
		return []podPort{{protocol: anyProtocol, numbers: allPorts}}
	}
	return all
}

func (p podPort) covers(other podPort) bool {
	switch {
	case p.protocol == anyProtocol:
		return true
	case p.shown.unknown || other.shown.unknown || p.protocol != other.protocol:
		return false
	case p.name != "":
		return p.name == other.name
	}
	return p.numbers.from <= other.numbers.from && other.numbers.to <= p.numbers.to
}

func (p podPeer) isAddresses() bool { return p.addresses != peer{} }

func (p podPeer) isUnknown() bool {
	return p.addresses.unknown || p.pods.term().unknown || p.namespaces.term().unknown
}

func (p podPeer) covers(other podPeer) bool {
	switch {
	case p.isAnyone || other.isAnyone:
		return p.isAnyone
	case p.isAddresses() || other.isAddresses():
		return p.isAddresses() && other.isAddresses() && p.hasAddressesOf(other)
	case other.isOfAnyNamespace && !p.isOfAnyNamespace:
		return false
	}
	return p.pods.covers(other.pods) && p.namespaces.covers(other.namespaces)
}

func (p podPeer) hasAddressesOf(other podPeer) bool {
	isLeftOut := func(t term) bool { return peerOf(t).prefix.Overlaps(other.addresses.prefix) }
	isInside := !other.addresses.unknown && p.addresses.contains(other.addresses)
	return isInside && !slices.ContainsFunc(uncoveredTerms(p.except, other.except, rangeIncludes), isLeftOut)
}

func (p passage) isEverything() bool { return p.peer.isAnyone && p.port.protocol == anyProtocol }

func (p passage) isWithin(other passage) bool {
	return other.port.covers(p.port) && other.peer.covers(p.peer)
}

// uncoveredPassages looks those that stay up by their spelling, so that only the changed ones are held against all the old.
func uncoveredPassages(now, old []passage) []passage {
	wasThere := map[string]bool{}
	for _, p := range old {
		wasThere[fmt.Sprint(p)] = true
	}
	return filter(now, func(p passage) bool { return !wasThere[fmt.Sprint(p)] && !slices.ContainsFunc(old, p.isWithin) })
}

// passages has a line for each peer. None is public access: it takes a Service to bring the internet to a pod.
func (w wording) passages(opened []passage, direction string) []result.Widening {
	var byPeer groups[string, passage]
	for _, p := range opened {
		byPeer.add(w.podPeer(p.peer), p)
	}
	var widenings []result.Widening
	for peer, group := range byPeer.all() {
		var shown []term
		for _, p := range group {
			shown = append(shown, p.port.shown)
		}
		traffic := w.terms(shown, "a port")
		if slices.Contains(shown, term{}) {
			traffic = "all traffic"
		}
		level := private
		if group[0].peer.isUnknown() || slices.ContainsFunc(shown, term.isUnknown) {
			level = result.AccessUnknown
		}
		widenings = append(widenings, line(level, "lets "+traffic+direction+peer))
	}
	return widenings
}

func (w wording) podPeer(p podPeer) string {
	switch {
	case p.isAnyone:
		return "anywhere"
	case p.addresses.unknown:
		return w.terms([]term{p.addresses.term}, "a peer")
	case p.isAddresses():
		return w.terms([]term{p.addresses.term}, "a range") + after(" but ", w.terms(p.except, "a range"))
	case p.isOfAnyNamespace:
		return w.selected(p.pods, "pod") + " in " + w.selected(p.namespaces, "namespace")
	}
	return w.selected(p.pods, "pod") + " in its namespace"
}
