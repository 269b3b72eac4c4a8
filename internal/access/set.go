package access

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
)

// set is some terms, or with except everything but those.
type set struct {
	terms  []term
	except bool
}

func setOf(terms []term) set {
	if len(terms) == 0 {
		return set{terms: []term{everything}}
	}
	return set{terms: terms}
}

// singles takes a set apart, as far as it can be.
func (s set) singles() []set {
	if s.except {
		return []set{s}
	}
	singles := make([]set, len(s.terms))
	for i := range s.terms {
		singles[i] = set{terms: s.terms[i : i+1]}
	}
	return singles
}

func (s set) isEverything() bool {
	return !s.except && slices.ContainsFunc(s.terms, func(t term) bool { return t.key == everything.key })
}

func (s set) isUnknown() bool {
	return slices.ContainsFunc(s.terms, func(t term) bool { return t.unknown })
}

// has reports whether the set has all that a pattern matches.
func (s set) has(key string) bool { return s.covers(set{terms: []term{{key: key}}}, nil) }

// covers takes one of singles. includes may be nil.
func (s set) covers(single set, includes func(broad, narrow string) bool) bool {
	switch {
	case s.isEverything():
		return true
	case single.except: // all but A covers all but B, if B has A
		return s.except && !slices.ContainsFunc(s.terms, func(t term) bool { return !set{terms: single.terms}.has(t.key) })
	case single.isUnknown():
		return false
	}
	key := single.terms[0].key
	if s.except {
		return !slices.ContainsFunc(s.terms, func(t term) bool { return mayOverlap(t.key, key) })
	}
	return slices.ContainsFunc(s.terms, func(t term) bool {
		return !t.unknown && (address.Glob(t.key, key) || includes != nil && includes(t.key, key))
	})
}

// overlaps reports whether two of singles can have something in common.
func (s set) overlaps(other set) bool {
	switch {
	case s.except && other.except, s.isUnknown(), other.isUnknown():
		return true
	case s.except:
		return !set{terms: s.terms}.covers(other, nil)
	case other.except:
		return other.overlaps(s)
	}
	return mayOverlap(s.terms[0].key, other.terms[0].key)
}

// mayOverlap reports whether two patterns can match the same text.
func mayOverlap(a, b string) bool {
	startOfA, _, aHasStar := strings.Cut(a, "*")
	startOfB, _, bHasStar := strings.Cut(b, "*")
	if aHasStar && bHasStar {
		return strings.HasPrefix(startOfA, startOfB) || strings.HasPrefix(startOfB, startOfA)
	}
	return address.Glob(a, b) || address.Glob(b, a)
}
