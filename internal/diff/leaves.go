package diff

import "github.com/tfwarden/tfwarden/internal/value"

// Leaf is a difference that is not broken down further, with its place.
type Leaf struct {
	Path value.Path
	*Node
}

// Leaves lists the differences under n. A list whose order changed is one too.
func (n *Node) Leaves() []Leaf {
	var leaves []Leaf
	n.Filter(func(leaf Leaf) bool {
		leaves = append(leaves, leaf)
		return false
	})
	return leaves
}

// Filter returns a tree of only the leaves that keep accepts, or nil. A path
// goes through a JSON string as if that were the document itself.
func (n *Node) Filter(keep func(Leaf) bool) *Node { return n.filter(nil, keep) }

func (n *Node) filter(path value.Path, keep func(Leaf) bool) *Node {
	if n == nil {
		return nil
	}
	isLeaf := len(n.Children) == 0 || n.Reordered
	isKept := isLeaf && keep(Leaf{Path: path, Node: n})
	var children []*Node
	for _, child := range n.Children {
		childPath := path
		if n.Shape != Document {
			childPath = path.With(child.Step)
		}
		if kept := child.filter(childPath, keep); kept != nil {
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
