package diff

import "github.com/tfwarden/tfwarden/internal/value"

func (w *writer) whole(n *Node, depth int, label string) {
	before := n.Before
	after := n.After
	switch {
	case before == nil, before.IsNull() && !after.IsNull():
		w.value('+', depth, label, after)
	case after == nil, after.IsNull() && !before.IsNull():
		w.value('-', depth, label, before)
	case before.Hidden || after.Hidden:
		w.line('!', depth, label+hiddenChange(before, after))
	case n.BecomesUnknown():
		w.line('!', depth, label+w.summary(before)+" → "+unknown)
	default:
		w.replacedValue(before, after, depth, label)
	}
}

func hiddenChange(before, after *value.Value) string {
	switch {
	case after.Kind == value.Unknown:
		return sensitive + " → " + unknown
	case value.Alike(before, after):
		return sensitive + "  # the same value, marked differently"
	}
	return sensitive + " → " + sensitive
}

func (w *writer) replacedValue(before, after *value.Value, depth int, label string) {
	from, fromIsInline := w.inline(before)
	to, toIsInline := w.inline(after)
	bothInline := fromIsInline && toIsInline
	fitsOneLine := len(from)+len(to) <= width
	switch {
	case bothInline && from == to && to != sensitive:
		w.line('!', depth, label+to+"  # changed where it cannot be shown")
	case bothInline && fitsOneLine:
		w.line('!', depth, label+from+" → "+to)
	default:
		w.value('-', depth, label, before)
		w.value('+', depth, label, after)
	}
}
