package diff

// The tree has a changed string in a list as one element that goes and one that comes,
// and must keep it so: see Leaf. The printer pairs them for itself.

// loose is an element that only one side of a list has.
type loose struct {
	*Node
	gap int // how many elements that both sides have stand before it
}

// pair is an element that goes, with the one that takes its place.
type pair struct{ removed, added loose }

// paired returns a list's difference with each such pair as one changed element.
func (w *writer) paired(list *Node) *Node {
	removed, added := looseElements(list)
	if len(removed) == 0 || len(added) == 0 {
		return list
	}
	texts := w.pairTexts(removed, added)
	joined := join(list, texts)
	joined.Reordered = list.Reordered || changesOrder(texts)
	return joined
}

// looseElements leaves out those that are concealed.
func looseElements(list *Node) (removed, added []loose) {
	additions := 0
	for _, child := range list.Children {
		element := loose{Node: child, gap: child.position - additions}
		if child.Before == nil {
			additions++
		}
		switch {
		case child.Before.IsConcealed() || child.After.IsConcealed():
		case child.Before == nil:
			added = append(added, element)
		case child.After == nil:
			removed = append(removed, element)
		}
	}
	return removed, added
}

// join returns a copy of a list's difference, with each pair where its new side stands.
func join(list *Node, pairs []pair) *Node {
	replacements := map[*Node]*Node{}
	for _, p := range pairs {
		changed := Visible(p.removed.Before, p.added.After)
		if changed == nil {
			continue
		}
		changed.Step = p.added.Step
		changed.position = p.added.position
		replacements[p.removed.Node] = nil
		replacements[p.added.Node] = changed
	}
	joined := *list
	joined.Children = nil
	for _, child := range list.Children {
		replacement, isPaired := replacements[child]
		switch {
		case !isPaired:
			joined.Children = append(joined.Children, child)
		case replacement != nil:
			joined.Children = append(joined.Children, replacement)
		}
	}
	return &joined
}

// changesOrder reports whether one of the pairs, which are in their new order,
// passes another or an element that stays.
func changesOrder(pairs []pair) bool {
	previous := -1
	for _, p := range pairs {
		if p.removed.gap != p.added.gap || p.removed.Step.Index < previous {
			return true
		}
		previous = p.removed.Step.Index
	}
	return false
}
