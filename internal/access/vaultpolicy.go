package access

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
)

// vaultEscalations let their holder give themselves any policy.
var vaultEscalations = []struct {
	path         vaultPath
	capabilities string
}{
	{"sys/policies/acl/" + unnamed, "create update"},
	{"sys/policy/" + unnamed, "create update"},
	{"sys/auth/" + unnamed, "sudo"},
	{"auth/token/create", "sudo"},
	{"identity/entity/id/" + unnamed, "update"},
	{"identity/group/id/" + unnamed, "update"},
}

// vaultPolicy counts a deleted policy only if it did nothing but deny.
func (w wording) vaultPolicy(before, after *vaultPolicy) []result.Widening {
	isNew := before == nil
	switch {
	case after == nil && (isNew || !before.isReadable || before.allowsAnything()):
		return nil
	case after == nil:
		after = &vaultPolicy{isReadable: true}
	case isNew:
		before = &vaultPolicy{isReadable: true}
	}
	switch {
	case after.source.unknown:
		return []result.Widening{line(result.AccessUnknown, unknownPart{attribute: "policy"}.words(isNew))}
	case before.source.text == after.source.text:
		return nil
	case !before.isReadable || !after.isReadable:
		return []result.Widening{line(result.AccessUnknown, "changes `policy`, which is in a syntax that tfwarden does not read")}
	}
	return w.vaultGains(before, after)
}

func (p *vaultPolicy) allowsAnything() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p.rules)), func(r vaultRule) bool { return !r.denies })
}

// vaultGains has one line for the paths that gain the same.
func (w wording) vaultGains(before, after *vaultPolicy) []result.Widening {
	type vaultLine struct {
		level      result.AccessLevel
		start, end string
	}
	isHidden := before.source.hidden || after.source.hidden
	var byLine groups[vaultLine, term]
	for _, path := range changedPaths(before, after) {
		shown := term{text: string(path), hidden: isHidden}
		switch g := gainAt(path, before, after); {
		case len(g.capabilities) > 0 && isToldByPattern(path, g, before, after):
		case len(g.capabilities) > 0:
			capabilities := w.terms(termsOf(g.capabilities, isHidden), "")
			byLine.add(vaultLine{level: vaultLevel(path, before, after), start: "allows " + capabilities + " on "}, shown)
		case g.wasDenied:
			byLine.add(vaultLine{level: private, start: "no longer denies "}, shown)
		case len(g.lostConstraints) > 0:
			byLine.add(vaultLine{level: private, start: "allows requests to ", end: " without " + w.terms(termsOf(g.lostConstraints, false), "")}, shown)
		}
	}
	var widenings []result.Widening
	for l, paths := range byLine.all() {
		widenings = append(widenings, line(l.level, l.start+w.terms(paths, "")+l.end))
	}
	return widenings
}

// vaultGain is what a change does to the paths that a pattern matches, and no narrower one.
type vaultGain struct {
	capabilities, lostConstraints []string
	wasDenied                     bool
}

func gainAt(path vaultPath, before, after *vaultPolicy) vaultGain {
	var g vaultGain
	for _, sample := range path.samples() {
		old := before.rules[before.patternFor(sample)]
		now := after.rules[after.patternFor(sample)]
		g.capabilities = append(g.capabilities, lacking(now.capabilities, old.capabilities)...)
		g.wasDenied = g.wasDenied || old.denies && !now.denies
		if len(now.capabilities) > 0 {
			g.lostConstraints = append(g.lostConstraints, lacking(old.constraints, now.constraints)...)
		}
	}
	return g
}

// isToldByPattern reports whether a path falls to a wider pattern, whose own line says all that the path gains.
func isToldByPattern(path vaultPath, g vaultGain, before, after *vaultPolicy) bool {
	pattern := after.patternFor(path.samples()[0])
	isChanged := !before.rules[pattern].equals(after.rules[pattern])
	return pattern != path && isChanged && len(lacking(g.capabilities, gainAt(pattern, before, after).capabilities)) == 0
}

// changedPaths returns those whose rules differ. Only the most specific rule counts, so where one comes or goes, it adds
// the parts that it takes from other patterns, or that fall to them.
func changedPaths(before, after *vaultPolicy) []vaultPath {
	var changed []vaultPath
	for path, now := range after.rules {
		old, wasThere := before.rules[path]
		if !wasThere || !old.equals(now) {
			changed = append(changed, path)
		}
		if !wasThere && path.isPattern() {
			changed = append(changed, path.overlaps(before.patterns)...)
		}
	}
	for path := range before.rules {
		if _, stays := after.rules[path]; stays {
			continue
		}
		changed = append(changed, path)
		changed = append(changed, path.overlaps(after.patterns)...)
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

func vaultLevel(path vaultPath, before, after *vaultPolicy) result.AccessLevel {
	for _, e := range vaultEscalations {
		if !path.matches(e.path) {
			continue
		}
		gained := gainAt(e.path, before, after).capabilities
		if slices.ContainsFunc(strings.Fields(e.capabilities), func(capability string) bool { return slices.Contains(gained, capability) }) {
			return result.AccessAdmin
		}
	}
	return private
}

func lacking(words, others []string) []string {
	return filter(words, func(word string) bool { return !slices.Contains(others, word) })
}

func termsOf(words []string, areHidden bool) []term {
	var terms []term
	for _, word := range words {
		terms = append(terms, term{text: word, key: word, hidden: areHidden})
	}
	return terms
}
