package secret

import "slices"

const (
	// minLength is the length under which a text is not searched for: hiding
	// every "1" or "true" would leave nothing to read.
	minLength = 6
	// overlap is up to what length a secret is searched for others that start inside it.
	overlap = 256
)

// Matcher finds given texts in one pass. It decides nothing about what is secret.
// Stored digests depend on what it finds, so that must never change. The zero Matcher is ready.
type Matcher struct {
	forms   map[string]bool  // every spelling that is searched for
	lengths map[string][]int // the lengths of the forms, by their first minLength bytes
	ends    map[string]bool  // their last minLength bytes, which spares hashing a long candidate
	starts  [1 << 10]uint64  // a bit for each pair of bytes that a form starts with
}

// AddSpellings adds a text as it stands in plain text, JSON, a quoted string, a URL and base64.
func (m *Matcher) AddSpellings(text string) {
	for _, form := range spellings(text) {
		m.Add(form)
	}
}

// Add adds a text just as it is, unless it is too short.
func (m *Matcher) Add(form string) {
	if len(form) < minLength || m.forms[form] {
		return
	}
	if m.forms == nil {
		m.forms = map[string]bool{}
		m.ends = map[string]bool{}
		m.lengths = map[string][]int{}
	}
	m.forms[form] = true
	m.ends[form[len(form)-minLength:]] = true
	m.starts[pair(form)>>6] |= 1 << (pair(form) & 63)
	prefix := form[:minLength]
	if !slices.Contains(m.lengths[prefix], len(form)) {
		m.lengths[prefix] = append(m.lengths[prefix], len(form))
	}
}

// Cut returns text with Placeholder for each match.
func (m *Matcher) Cut(text string) string { return replace(text, m.find(text)) }

// Matches returns the parts of text that match.
func (m *Matcher) Matches(text string) []string {
	var parts []string
	for _, at := range m.find(text) {
		parts = append(parts, at.of(text))
	}
	return parts
}

func pair(text string) uint16 { return uint16(text[0])<<8 | uint16(text[1]) }

// span is the bytes [start, end) of a text.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

// find finds the longest spelling that starts at each place.
func (m *Matcher) find(text string) []span {
	if len(m.forms) == 0 {
		return nil
	}
	var found []span
	for i := 0; i+minLength <= len(text); i++ {
		if p := pair(text[i:]); m.starts[p>>6]&(1<<(p&63)) == 0 {
			continue
		}
		longest := 0
		for _, n := range m.lengths[text[i:i+minLength]] {
			if n > longest && i+n <= len(text) && m.ends[text[i+n-minLength:i+n]] && m.forms[text[i:i+n]] {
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
