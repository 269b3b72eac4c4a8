package value

import (
	"strings"
)

// Equal reports whether a and b are the same in every way, marks included.
func Equal(a, b *Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || a.Text != b.Text || a.Marked != b.Marked || len(a.Items) != len(b.Items) {
		return false
	}
	for i := range a.Items {
		if a.Items[i].Key != b.Items[i].Key || !Equal(&a.Items[i], &b.Items[i]) {
			return false
		}
	}
	return true
}

// Alike reports whether a and b mean the same. Providers spell "nothing" as
// null, "", [] or {} as they please, and reformat the JSON in strings.
func Alike(a, b *Value) bool {
	if a.IsNull() || b.IsNull() || a.Kind != b.Kind {
		return a.IsEmpty() && b.IsEmpty()
	}
	switch a.Kind {
	case Number:
		return plainNumber(a.Text) == plainNumber(b.Text)
	case String:
		if a.Text == b.Text {
			return true
		}
		docA := a.Document()
		docB := b.Document()
		return docA != nil && docB != nil && Alike(docA, docB)
	case List:
		if len(a.Items) != len(b.Items) {
			return false
		}
		for i := range a.Items {
			if !Alike(&a.Items[i], &b.Items[i]) {
				return false
			}
		}
		return true
	case Object:
		alike := true
		Members(a, b, func(_ string, x, y *Value) { alike = alike && MembersAlike(a, b, x, y) })
		return alike
	}
	return a.Text == b.Text
}

// MembersAlike is Alike for x and y, the members under one key of objects a and b.
func MembersAlike(a, b, x, y *Value) bool {
	switch {
	case x == nil:
		return b.MayOmit(y)
	case y == nil:
		return a.MayOmit(x)
	}
	return Alike(x, y)
}

// plainNumber drops the zeros that end a fraction.
func plainNumber(text string) string {
	if !strings.Contains(text, ".") || strings.ContainsAny(text, "eE") {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}
