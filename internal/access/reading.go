package access

import (
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// judge reads both sides of a change for one row of postureTypes.
type judge func(c Change) reading

// reading is both sides of a posture, in the form that its row gives them.
type reading interface {
	widenings(w wording) []result.Widening
	// following takes its old side from the reading of a deleted object, if there is one.
	following(predecessor reading) reading
}

// sides is a reading. A side that does not exist is nil.
type sides[T any] struct {
	before, after *T
	compare       func(w wording, before, after *T) []result.Widening
}

func judgeOf[T any](read func(resource place) *T, compare func(w wording, before, after *T) []result.Widening) judge {
	return func(c Change) reading {
		s := sides[T]{compare: compare}
		if c.Before.Is(value.Object) {
			s.before = read(placeOf(c.Before))
		}
		if c.After.Is(value.Object) {
			s.after = read(placeOf(c.After))
		}
		return s
	}
}

func (s sides[T]) widenings(w wording) []result.Widening { return s.compare(w, s.before, s.after) }

func (s sides[T]) following(predecessor reading) reading {
	if old, isAlike := predecessor.(sides[T]); isAlike {
		s.before = old.before
	}
	return s
}
