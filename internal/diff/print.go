package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

const (
	sensitive = "(sensitive)"
	unknown   = "(known after apply)"
	// width is how long a value may be before it gets lines of its own.
	width = 72
	// maxContext is how many unchanged neighbours are shown to place a change.
	maxContext = 4
)

// Printer prints differences as lines with a sign in column 0: + added,
// - removed, ! changed, and a space for context. It never prints what is
// Hidden or Withheld, and every line is free of control characters.
type Printer struct {
	// Scrub removes secrets from inside a string and keeps its line breaks.
	Scrub func(string) string
	// Withheld, if set, hears why a value that is not marked was left out.
	Withheld func(value.Why)
	// Forces are the paths that force a replacement.
	Forces []value.Path
	// Replacing says that the object is made anew, so that it is no news when
	// an attribute becomes unknown.
	Replacing bool
}

// Attributes prints the members of a resource that differ.
func (p Printer) Attributes(n *Node) []string {
	if n == nil {
		return nil
	}
	w := writer{Printer: p}
	switch {
	case n.Shape == Object:
		w.changedAttributes(n)
	case n.Before.IsNull() && n.After.Is(value.Object) && !n.After.Hidden:
		w.members('+', 0, n.After)
	case n.After.IsNull() && n.Before.Is(value.Object) && !n.Before.Hidden:
		w.members('-', 0, n.Before)
	default:
		w.node(n, nil, 0, "")
	}
	return w.lines
}

// Named prints the difference of one value that has a name.
func (p Printer) Named(name string, n *Node) []string {
	w := writer{Printer: p}
	if n != nil {
		w.node(n, nil, 0, label(name))
	}
	return w.lines
}

type writer struct {
	Printer
	lines []string
}

func (w *writer) line(sign byte, depth int, text string) {
	w.lines = append(w.lines, string(sign)+" "+strings.Repeat("  ", depth)+text)
}

// changedAttributes gathers in one line those of which there is nothing to say
// but that they are not known yet.
func (w *writer) changedAttributes(n *Node) {
	var unknownNames []string
	for _, child := range n.Children {
		name := child.Step.Key
		path := value.Path{child.Step}
		losesNothing := w.Replacing || child.Before.IsEmpty()
		if child.BecomesUnknown() && losesNothing && value.IsName(name) && !w.forces(child, path) {
			unknownNames = append(unknownNames, name)
			continue
		}
		w.node(child, path, 0, w.labelOf(name, child.hasSecretKey()))
	}
	w.unknowns('+', unknownNames)
}

func (p Printer) labelOf(key string, isSecret bool) string {
	if isSecret {
		key = p.Scrub(key)
	}
	return label(key)
}

func label(key string) string {
	if !value.IsName(key) {
		key = strconv.Quote(key)
	}
	return key + " = "
}

func (w *writer) node(n *Node, path value.Path, depth int, label string) {
	first := len(w.lines)
	switch n.Shape {
	case Object, List:
		w.collection(n, path, depth, label, "")
	case Document:
		switch {
		case len(n.Children) == 0:
			w.line('!', depth, label+"(the same JSON, formatted differently)")
		case n.Children[0].Shape == Whole:
			w.whole(n, depth, label)
		default:
			w.collection(n.Children[0], path, depth, label+"jsonencode(", ")")
		}
	case Text:
		w.text(n.Before.Text, n.After.Text, depth, label)
	case Whole:
		w.whole(n, depth, label)
	}
	if w.forces(n, path) {
		w.lines[first] += "  # forces replacement"
	}
}

func (p Printer) forces(n *Node, path value.Path) bool {
	return slices.ContainsFunc(p.Forces, func(force value.Path) bool {
		if len(force) < len(path) || !path.Overlaps(force) {
			return false
		}
		if len(force) == len(path) || len(n.Children) == 0 {
			return true
		}
		// A list of one block shares its first line with that block.
		return n.Shape == List && len(force) == len(path)+1 && len(n.After.Items) == 1
	})
}

func (w *writer) collection(n *Node, path value.Path, depth int, prefix, suffix string) {
	if n.Shape == Object {
		w.line(' ', depth, prefix+"{")
		w.object(n, path, depth+1)
		w.line(' ', depth, "}"+suffix)
		return
	}
	if len(n.Children) == 0 {
		what := fmt.Sprintf("[the same %d elements, in another order]", len(n.After.Items))
		if !n.Reordered {
			what = "[the same elements, marked differently]"
		}
		w.line('!', depth, prefix+what+suffix)
		return
	}
	if only := n.Children[0]; len(n.Before.Items) == 1 && len(n.After.Items) == 1 && only.Shape == Object {
		w.collection(only, path.With(only.Step), depth, prefix+"[", "]"+suffix)
		return
	}
	w.line(' ', depth, prefix+"[")
	w.list(n, path, depth+1)
	w.line(' ', depth, "]"+suffix)
}

func (w *writer) object(n *Node, path value.Path, depth int) {
	if len(path) > 0 && path[len(path)-1].IsIndex {
		for _, m := range w.landmarks(n) {
			w.line(' ', depth, m)
		}
	}
	for _, child := range n.Children {
		w.node(child, path.With(child.Step), depth, w.labelOf(child.Step.Key, child.hasSecretKey()))
	}
}

// landmarks picks unchanged members that tell the reader which element of a
// list this is: its name, or else its first few short values.
func (w *writer) landmarks(n *Node) []string {
	var names, others []string
	value.Members(n.Before, n.After, func(key string, a, b *value.Value) {
		named := slices.Contains(identityKeys, key)
		if !named && len(others) == maxContext {
			return
		}
		if a.IsConcealed() || b.IsConcealed() || b.IsEmpty() || b.SecretKey || b.Is(value.Bool) || !value.Alike(a, b) {
			return
		}
		text, ok := w.inline(b)
		if !ok || len(text) > width {
			return
		}
		if named {
			names = append(names, label(key)+text)
		} else {
			others = append(others, label(key)+text)
		}
	})
	if len(names) > 0 {
		return names[:1]
	}
	return others
}

func (w *writer) list(n *Node, path value.Path, depth int) {
	changed := map[int]*Node{}
	for _, child := range n.Children {
		if child.After != nil {
			changed[child.Step.Index] = child
		}
	}
	kept := len(n.After.Items) - len(changed)
	if kept <= maxContext && allScalar(n.After.Items) && !holdsConcealed(n.Before) {
		for i := range n.After.Items {
			if text, ok := w.inline(&n.After.Items[i]); ok && changed[i] == nil {
				w.line(' ', depth, text)
				kept--
			}
		}
	}
	for _, child := range n.Children {
		w.node(child, path.With(child.Step), depth, "")
	}
	if kept > 0 {
		w.line(' ', depth, fmt.Sprintf("# %d unchanged", kept))
	}
	if n.Reordered {
		w.line('!', depth, "# the order changed too")
	}
}

func allScalar(items []value.Value) bool {
	return !slices.ContainsFunc(items, func(v value.Value) bool { return !v.IsScalar() })
}

func holdsConcealed(root *value.Value) bool {
	found := false
	root.Walk(func(v *value.Value) bool {
		found = found || v.IsConcealed()
		return !found
	})
	return found
}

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
	fitsOneLine := len(from)+len(to) <= width || after.Kind == value.Unknown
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
