package diff

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tfwarden/tfwarden/internal/value"
)

// value prints all of v under one sign.
func (w *writer) value(sign byte, depth int, label string, v *value.Value) {
	if text, ok := w.inline(v); ok {
		w.line(sign, depth, label+text)
		return
	}
	suffix := ""
	if doc := v.Document(); doc != nil {
		v, label, suffix = doc, label+"jsonencode(", ")"
	}
	for v.Kind == value.List && len(v.Items) == 1 && v.Items[0].Kind == value.Object && !v.Items[0].Hidden {
		v, label, suffix = &v.Items[0], label+"[", "]"+suffix
	}
	switch v.Kind {
	case value.Object:
		w.line(sign, depth, label+"{")
		w.members(sign, depth+1, v)
		w.line(sign, depth, "}"+suffix)
	case value.List:
		w.line(sign, depth, label+"[")
		for i := range v.Items {
			w.value(sign, depth+1, "", &v.Items[i])
		}
		w.line(sign, depth, "]"+suffix)
	default:
		w.line(sign, depth, label+"<<EOT")
		for _, line := range splitLines(w.Scrub(v.Text)) {
			w.line(sign, depth+1, printable(line))
		}
		w.line(sign, depth, "EOT")
	}
}

// members prints an object's members that hold something. Those of a resource
// that are not known yet share one line, since there are often dozens.
func (w *writer) members(sign byte, depth int, v *value.Value) {
	var later []string
	for i := range v.Items {
		switch m := &v.Items[i]; {
		case v.MayOmit(m):
		case depth == 0 && m.Kind == value.Unknown && value.IsName(m.Key):
			later = append(later, m.Key)
		default:
			w.value(sign, depth, label(m.Key), m)
		}
	}
	w.unknowns(sign, later)
}

func (w *writer) unknowns(sign byte, names []string) {
	text := "# known after apply:"
	for i, name := range names {
		if len(text)+len(name) > width+16 {
			w.line(sign, 0, text)
			text = "#  "
		}
		if text += " " + name; i == len(names)-1 {
			w.line(sign, 0, text)
		} else {
			text += ","
		}
	}
}

// inline returns v as one line, if it reads well as one.
func (w *writer) inline(v *value.Value) (string, bool) {
	switch {
	case v.IsNull():
		return "null", true
	case v.Kind == value.Unknown:
		return unknown, true
	case v.Hidden || v.Document().IsHidden():
		return sensitive, true
	case v.Kind == value.String:
		if doc := v.Document(); doc != nil {
			text, ok := w.inline(doc)
			return "jsonencode(" + text + ")", ok
		}
		if multiline(v.Text) {
			return "", false
		}
		return strconv.Quote(w.Scrub(v.Text)), true
	case v.Kind == value.Object:
		return "{}", v.IsEmpty()
	case v.Kind == value.List:
		texts, size := make([]string, 0, min(len(v.Items), width)), 0
		for i := range v.Items {
			text, ok := w.inline(&v.Items[i])
			if size += len(text) + 2; !ok || size > width && len(v.Items) > 1 {
				return "", false
			}
			texts = append(texts, text)
		}
		return "[" + strings.Join(texts, ", ") + "]", true
	}
	return v.Text, true
}

// Brief returns both sides of a difference as one short line each.
func (p Printer) Brief(n *Node) (before, after string) {
	side := func(v *value.Value) string {
		if !v.IsNull() && !v.Is(value.Unknown) && (n.Before.IsHidden() || n.After.IsHidden()) {
			return sensitive
		}
		return p.brief(v)
	}
	before, after = side(n.Before), side(n.After)
	// Long values that differ late would be cut to the same text.
	if cut := commonPrefix(before, after) - width/4; cut > width/2 && before != after {
		for !utf8.RuneStart(before[cut]) {
			cut--
		}
		before, after = "…"+before[cut:], "…"+after[cut:]
	}
	return shorten(before), shorten(after)
}

func (p Printer) brief(v *value.Value) string {
	w := writer{Printer: p}
	if text, ok := w.inline(v); ok {
		return text
	}
	if doc := v.Document(); doc != nil {
		return p.brief(doc)
	}
	if v.Kind == value.String {
		return strconv.Quote(p.Scrub(v.Text))
	}
	var parts []string
	for i := 0; i < len(v.Items) && len(parts) < width; i++ {
		if m := &v.Items[i]; v.Kind == value.List {
			parts = append(parts, p.brief(m))
		} else if !v.MayOmit(m) {
			parts = append(parts, label(m.Key)+p.brief(m))
		}
	}
	if v.Kind == value.List {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b))-1 && a[n] == b[n] {
		n++
	}
	return n
}

func shorten(text string) string {
	const limit = 120
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func holdsHidden(root *value.Value) bool {
	found := false
	root.Walk(func(v *value.Value) bool {
		found = found || v.Hidden
		return !found
	})
	return found
}
