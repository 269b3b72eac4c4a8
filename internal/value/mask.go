package value

// A mask has the shape of the value it describes, with true at the places it
// applies to: the plan's after_unknown, before_sensitive and after_sensitive.

// SetUnknown makes the places that mask names Unknown, adding the members and
// elements that the plan leaves out because they are not known.
func (v *Value) SetUnknown(mask *Value) {
	switch {
	case !mask.anyTrue():
		return
	case mask.Kind == Bool:
		*v = Value{Key: v.Key, Kind: Unknown}
	case v.Kind != Null && v.Kind != mask.Kind:
		return
	case mask.Kind == List:
		v.setUnknownElements(mask)
	default:
		v.setUnknownMembers(mask)
	}
}

func (v *Value) setUnknownElements(mask *Value) {
	v.Kind = List
	for len(v.Items) < len(mask.Items) {
		v.Items = append(v.Items, Value{})
	}
	for i := range mask.Items {
		v.Items[i].SetUnknown(&mask.Items[i])
	}
}

func (v *Value) setUnknownMembers(mask *Value) {
	v.Kind = Object
	members := make([]Value, 0, len(v.Items)+len(mask.Items))
	Members(v, mask, func(key string, member, memberMask *Value) {
		switch {
		case member != nil:
			members = append(members, *member)
		case memberMask.anyTrue():
			members = append(members, Value{Key: key})
		default:
			return
		}
		members[len(members)-1].SetUnknown(memberMask)
	})
	v.Items = members
}

// Masked calls visit for each place of v that mask names. Where the two differ
// in shape, the whole of v counts as named.
func (v *Value) Masked(mask *Value, visit func(*Value)) {
	switch {
	case v == nil || !mask.anyTrue():
		return
	case mask.Kind == Bool || v.Kind != mask.Kind:
		visit(v)
	case mask.Kind == List:
		for i := range mask.Items {
			v.At(i).Masked(&mask.Items[i], visit)
		}
	default:
		for i := range mask.Items {
			if memberMask := &mask.Items[i]; memberMask.anyTrue() {
				v.Get(memberMask.Key).Masked(memberMask, visit)
			}
		}
	}
}

func (v *Value) anyTrue() bool {
	if v == nil {
		return false
	}
	for i := range v.Items {
		if v.Items[i].anyTrue() {
			return true
		}
	}
	return v.Kind == Bool && v.Text == "true"
}
