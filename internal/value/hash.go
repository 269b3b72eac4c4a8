package value

import (
	"hash/maphash"
)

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
