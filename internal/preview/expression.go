package preview

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/value"
)

// Unknown is an expression of which a plan knows neither the value nor the type.
const Unknown = "jsondecode(timestamp())"

// Expression spells a value in HCL. Its unknown parts stay unknown to a plan.
func Expression(v *value.Value) string {
	var parts []string
	switch v.Kind {
	case value.Unknown:
		return Unknown
	case value.String:
		return quote(v.Text)
	case value.Bool, value.Number:
		return v.Text
	case value.List:
		for i := range v.Items {
			parts = append(parts, Expression(&v.Items[i]))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case value.Object:
		for i := range v.Items {
			parts = append(parts, quote(v.Items[i].Key)+" = "+Expression(&v.Items[i]))
		}
		return object(parts)
	default:
		return "null"
	}
}

func object(members []string) string { return "{ " + strings.Join(members, ", ") + " }" }

func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }
