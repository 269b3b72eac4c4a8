package access

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// enforceLabel sets a namespace's pod security standard. The labels for warn and audit keep no pod out.
const enforceLabel = "pod-security.kubernetes.io/enforce"

// podStandards has the strictest first. Without a label the cluster's default holds, which may be stricter than privileged.
var podStandards = []string{"restricted", "baseline", "", "privileged"}

// readPodSecurity returns the standard, which is the zero term without a label.
func readPodSecurity(resource place) *term {
	for _, label := range slices.Concat(resource.members("metadata.labels"), resource.members("labels")) {
		isWholeMap := label.value.Key == "labels" && label.value.Is(value.Unknown)
		if label.value.Key == enforceLabel || isWholeMap {
			return new(label.term())
		}
	}
	return &term{}
}

func (w wording) podSecurity(before, after *term) []result.Widening {
	if before == nil {
		before = &term{}
	}
	old := w.terms([]term{*before}, "")
	switch {
	case after == nil:
		return nil
	case after.unknown && before.key != "" && before.key != "privileged":
		return []result.Widening{becomesUnknown(enforceLabel)}
	case slices.Index(podStandards, after.key) <= slices.Index(podStandards, before.key):
		return nil
	case after.key == "":
		return []result.Widening{line(private, "stops enforcing the "+old+" pod security standard")}
	case before.key == "":
		return []result.Widening{line(private, "admits "+w.terms([]term{*after}, "")+" pods")}
	}
	return []result.Widening{line(private, "weakens its pod security standard from "+old+" to "+w.terms([]term{*after}, ""))}
}
