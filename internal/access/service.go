package access

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/result"
)

// internalBalancers are the annotations that keep a load balancer off the internet, with their values.
var internalBalancers = map[string]string{
	"service.beta.kubernetes.io/aws-load-balancer-internal":   "true 0.0.0.0/0",
	"service.beta.kubernetes.io/aws-load-balancer-scheme":     "internal",
	"service.beta.kubernetes.io/azure-load-balancer-internal": "true",
	"networking.gke.io/load-balancer-type":                    "internal",
	"cloud.google.com/load-balancer-type":                     "internal",
}

// sourceRangesAnnotation counts where the field for them is empty.
const sourceRangesAnnotation = "service.beta.kubernetes.io/load-balancer-source-ranges"

// exposure is how far a Kubernetes Service reaches out of its cluster.
type exposure struct {
	serviceType term
	isInternal  bool
	sources     []term // whom its load balancer admits; none without one
	externalIPs []term

	hasAnnotatedSources   bool
	hasUnknownAnnotations bool // of those that limit a load balancer
}

func readExposure(resource place) *exposure {
	e := &exposure{serviceType: setOf(resource.terms("spec.type")).terms[0], externalIPs: resource.terms("spec.external_ips")}
	if e.serviceType.key != "LoadBalancer" {
		return e
	}
	e.sources = resource.terms("spec.load_balancer_source_ranges")
	for _, annotation := range resource.members("metadata.annotations") {
		name := annotation.value.Key
		mayLimit := name == "annotations" || internalBalancers[name] != ""
		e.hasUnknownAnnotations = e.hasUnknownAnnotations || mayLimit && annotation.term().unknown
		e.isInternal = e.isInternal || address.GlobAny(internalBalancers[name], strings.ToLower(annotation.value.Text))
		if name == sourceRangesAnnotation && len(e.sources) == 0 {
			e.sources = splitAtCommas(annotation.term())
			e.hasAnnotatedSources = true
		}
	}
	if len(e.sources) == 0 {
		e.sources = []term{everything}
	}
	return e
}

func (e exposure) hasNodePorts() bool { return e.serviceType.key == "NodePort" || len(e.sources) > 0 }

// annotatedLike gives annotations that are not known the benefit of the doubt: one unknown value hides them all.
func (e exposure) annotatedLike(old exposure) *exposure {
	e.isInternal = old.isInternal
	if old.hasAnnotatedSources && e.sources[0] == everything {
		e.sources = old.sources
	}
	return &e
}

// exposure takes a new Service's load balancer for what it is there for, and not for public access.
func (w wording) exposure(before, after *exposure) []result.Widening {
	if after == nil {
		return nil
	}
	isNew := before == nil
	if isNew {
		before = &exposure{}
	}
	var widenings []result.Widening
	if after.hasUnknownAnnotations && (before.isInternal || before.hasAnnotatedSources) {
		widenings = append(widenings, becomesUnknown("annotations"))
		after = after.annotatedLike(*before)
	}
	widenings = append(widenings, w.loadBalancer(*before, *after, isNew)...)
	if after.serviceType.unknown && !isNew {
		widenings = append(widenings, becomesUnknown("type"))
	}
	if len(widenings) == 0 && after.hasNodePorts() && !before.hasNodePorts() {
		widenings = append(widenings, line(private, "makes it reachable from outside the cluster (`type`)"))
	}
	if added := uncoveredTerms(after.externalIPs, before.externalIPs, nil); len(added) > 0 {
		widenings = append(widenings, line(private, "makes it reachable at "+w.terms(added, "")))
	}
	return widenings
}

func (w wording) loadBalancer(before, after exposure, isNew bool) []result.Widening {
	if before.isInternal && !after.isInternal {
		before.sources = nil
	}
	var widenings []result.Widening
	wasOpen := slices.ContainsFunc(before.sources, func(t term) bool { return peerOf(t).isAnyone() })
	if slices.ContainsFunc(after.sources, term.isUnknown) && !wasOpen {
		widenings = append(widenings, line(result.AccessUnknown, "admits a range that is not known yet through a load balancer"))
	}
	var peers []peer
	for _, source := range uncoveredTerms(after.sources, before.sources, rangeIncludes) {
		if !wasOpen || source.key != everything.key {
			peers = append(peers, peerOf(source))
		}
	}
	admits := "admits " + w.peers(peers, admitted)
	switch {
	case len(peers) == 0:
		return widenings
	case after.isInternal:
		return append(widenings, line(private, admits+" through an internal load balancer"))
	case isNew || !slices.ContainsFunc(peers, peer.isPublic):
		return append(widenings, line(private, admits+" through a load balancer"))
	}
	return append(widenings, line(public, admits+" through a load balancer"))
}

func splitAtCommas(list term) []term {
	if list.unknown {
		return []term{list}
	}
	var terms []term
	for part := range strings.SplitSeq(list.text, ",") {
		if part = strings.TrimSpace(part); part != "" {
			terms = append(terms, term{text: part, key: part, hidden: list.hidden})
		}
	}
	return terms
}
