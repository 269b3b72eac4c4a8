package drift

import (
	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/value"
)

// overlapping keeps the leaves of n that touch a leaf of other.
func overlapping(n, other *diff.Node) *diff.Node {
	places := placesOf(other)
	return n.Filter(func(leaf diff.Leaf) bool { return places.touches(leaf.Path) })
}

// apartFrom keeps the leaves of n that touch no leaf of other.
func apartFrom(n, other *diff.Node) *diff.Node {
	places := placesOf(other)
	return n.Filter(func(leaf diff.Leaf) bool { return !places.touches(leaf.Path) })
}

// excluding keeps the leaves of n that part, which was filtered from it, does not have.
func excluding(n, part *diff.Node) *diff.Node {
	type sides struct{ before, after *value.Value }
	taken := map[sides]bool{}
	for _, leaf := range part.Leaves() {
		taken[sides{leaf.Before, leaf.After}] = true
	}
	return n.Filter(func(leaf diff.Leaf) bool { return !taken[sides{leaf.Before, leaf.After}] })
}

// union keeps the leaves of n that a or b has, which were both filtered from it.
func union(n, a, b *diff.Node) *diff.Node {
	return excluding(n, excluding(excluding(n, a), b))
}

// placeTree is a set of paths. Any index stands for any other, because an element of a set has no fixed position.
type placeTree struct {
	isEnd bool
	below map[value.Step]*placeTree
}

func placesOf(n *diff.Node) *placeTree {
	if n == nil {
		return nil
	}
	top := &placeTree{}
	for _, leaf := range n.Leaves() {
		top.add(leaf.Path)
	}
	return top
}

func (t *placeTree) add(path value.Path) {
	for _, step := range path {
		step.Index = 0
		if t.below == nil {
			t.below = map[value.Step]*placeTree{}
		}
		if t.below[step] == nil {
			t.below[step] = &placeTree{}
		}
		t = t.below[step]
	}
	t.isEnd = true
}

// touches reports whether path leads through one of the set, or one of them through it.
func (t *placeTree) touches(path value.Path) bool {
	for _, step := range path {
		if t == nil || t.isEnd {
			break
		}
		step.Index = 0
		t = t.below[step]
	}
	return t != nil
}
