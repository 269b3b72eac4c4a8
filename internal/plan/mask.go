package plan

import (
	"strings"
	"sync"

	"github.com/tfwarden/tfwarden/internal/value"
)

// mask says which places of a value are sensitive, or unknown. It is nil if the plan gives none.
// Resources of one type mostly have the same, so they share it, and its tree is only read.
type mask struct {
	hasTrue bool
	decode  func() *value.Value
}

// allMarked is the mask of a value that is sensitive as a whole.
var allMarked = newMask("true")

func newMask(text string) *mask {
	return &mask{
		hasTrue: strings.Contains(text, "true"),
		decode:  sync.OnceValue(func() *value.Value { return decode(text) }),
	}
}

func (m *mask) marksAnything() bool { return m != nil && m.hasTrue }

// tree is nil if the mask marks nothing.
func (m *mask) tree() *value.Value {
	if !m.marksAnything() {
		return nil
	}
	return m.decode()
}

// maskSet keeps one mask for each text.
type maskSet map[string]*mask

// shared returns the mask that some JSON spells.
func (s maskSet) shared(raw []byte) *mask {
	if isNull(raw) {
		return nil
	}
	m := s[string(raw)]
	if m == nil {
		text := string(raw)
		m = newMask(text)
		s[text] = m
	}
	return m
}
