package diff

import (
	"regexp"
	"slices"

	"github.com/tfwarden/tfwarden/internal/value"
)

// trafficKey matches the names under which providers keep a rule's ports and protocol,
// such as from_port, destinationPortRanges, IPProtocol and tcp_options, and not "export".
var trafficKey = regexp.MustCompile(`(?:(?:^|[_-])(?i:ports?|proto(?:cols?)?|tcp|udp)|Ports?|Protocols?)(?:$|[_A-Z-])`)

// titleKeys name the members that tell a reader which element an object is. Unlike identityKeys, no digest depends on them.
var titleKeys = slices.Concat(identityKeys, []string{"path_pattern"})

// maxTraffic is how many such members are shown. An Azure rule has five.
const maxTraffic = 6

// landmarks picks unchanged members that tell the reader which element of a list
// this is: its name or else its first few short values, and its ports and protocol.
// It passes over the short values that a neighbour, if one is given, has too.
func (w *writer) landmarks(element *Node, neighbour *value.Value) []string {
	if holdsConcealed(neighbour) {
		neighbour = nil
	}
	var names, traffic, others []string
	changed := map[*value.Value]bool{} // if only in spelling; it also spares isLandmark a walk to the difference
	for _, child := range element.Children {
		changed[child.After] = true
	}
	value.Members(element.Before, element.After, func(key string, a, b *value.Value) {
		isName := slices.Contains(titleKeys, key)
		isTraffic := len(traffic) < maxTraffic && trafficKey.MatchString(key)
		isWanted := isName || isTraffic || len(others) < maxContext
		if !isWanted || changed[b] || !isLandmark(a, b) {
			return
		}
		if isTraffic {
			traffic = append(traffic, label(key)+w.summary(b))
			return
		}
		text, isInline := w.inline(b)
		switch {
		case !isInline || len(text) > width:
		case isName:
			names = append(names, label(key)+text)
		case !value.Alike(b, neighbour.Get(key)):
			others = append(others, label(key)+text)
		}
	})
	if len(names) > 0 {
		return slices.Concat(names[:1], traffic)
	}
	room := max(maxContext-len(traffic), 1)
	return slices.Concat(others[:min(len(others), room)], traffic)
}

// isLandmark reports whether a member stays, says something, and may be shown.
func isLandmark(before, after *value.Value) bool {
	if after.IsEmpty() || after.SecretKey || after.Is(value.Bool) {
		return false
	}
	return value.Alike(before, after) && !holdsConcealed(before) && !holdsConcealed(after)
}

var (
	protocolKeys = []string{"protocol", "protocols", "ip_protocol", "ip_protocols"}
	// peerKey matches the names under which providers keep whom a rule lets in or out.
	peerKey = regexp.MustCompile(`cidr|^(?:source|destination|remote)(?:_|$)`)
	// trafficBlocks are where a Google firewall keeps its ports and protocol.
	trafficBlocks = []string{"allow", "deny"}
)

// ruleLandmarks returns the unchanged ports and protocol of a resource that is one network rule.
// They are no help with a change of tags, which they would keep from being one entry with others.
func (w *writer) ruleLandmarks(n *Node) []string {
	changesMoreThanTags := slices.ContainsFunc(n.Children, func(child *Node) bool { return !isTagging(child.Step.Key) })
	if !changesMoreThanTags || !isRule(n.After) {
		return nil
	}
	var traffic []string
	value.Members(n.Before, n.After, func(key string, a, b *value.Value) {
		isTraffic := trafficKey.MatchString(key) || slices.Contains(trafficBlocks, key)
		if isTraffic && len(traffic) < maxTraffic && isLandmark(a, b) {
			traffic = append(traffic, label(key)+w.summary(b))
		}
	})
	return traffic
}

func isRule(resource *value.Value) bool {
	hasProtocol := slices.ContainsFunc(protocolKeys, func(key string) bool { return resource.Get(key) != nil })
	hasTrafficBlock := slices.ContainsFunc(trafficBlocks, func(key string) bool { return resource.Get(key).At(0).Get("protocol") != nil })
	isPeer := func(m value.Value) bool { return peerKey.MatchString(m.Key) }
	return (hasProtocol || hasTrafficBlock) && slices.ContainsFunc(resource.Items, isPeer)
}
