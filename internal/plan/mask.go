package plan

import (
	"strings"
	"sync"

	"github.com/tfwarden/tfwarden/internal/value"
)

// mask says which places of a value are sensitive, or unknown. It is nil if the plan gives none.
// Resources of one type mostly have the same, so they share it, and its tree is only read.
type mask struct {
	marksAnything bool
	decode        func() *value.Value
}

// allMarked is the mask of a value that is sensitive as a whole.
var allMarked = newMask("true")

func newMask(json string) *mask {
	return &mask{
		marksAnything: strings.Contains(json, "true"),
		decode:        sync.OnceValue(func() *value.Value { return decode(json) }),
	}
}

func (m *mask) marks() bool { return m != nil && m.marksAnything }

// tree is nil if the mask marks nothing.
func (m *mask) tree() *value.Value {
	if !m.marks() {
		return nil
	}
	return m.decode()
}

// maskSet keeps one mask for each text.
type maskSet map[string]*mask

func (s maskSet) of(json []byte) *mask {
	if isNull(json) {
		return nil
	}
	m := s[string(json)]
	if m == nil {
		text := string(json)
		m = newMask(text)
		s[text] = m
	}
	return m
}
