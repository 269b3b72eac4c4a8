package diff

import (
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// value prints all of v under one sign.
func (w *writer) value(sign byte, depth int, label string, v *value.Value) {
	if text, ok := w.inline(v); ok {
		w.line(sign, depth, label+text)
		return
	}
	suffix := ""
	if d := w.decode(v); d != nil {
		v = d.content
		label += d.function + "("
		suffix = ")"
	}
	if doc := v.Document(); doc != nil {
		v = doc
		label += "jsonencode("
		suffix += ")"
	}
	for isSingleVisibleBlock(v) {
		v = &v.Items[0]
		label += "["
		suffix = "]" + suffix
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
		w.line(sign, depth, "EOT"+suffix)
	}
}

func isSingleVisibleBlock(v *value.Value) bool {
	return v.Kind == value.List && len(v.Items) == 1 && v.Items[0].Kind == value.Object && !v.Items[0].Hidden
}

// members prints an object's members that hold something. Those of a resource
// that are not known yet share one line, since there are often dozens.
func (w *writer) members(sign byte, depth int, v *value.Value) {
	var unknownNames []string
	for i := range v.Items {
		switch m := &v.Items[i]; {
		case v.MayOmit(m):
			continue
		case depth == 0 && m.Kind == value.Unknown && value.IsName(m.Key):
			unknownNames = append(unknownNames, m.Key)
		default:
			w.member(sign, depth, v, m)
		}
	}
	w.unknowns(sign, unknownNames)
}

func (w *writer) unknowns(sign byte, names []string) {
	text := "# known after apply:"
	for i, name := range names {
		if len(text)+len(name) > width+16 {
			w.line(sign, 0, text)
			text = "#  "
		}
		text += " " + name
		if i == len(names)-1 {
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
	case v.Hidden:
		return sensitive, true
	case v.Withheld != 0:
		if w.Withheld != nil {
			w.Withheld(v.Withheld)
		}
		return sensitive, true
	case v.Kind == value.String:
		if d := w.decode(v); d != nil {
			text, ok := w.inline(d.content)
			return d.function + "(" + text + ")", ok
		}
		if doc := v.Document(); doc != nil {
			text, ok := w.inline(doc)
			return "jsonencode(" + text + ")", ok
		}
		if multiline(v.Text) {
			return "", false
		}
		return quote(w.Scrub(v.Text)), true
	case v.Kind == value.Object:
		return "{}", v.IsEmpty()
	case v.Kind == value.List:
		return w.inlineList(v.Items)
	}
	return v.Text, true
}

func quote(scrubbed string) string {
	if scrubbed == sensitive {
		return sensitive
	}
	return strconv.Quote(scrubbed)
}

func (w *writer) inlineList(items []value.Value) (string, bool) {
	texts := make([]string, 0, min(len(items), width))
	size := 0
	for i := range items {
		text, ok := w.inline(&items[i])
		size += len(text) + len(", ")
		tooWide := size > width && len(items) > 1
		if !ok || tooWide {
			return "", false
		}
		texts = append(texts, text)
	}
	return "[" + strings.Join(texts, ", ") + "]", true
}
