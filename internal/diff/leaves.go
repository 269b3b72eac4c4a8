package diff

import (
	"iter"
	"slices"

	"github.com/tfwarden/tfwarden/internal/value"
)

// Leaf is a difference that is not broken down further, with its place. A path
// goes through a JSON string as if that were the document itself.
//
// Stored digests are made of leaves, so what counts as one must never change.
type Leaf struct {
	Path value.Path
	*Node
}

// Leaves yields the differences under n, numbered. A list whose order changed is one too.
// The leaves share their paths' memory: clone a path to keep it.
func (n *Node) Leaves() iter.Seq2[int, Leaf] {
	return func(yield func(int, Leaf) bool) {
		count := 0
		wantsMore := true
		n.Filter(func(leaf Leaf) bool {
			wantsMore = wantsMore && yield(count, leaf)
			count++
			return false
		})
	}
}

// Places returns the first leaf at each place, under its unindexed path. The elements of a list are one place.
func (n *Node) Places() []Leaf {
	var places []Leaf
	seen := map[string]bool{}
	for _, leaf := range n.Leaves() {
		leaf.Path = leaf.Path.Unindexed()
		name := leaf.Path.String()
		if !seen[name] {
			seen[name] = true
			places = append(places, leaf)
		}
	}
	return places
}

// Filter returns a tree of only the leaves that keep accepts, or nil. A leaf's
// path is valid only during the call.
func (n *Node) Filter(keep func(Leaf) bool) *Node {
	if n == nil {
		return nil
	}
	f := filter{keep: keep}
	return f.node(n)
}

type filter struct {
	keep func(Leaf) bool
	path value.Path // of the node at hand
}

func (f *filter) node(n *Node) *Node {
	isLeaf := len(n.Children) == 0 || n.Reordered
	isKept := isLeaf && f.keep(Leaf{Path: slices.Clip(f.path), Node: n})
	var children []*Node
	for _, child := range n.Children {
		if n.Shape != Document {
			f.path.Push(child.Step)
		}
		kept := f.node(child)
		if n.Shape != Document {
			f.path.Pop()
		}
		if kept != nil {
			children = append(children, kept)
		}
	}
	if !isKept && len(children) == 0 {
		return nil
	}
	filtered := *n
	filtered.Children = children
	filtered.Reordered = n.Reordered && isKept
	return &filtered
}
