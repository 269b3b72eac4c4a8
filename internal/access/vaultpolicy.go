package access

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
)

// vaultEscalation is a path on which any of some capabilities lets its holder give themselves any policy.
type vaultEscalation struct {
	path         vaultPath
	capabilities string
}

var vaultEscalations = []vaultEscalation{
	{"sys/policies/acl/" + unnamed, "create update"},
	{"sys/policy/" + unnamed, "create update"},
	{"sys/auth/" + unnamed, "sudo"},
	{"auth/token/create", "sudo"},
	{"identity/entity/id/" + unnamed, "update"},
	{"identity/group/id/" + unnamed, "update"},
}

func (e vaultEscalation) isAmong(capabilities []string) bool {
	return slices.ContainsFunc(strings.Fields(e.capabilities), func(capability string) bool { return slices.Contains(capabilities, capability) })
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
	change := newVaultChange(before, after)
	for _, path := range change.paths() {
		shown := term{text: path.String(), hidden: isHidden}
		switch g := change.gainAt(path); {
		case len(g.capabilities) > 0:
			capabilities := w.terms(termsOf(g.capabilities, isHidden), "")
			byLine.add(vaultLine{level: change.levelOf(path), start: "allows " + capabilities + " on "}, shown)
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
