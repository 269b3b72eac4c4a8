// Package secret knows which strings must never be shown, and finds them in
// values and in text.
package secret

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// Placeholder stands where a secret was.
const Placeholder = "(sensitive)"

const (
	// minLength is the length under which a secret hides only where it is
	// marked: hiding every "1" or "true" would leave nothing to read.
	minLength = 6
	// minInsideLength is the same for a string inside a collection that is
	// marked as a whole, most of which are user names, regions and the like.
	minInsideLength = 16
	// overlap is up to what length a secret is searched for others that start inside it.
	overlap = 256
)

// Set is a set of known secrets. The zero Set is empty and ready. Once nothing
// more is added, it is safe for concurrent use.
type Set struct {
	plain    map[string]bool  // the secrets as they were given
	forms    map[string]bool  // every spelling that is searched for
	lengths  map[string][]int // the lengths of the forms, by their first minLength bytes
	ends     map[string]bool  // their last minLength bytes, which spares hashing a long candidate
	starts   [1 << 10]uint64  // a bit for each pair of bytes that a form starts with
	patterns []*regexp.Regexp
}

// Clone returns a copy that can grow on its own.
func (s *Set) Clone() *Set {
	return &Set{
		plain:    maps.Clone(s.plain),
		forms:    maps.Clone(s.forms),
		lengths:  maps.Clone(s.lengths),
		ends:     maps.Clone(s.ends),
		starts:   s.starts,
		patterns: slices.Clone(s.patterns),
	}
}

// Values lists the secrets as they were given, sorted.
func (s *Set) Values() []string { return slices.Sorted(maps.Keys(s.plain)) }

// Add makes secrets known, in all the spellings that a program may give them.
func (s *Set) Add(secrets ...string) {
	for _, secret := range secrets {
		secret = strings.TrimSpace(secret)
		if len(secret) < minLength || s.plain[secret] {
			continue
		}
		if s.plain == nil {
			s.plain = map[string]bool{}
			s.forms = map[string]bool{}
			s.ends = map[string]bool{}
			s.lengths = map[string][]int{}
		}
		s.plain[secret] = true
		for _, form := range spellings(secret) {
			s.index(form)
		}
		s.addInside((&value.Value{Kind: value.String, Text: secret}).Document(), "")
		s.addLines(secret)
	}
}

// AddMarked makes known the values that a plan marks.
func (s *Set) AddMarked(marked []value.Value) {
	for i := range marked {
		if v := &marked[i]; v.IsScalar() {
			s.Add(v.Text)
		} else {
			s.addInside(v, v.Key)
		}
	}
}

// AddNamed makes known those of the values whose keys call them secrets.
func (s *Set) AddNamed(values []value.Value) {
	s.AddMarked(slices.DeleteFunc(slices.Clone(values), func(v value.Value) bool { return !Named(v.Key) }))
}

// AddPatterns makes whatever the patterns match a secret.
func (s *Set) AddPatterns(patterns ...*regexp.Regexp) { s.patterns = append(s.patterns, patterns...) }

// AddEnvironment makes known the values of the NAME=value entries whose names
// say that they are secret.
func (s *Set) AddEnvironment(environ []string) {
	for _, entry := range environ {
		if name, text, _ := strings.Cut(entry, "="); Named(name) {
			s.Add(text)
		}
	}
}

func (s *Set) addInside(v *value.Value, key string) {
	if v == nil {
		return
	}
	if v.Kind == value.String {
		if len(v.Text) >= minInsideLength || hintsAtSecret(key) {
			s.Add(v.Text)
		}
	}
	for i := range v.Items {
		item := &v.Items[i]
		if v.Kind == value.Object {
			s.addInside(item, item.Key)
		} else {
			s.addInside(item, key)
		}
	}
}

// addLines catches a key or certificate that a template has indented.
func (s *Set) addLines(secret string) {
	if !strings.Contains(secret, "\n") {
		return
	}
	for line := range strings.Lines(secret) {
		line = strings.TrimSpace(line)
		if len(line) >= minInsideLength && !strings.ContainsAny(line, " \t") {
			s.index(line)
		}
	}
}

func (s *Set) index(form string) {
	if len(form) < minLength || s.forms[form] {
		return
	}
	s.forms[form] = true
	s.ends[form[len(form)-minLength:]] = true
	s.starts[pair(form)>>6] |= 1 << (pair(form) & 63)
	prefix := form[:minLength]
	if known := s.lengths[prefix]; !slices.Contains(known, len(form)) {
		s.lengths[prefix] = append(slices.Clip(known), len(form)) // clones share the old slice
	}
}

func pair(text string) uint16 { return uint16(text[0])<<8 | uint16(text[1]) }

// span is the bytes [start, end) of a text.
type span struct{ start, end int }

// find returns where known secrets stand in text.
func (s *Set) find(text string) []span {
	var found []span
	if len(s.forms) > 0 {
		found = s.findForms(text)
	}
	for _, pattern := range s.patterns {
		found = appendMatches(found, pattern, text)
	}
	return found
}

// findForms finds the longest spelling that starts at each place, in one pass over the text.
func (s *Set) findForms(text string) []span {
	var found []span
	for i := 0; i+minLength <= len(text); i++ {
		if p := pair(text[i:]); s.starts[p>>6]&(1<<(p&63)) == 0 {
			continue
		}
		longest := 0
		for _, n := range s.lengths[text[i:i+minLength]] {
			if n > longest && i+n <= len(text) && s.ends[text[i+n-minLength:i+n]] && s.forms[text[i:i+n]] {
				longest = n
			}
		}
		if longest > 0 {
			found = append(found, span{i, i + longest})
			i += max(0, longest/2-overlap) // a long secret that repeats itself would match at every byte
		}
	}
	return found
}

func appendMatches(found []span, pattern *regexp.Regexp, text string) []span {
	for _, m := range pattern.FindAllStringIndex(text, -1) {
		if m[1] > m[0] {
			found = append(found, span{m[0], m[1]})
		}
	}
	return found
}
