package diff

import "github.com/tfwarden/tfwarden/internal/value"

// Without returns the tree less the differences that drop accepts, or nil. It does not look inside documents.
func (n *Node) Without(drop func(parent, child *Node) bool) *Node {
	if n == nil || n.Shape == Document || len(n.Children) == 0 {
		return n
	}
	var children []*Node
	for _, child := range n.Children {
		if drop(n, child) {
			continue
		}
		if kept := child.Without(drop); kept != nil {
			children = append(children, kept)
		}
	}
	if len(children) == 0 && !n.Reordered {
		return nil
	}
	rest := *n
	rest.Children = children
	return &rest
}

// With returns a copy of the node that has only these children, or nil for none.
func (n *Node) With(children ...*Node) *Node {
	if len(children) == 0 {
		return nil
	}
	part := *n
	part.Children = children
	part.Reordered = false
	return &part
}

// Reverted returns the new side with the tree's differences taken back. Of a tree that was filtered, that is
// neither side. A document goes back whole, and the elements that a list has lost come last.
func (n *Node) Reverted() *value.Value {
	switch n.Shape {
	case Object:
		return n.revertedObject()
	case List:
		return n.revertedList()
	default:
		return n.Before
	}
}

func (n *Node) revertedObject() *value.Value {
	changed := make(map[string]*Node, len(n.Children))
	for _, child := range n.Children {
		changed[child.Step.Key] = child
	}
	reverted := *n.After
	reverted.Items = nil
	value.Members(n.Before, n.After, func(key string, _, member *value.Value) {
		if child := changed[key]; child != nil {
			member = child.Reverted()
		}
		if member != nil {
			reverted.Items = append(reverted.Items, *member)
		}
	})
	return &reverted
}

func (n *Node) revertedList() *value.Value {
	var lost []value.Value
	changed := make(map[*value.Value]*Node, len(n.Children))
	for _, child := range n.Children {
		if child.After == nil {
			lost = append(lost, *child.Before)
		} else {
			changed[child.After] = child
		}
	}
	reverted := *n.After
	reverted.Items = nil
	for i := range n.After.Items {
		element := &n.After.Items[i]
		if child := changed[element]; child != nil {
			element = child.Reverted()
		}
		if element != nil {
			reverted.Items = append(reverted.Items, *element)
		}
	}
	reverted.Items = append(reverted.Items, lost...)
	return &reverted
}
