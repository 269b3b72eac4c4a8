package value

import (
	"slices"
)

// Remove takes the place at path out of v. A step may lead into a JSON string,
// and a key that meets a list applies to all its elements.
func (v *Value) Remove(path Path) {
	if v == nil || len(path) == 0 {
		return
	}
	switch {
	case v.Kind == String:
		v.Document().Remove(path)
	case v.Kind == Object && !path[0].IsIndex:
		v.removeFromMember(path[0].Key, path[1:])
	case v.Kind == List && path[0].IsIndex:
		v.removeFromElements(path[0].Index, path[1:])
	case v.Kind == List:
		for i := range v.Items {
			v.Items[i].Remove(path)
		}
	}
}

func (v *Value) removeFromMember(key string, rest Path) {
	i, ok := v.find(key)
	if !ok {
		return
	}
	if len(rest) == 0 {
		v.Items = slices.Delete(v.Items, i, i+1)
		return
	}
	v.Items[i].Remove(rest)
}

// removeFromElements leaves null for a single element, so that the others keep their indexes.
func (v *Value) removeFromElements(index int, rest Path) {
	if index == AnyIndex && len(rest) == 0 {
		v.Items = nil
		return
	}
	for i := range v.Items {
		if index != i && index != AnyIndex {
			continue
		}
		if len(rest) == 0 {
			v.Items[i] = Value{}
		} else {
			v.Items[i].Remove(rest)
		}
	}
}
