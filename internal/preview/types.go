package preview

import (
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfwarden/tfwarden/internal/value"
)

// typeFrom reads a type as a state spells it. It is the dynamic one if there is none.
func typeFrom(data []byte) cty.Type {
	read, err := ctyjson.UnmarshalType(data)
	if err != nil {
		return cty.DynamicPseudoType
	}
	return read
}

// partType is what a type says of one of v's items. It is the dynamic one if it says nothing.
func partType(whole cty.Type, v *value.Value, i int) cty.Type {
	switch key := v.Items[i].Key; {
	case whole.IsCollectionType():
		return whole.ElementType()
	case whole.IsTupleType() && i < whole.Length():
		return whole.TupleElementType(i)
	case whole.IsObjectType() && whole.HasAttribute(key):
		return whole.AttributeType(key)
	}
	return cty.DynamicPseudoType
}

// isKnownAs reports whether v is wholly known, and of that type without any conversion.
func isKnownAs(v *value.Value, t cty.Type) bool {
	if !hasFormOf(v, t) {
		return false
	}
	for i := range v.Items {
		if !isKnownAs(&v.Items[i], partType(t, v, i)) {
			return false
		}
	}
	return true
}

// hasFormOf does not look into v's items.
func hasFormOf(v *value.Value, t cty.Type) bool {
	switch v.Kind {
	case value.Null:
		return true
	case value.Bool:
		return t == cty.Bool
	case value.Number:
		return t == cty.Number
	case value.String:
		return t == cty.String
	case value.List:
		return t.IsListType() || t.IsSetType() || t.IsTupleType() && t.Length() == len(v.Items)
	case value.Object:
		return t.IsMapType() || t.IsObjectType() && len(t.AttributeTypes()) == len(v.Items)
	default:
		return false
	}
}
