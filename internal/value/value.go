// Package value is the tree that a plan's attribute values are read into: JSON
// with numbers kept as text, and with unknown and sensitive marks folded in.
package value

import (
	"slices"
	"sort"
	"strings"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds of value. Unknown stands for "known after apply".
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
	Unknown
)

// Why is a set of reasons to hide what the plan does not mark.
type Why uint8

// The reasons.
const (
	Copied   Why = 1 << iota // it is a secret elsewhere
	Named                    // what it stands under calls it a secret
	Shaped                   // it has the form of a credential
	InSecret                 // it is the data of a Kubernetes Secret, or the like
)

// Value is one node. A nil *Value is an absent one; the methods accept it.
type Value struct {
	Key   string  // its name in the parent object
	Text  string  // the content of a Bool, Number or String
	Items []Value // a List's elements, or an Object's members sorted by Key
	Kind  Kind

	Marked bool // the plan marks it sensitive on this side of the change
	Hidden bool // it is marked on either side, so neither it nor anything below it may be shown

	Withheld  Why  // nothing marks this scalar, and yet it may not be shown; its other side may
	SecretKey bool // its Key holds a secret

	keyed  bool   // its keys, and those below it, are data and not a schema's attribute names
	parsed bool   // doc has been looked for
	doc    *Value // the JSON document that a String holds
}

// Is reports whether v is present and of kind k.
func (v *Value) Is(k Kind) bool { return v != nil && v.Kind == k }

// IsNull reports whether v is absent or null.
func (v *Value) IsNull() bool { return v == nil || v.Kind == Null }

// IsHidden reports whether v is present and may not be shown.
func (v *Value) IsHidden() bool { return v != nil && v.Hidden }

// IsConcealed reports whether v is Hidden or Withheld.
func (v *Value) IsConcealed() bool { return v != nil && (v.Hidden || v.Withheld != 0) }

// HasFreeKeys reports whether an object's keys are data, and not a schema's attribute names.
func (v *Value) HasFreeKeys() bool { return v.keyed }

// IsScalar reports whether v is a Bool, a Number or a String.
func (v *Value) IsScalar() bool { return v.Is(Bool) || v.Is(Number) || v.Is(String) }

// IsEmpty reports whether v is absent, null, "", [] or an object of such
// values. A list that holds an empty object is not empty: that is a block.
func (v *Value) IsEmpty() bool {
	switch {
	case v.IsNull():
		return true
	case v.Kind == String:
		return v.Text == ""
	case v.Kind == List:
		return len(v.Items) == 0
	case v.Kind == Object:
		for i := range v.Items {
			if !v.MayOmit(&v.Items[i]) {
				return false
			}
		}
		return true
	}
	return false
}

// MayOmit reports whether object v means the same without member m. In a map,
// a key whose value is "" or {} still says something: it is an empty tag, or
// {"Allow": {}}.
func (v *Value) MayOmit(m *Value) bool {
	if v.keyed && (m.Is(String) || m.Is(Object)) {
		return false
	}
	return m.IsEmpty()
}

// Get returns the member of an object, or nil.
func (v *Value) Get(key string) *Value {
	if !v.Is(Object) {
		return nil
	}
	if i, ok := v.find(key); ok {
		return &v.Items[i]
	}
	return nil
}

// At returns the element of a list, or nil.
func (v *Value) At(i int) *Value {
	if !v.Is(List) || i < 0 || i >= len(v.Items) {
		return nil
	}
	return &v.Items[i]
}

// Elements returns the elements of a list, and none for anything else.
func (v *Value) Elements() []Value {
	if !v.Is(List) {
		return nil
	}
	return v.Items
}

// Str returns the text of a scalar, and "" for anything else.
func (v *Value) Str() string {
	if v == nil {
		return ""
	}
	return v.Text
}

// Walk calls visit for v and, while visit returns true, for what is below it.
func (v *Value) Walk(visit func(*Value) bool) {
	if v == nil || !visit(v) {
		return
	}
	for i := range v.Items {
		v.Items[i].Walk(visit)
	}
}

// Has reports whether v, or anything below it, meets a condition.
func (v *Value) Has(condition func(*Value) bool) bool {
	found := false
	v.Walk(func(part *Value) bool {
		found = found || condition(part)
		return !found
	})
	return found
}

// HasUnknown reports whether v, or anything below it, is not known yet.
func (v *Value) HasUnknown() bool {
	return v.Has(func(part *Value) bool { return part.Kind == Unknown })
}

// Members calls visit with both sides of every key of either object, in key order.
func Members(a, b *Value, visit func(key string, a, b *Value)) {
	var x, y []Value
	if a.Is(Object) {
		x = a.Items
	}
	if b.Is(Object) {
		y = b.Items
	}
	for len(x) > 0 || len(y) > 0 {
		switch {
		case len(y) == 0, len(x) > 0 && x[0].Key < y[0].Key:
			visit(x[0].Key, &x[0], nil)
			x = x[1:]
		case len(x) == 0, y[0].Key < x[0].Key:
			visit(y[0].Key, nil, &y[0])
			y = y[1:]
		default:
			visit(x[0].Key, &x[0], &y[0])
			x = x[1:]
			y = y[1:]
		}
	}
}

func (v *Value) find(key string) (int, bool) {
	return sort.Find(len(v.Items), func(i int) int { return strings.Compare(key, v.Items[i].Key) })
}

// NewMap returns an object of the members, in any order, whose keys are data.
func NewMap(members []Value) Value {
	v := Value{Kind: Object, Items: members, keyed: true}
	v.sortMembers()
	return v
}

// sortMembers orders an object's members, and keeps the last of each key.
func (v *Value) sortMembers() {
	for i := 1; i < len(v.Items); i++ {
		if v.Items[i-1].Key >= v.Items[i].Key { // the tools write them in order
			slices.Reverse(v.Items)
			slices.SortStableFunc(v.Items, func(a, b Value) int { return strings.Compare(a.Key, b.Key) })
			v.Items = slices.CompactFunc(v.Items, func(a, b Value) bool { return a.Key == b.Key })
			return
		}
	}
}
