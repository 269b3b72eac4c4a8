package diff

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/value"
)

// The tree has a changed string in a list, or a much changed object, as one element that goes
// and one that comes, and must keep it so: see Leaf. The printer pairs them for itself.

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
	objects := pairLoneObjects(looseElements(joined))
	joined = join(joined, objects)
	joined.sources = slices.Clone(list.sources)
	for _, p := range slices.Concat(texts, objects) {
		joined.sources[p.added.position] = p.removed.Step.Index
	}
	return join(joined, pairUnknowns(looseElements(joined)))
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

// pairLoneObjects pairs an object that alone goes from a gap with one that alone comes there.
func pairLoneObjects(removed, added []loose) []pair {
	goes := byGap(removed)
	comes := byGap(added)
	var pairs []pair
	for _, element := range added {
		old := goes[element.gap]
		if len(old) == 1 && len(comes[element.gap]) == 1 && mayBeOneObject(old[0].Before, element.After) {
			pairs = append(pairs, pair{old[0], element})
		}
	}
	return pairs
}

func byGap(elements []loose) map[int][]loose {
	gaps := map[int][]loose{}
	for _, element := range elements {
		gaps[element.gap] = append(gaps[element.gap], element)
	}
	return gaps
}

// mayBeOneObject reports whether both are objects, and not named apart.
func mayBeOneObject(a, b *value.Value) bool {
	isNamedApart := slices.ContainsFunc(identityKeys, func(key string) bool {
		nameA := a.Get(key).Str()
		nameB := b.Get(key).Str()
		return nameA != "" && nameB != "" && nameA != nameB
	})
	return a.Is(value.Object) && b.Is(value.Object) && !isNamedApart
}

// pairUnknowns pairs the elements that are not known yet with those that go: in
// order if there are as many, since a set has its unknowns last, and else by index.
func pairUnknowns(removed, added []loose) []pair {
	unknowns := slices.DeleteFunc(slices.Clone(added), func(element loose) bool { return !element.BecomesUnknown() })
	isOneForOne := len(unknowns) == len(removed) && len(unknowns) == len(added)
	var pairs []pair
	for i, element := range unknowns {
		at, hasSameIndex := slices.BinarySearchFunc(removed, element.Step.Index, func(old loose, index int) int {
			return old.Step.Index - index
		})
		switch {
		case isOneForOne:
			pairs = append(pairs, pair{removed[i], element})
		case hasSameIndex:
			pairs = append(pairs, pair{removed[at], element})
		}
	}
	return pairs
}
