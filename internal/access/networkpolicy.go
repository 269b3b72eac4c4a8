package access

import (
	"cmp"
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
)

// directions are the two halves of a Kubernetes network policy.
var directions = [...]struct{ policyType, rules, peers, lets, limits string }{
	{policyType: "Ingress", rules: "ingress", peers: "from", lets: " in from ", limits: "traffic to "},
	{policyType: "Egress", rules: "egress", peers: "to", lets: " out to ", limits: "traffic from "},
}

// networkPolicy isolates some pods in each direction that it has, but for that direction's passages.
type networkPolicy struct {
	pods     selector
	isolates [len(directions)]bool
	passages [len(directions)][]passage
}

func readNetworkPolicy(resource place) *networkPolicy {
	p := &networkPolicy{pods: readSelector(resource, "spec.pod_selector")}
	policyTypes := resource.terms("spec.policy_types")
	for i, d := range directions {
		for _, block := range resource.all("spec." + d.rules) {
			for _, peer := range readPodPeers(block, d.peers) {
				for _, port := range readPodPorts(block) {
					p.passages[i] = append(p.passages[i], passage{peer: peer, port: port})
				}
			}
		}
		isImplied := len(policyTypes) == 0 && (d.policyType == "Ingress" || len(p.passages[i]) > 0)
		p.isolates[i] = isImplied || slices.ContainsFunc(policyTypes, func(t term) bool { return t.unknown || t.key == d.policyType })
	}
	return p
}

// networkPolicy cannot see the other policies of the pods. So it takes one with passages for a grant, and one without for a
// denial. A new policy may be what isolates its pods, and counts only if it lets everything through.
func (w wording) networkPolicy(before, after *networkPolicy) []result.Widening {
	old := cmp.Or(before, &networkPolicy{})
	now := cmp.Or(after, &networkPolicy{})
	var widenings []result.Widening
	for i, d := range directions {
		onlyDenied := len(old.passages[i]) == 0
		wasOpen := slices.ContainsFunc(old.passages[i], passage.isEverything)
		dropsDirection := !now.isolates[i] && (after != nil && !wasOpen || onlyDenied)
		dropsPods := onlyDenied && !now.pods.covers(old.pods)
		if old.isolates[i] && (dropsDirection || dropsPods) {
			widenings = append(widenings, line(private, "no longer limits "+d.limits+w.selected(old.pods, "pod")))
		}
		var opened []passage
		switch {
		case !now.isolates[i]:
		case !old.isolates[i]:
			opened = filter(now.passages[i], passage.isEverything)
		case !old.pods.covers(now.pods):
			opened = now.passages[i]
		default:
			opened = uncoveredPassages(now.passages[i], old.passages[i])
		}
		widenings = append(widenings, w.passages(opened, d.lets)...)
	}
	return widenings
}
