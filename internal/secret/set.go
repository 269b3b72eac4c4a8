// Package secret knows which strings must never be shown, and finds them in
// values and in text.
//
// A Set learns secrets from a run's inputs and plans (learn.go says which values
// spread), and finds their copies. Beside those it goes by names (names.go, walk.go,
// labelled.go) and by forms (shapes.go, credentials.go, manifests.go).
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Placeholder stands where a secret was.
const Placeholder = "(sensitive)"

// minWordLength is the length under which not even a password is searched for.
const minWordLength = 4

// Set is a set of known secrets. The zero Set is empty and ready. It is safe for concurrent use.
type Set struct {
	mu       sync.RWMutex
	secrets  []string // in the order in which they were added
	known    map[string]bool
	matcher  Matcher
	words    map[string]bool // those too short for the matcher, which count only as whole words
	patterns []*regexp.Regexp
}

// Values lists the secrets, sorted.
func (s *Set) Values() []string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Sorted(slices.Values(s.secrets))
}

// Len is how many secrets are known. It only grows.
func (s *Set) Len() int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.secrets)
}

// Since returns a set of the secrets that were added after Len had that value.
func (s *Set) Since(length int) *Set {
	if length == 0 {
		return s
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	later := &Set{}
	later.insert(s.secrets[length:])
	return later
}

// Add makes known what the user calls a secret, and the secrets inside it.
func (s *Set) Add(secrets ...string) {
	l := newLearner()
	for _, text := range secrets {
		if len(strings.TrimSpace(text)) >= minLength {
			s.insert([]string{text}) // even an open range, if that is what they want
		}
		l.learnText(text, claim{deliberate: true})
	}
	s.insert(l.secrets())
}

// AddPatterns makes whatever the patterns match a secret.
func (s *Set) AddPatterns(patterns ...*regexp.Regexp) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.patterns = append(s.patterns, patterns...)
}

// MatchesPattern reports whether one of the added patterns matches a part of text.
func (s *Set) MatchesPattern(text string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.ContainsFunc(s.patterns, func(pattern *regexp.Regexp) bool {
		return slices.ContainsFunc(pattern.FindAllString(text, -1), func(match string) bool { return match != "" })
	})
}

// AddEnvironment makes known the values of the NAME=value entries whose names
// say that they are secret.
func (s *Set) AddEnvironment(environ []string) {
	l := newLearner()
	for _, entry := range environ {
		name, text, _ := strings.Cut(entry, "=")
		if naming := namingOf(name, true); naming.spreads(text, true) && !isWorkingDirectory(name, text) {
			l.learnText(text, claim{deliberate: true, naming: naming})
		}
	}
	s.insert(l.secrets())
}

func (s *Set) insert(secrets []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known == nil {
		s.known = map[string]bool{}
		s.words = map[string]bool{}
	}
	for _, text := range secrets {
		text = strings.TrimSpace(text)
		if s.known[text] {
			continue
		}
		s.known[text] = true
		s.secrets = append(s.secrets, text)
		if len(text) < minLength {
			s.words[text] = true
			continue
		}
		s.matcher.AddSpellings(text)
		for _, form := range rarerSpellings(text) {
			s.matcher.Add(form)
		}
	}
}

// isKnown reports whether text as a whole is a secret.
func (s *Set) isKnown(text string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.known[strings.TrimSpace(text)]
}

// findKnown returns where the secrets that were added stand in text.
func (s *Set) findKnown(text string) []span {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.findWords(s.findLong(text), text)
}

// find is findKnown with what the patterns match.
func (s *Set) find(text string) []span {
	s.mu.RLock()
	defer s.mu.RUnlock()
	found := s.findWords(s.findLong(text), text)
	for _, pattern := range s.patterns {
		for _, m := range pattern.FindAllStringIndex(text, -1) {
			if m[1] > m[0] {
				found = append(found, span{m[0], m[1]})
			}
		}
	}
	return found
}

var wordEnding = regexp.MustCompile(`^(?:s|d|ed|ing)(?:[^a-z]|$)`)

// findLong does not take a word for the start of a longer one: "require" would spoil "required", and show through it.
func (s *Set) findLong(text string) []span {
	return slices.DeleteFunc(s.matcher.find(text), func(at span) bool {
		return s.known[at.of(text)] && isWord(at.of(text)) && wordEnding.MatchString(text[at.end:min(at.end+len("ing."), len(text))])
	})
}

func (s *Set) findWords(found []span, text string) []span {
	if len(s.words) == 0 {
		return found
	}
	start := 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && isAlphanumeric(text[i]) {
			continue
		}
		if length := i - start; length >= minWordLength && length < minLength && s.words[text[start:i]] {
			found = append(found, span{start, i})
		}
		start = i + 1
	}
	return found
}
