package preview

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/hclfile"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Unknown is an expression of which a plan knows neither the value nor the type.
const Unknown = "jsondecode(timestamp())"

// typedExpression spells a value in HCL. Its unknown parts stay unknown to a plan.
//
// It keeps the known collections in a value the lists, sets and maps that they were in its former type.
// Spelt plainly they are tuples and objects, which for_each may refuse, and which differ from what a state holds.
func typedExpression(v *value.Value, former cty.Type) string {
	var parts []string
	switch v.Kind {
	case value.Unknown:
		return Unknown
	case value.String:
		return hclfile.Quote(v.Text)
	case value.Bool, value.Number:
		return v.Text
	case value.List:
		for i := range v.Items {
			parts = append(parts, typedExpression(&v.Items[i], partType(former, v, i)))
		}
		return converted("["+strings.Join(parts, ", ")+"]", v, former)
	case value.Object:
		for i := range v.Items {
			parts = append(parts, hclfile.Quote(v.Items[i].Key)+" = "+typedExpression(&v.Items[i], partType(former, v, i)))
		}
		return converted(object(parts), v, former)
	default:
		return "null"
	}
}

// converted leaves alone a value that is no longer of its former type, since a conversion would change it.
func converted(text string, v *value.Value, former cty.Type) string {
	switch {
	case !former.IsCollectionType() || !isKnownAs(v, former):
		return text
	case former.IsListType():
		return "tolist(" + text + ")"
	case former.IsSetType():
		return "toset(" + text + ")"
	}
	return "tomap(" + text + ")"
}

func object(members []string) string { return "{ " + strings.Join(members, ", ") + " }" }
