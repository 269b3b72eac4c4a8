package diff

import (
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
	// maxIndent is the depth beyond which lines are indented no further, so that their size does not grow with it.
	maxIndent = 24
)

// Printer prints differences as lines with a sign in column 0: + added,
// - removed, ! changed, and a space for context. It never prints what is
// Hidden or Withheld, and every line is free of control characters.
type Printer struct {
	// Scrub removes secrets from inside a string and keeps its line breaks.
	Scrub func(string) string
	// ScrubKnown removes only the secrets that are known by their text, and does not look inside base64.
	ScrubKnown func(string) string
	// IsMasked reports whether a pattern of the user's matches a text as it stands.
	IsMasked func(string) bool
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
		w.changedAttributes(n.WithoutRepeats())
	case n.Before.IsNull() && n.After.Is(value.Object) && !n.After.Hidden:
		w.members('+', 0, n.After)
	case n.After.IsNull() && n.Before.Is(value.Object) && !n.Before.Hidden:
		w.members('-', 0, n.Before)
	default:
		w.node(n, 0, "")
	}
	return w.lines
}

// Named prints the difference of one value that has a name.
func (p Printer) Named(name string, n *Node) []string {
	w := writer{Printer: p}
	if n != nil {
		w.node(n, 0, label(name))
	}
	return w.lines
}

type writer struct {
	Printer
	lines []string
	path  value.Path // of the node at hand

	keepsEncoded bool
	decodings    map[*value.Value]*decoding // nil for base64 that may not be decoded
}

func (w *writer) line(sign byte, depth int, text string) {
	w.lines = append(w.lines, string(sign)+" "+strings.Repeat("  ", min(depth, maxIndent))+text)
}

// changedAttributes gathers in one line those of which there is nothing to say
// but that they are not known yet.
func (w *writer) changedAttributes(n *Node) {
	for _, landmark := range w.ruleLandmarks(n) {
		w.line(' ', 0, landmark)
	}
	var unknownNames []string
	for _, child := range n.Children {
		name := child.Step.Key
		path := value.Path{child.Step}
		losesNothing := w.Replacing || child.Before.IsEmpty()
		if child.BecomesUnknown() && losesNothing && value.IsName(name) && !w.forces(child, path) {
			unknownNames = append(unknownNames, name)
			continue
		}
		w.child(child, 0, w.labelOf(name, child.hasSecretKey()))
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

func (w *writer) child(n *Node, depth int, label string) {
	w.path.Push(n.Step)
	w.node(n, depth, label)
	w.path.Pop()
}

func (w *writer) node(n *Node, depth int, label string) {
	first := len(w.lines)
	if w.hasParts(n) {
		w.parts(n, depth, label, "")
	} else {
		w.whole(n, depth, label)
	}
	if w.forces(n, w.path) {
		w.lines[first] += "  # forces replacement"
	}
}

// hasParts reports whether more can be said of a difference than its two sides.
func (w *writer) hasParts(n *Node) bool {
	before := w.decode(n.Before)
	after := w.decode(n.After)
	if before != nil || after != nil {
		return w.hasDecodedParts(before, after)
	}
	if n.Shape == Document && len(n.Children) > 0 {
		return n.Children[0].Shape != Whole
	}
	return n.Shape != Whole
}

// parts prints a difference that has some, between a prefix and a suffix.
func (w *writer) parts(n *Node, depth int, prefix, suffix string) {
	switch {
	case w.decode(n.After) != nil:
		w.decodedParts(w.decode(n.Before), w.decode(n.After), depth, prefix, suffix)
	case n.Shape == Object:
		w.object(n.WithoutRepeats(), depth, prefix, suffix)
	case n.Shape == List:
		w.list(w.paired(n), depth, prefix, suffix)
	case n.Shape == Text:
		w.text(n.Before.Text, n.After.Text, depth, prefix, suffix)
	case len(n.Children) == 0:
		w.line('!', depth, prefix+"(the same JSON, formatted differently)"+suffix)
	default:
		w.parts(n.Children[0], depth, prefix+"jsonencode(", ")"+suffix)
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
		// The only block of a list, and an element that moves, may have no line of their own.
		return n.Shape == List && len(force) == len(path)+1 && (len(n.After.Items) == 1 || n.Reordered)
	})
}
