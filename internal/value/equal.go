package value

import (
	"hash/maphash"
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
		x, y := a.Document(), b.Document()
		return x != nil && y != nil && Alike(x, y)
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

var seed = maphash.MakeSeed()

// Hash is the same for values that are Alike, within one process. It is 0 for
// a value that holds nothing.
func (v *Value) Hash() uint64 {
	if v.IsNull() {
		return 0
	}
	switch v.Kind {
	case List:
		var h uint64
		for i := range v.Items {
			h = maphash.Comparable(seed, [2]uint64{h, v.Items[i].Hash()})
		}
		return h
	case Object:
		var h uint64
		for i := range v.Items {
			h += v.Items[i].MemberHash()
		}
		return h
	case Number:
		return maphash.String(seed, plainNumber(v.Text))
	case String:
		if doc := v.Document(); doc != nil {
			return doc.Hash()
		}
		if v.Text == "" {
			return 0
		}
	}
	return maphash.String(seed, v.Text) + uint64(v.Kind)
}

// MemberHash is Hash with the member's key mixed in.
func (v *Value) MemberHash() uint64 {
	h := v.Hash()
	if h == 0 {
		return 0
	}
	return maphash.Comparable(seed, [2]uint64{maphash.String(seed, v.Key), h})
}

// plainNumber drops the zeros that end a fraction.
func plainNumber(text string) string {
	if !strings.Contains(text, ".") || strings.ContainsAny(text, "eE") {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}
