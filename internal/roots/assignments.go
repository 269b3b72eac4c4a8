package roots

import (
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfwarden/tfwarden/internal/value"
)

// assignment is a value that some source gives a variable.
type assignment struct {
	name  string
	value cty.Value
	line  string // as a var file would have it
}

// TypedLines returns, by variable, the line that a planned value came from, where JSON would lose its type.
func (v *Values) TypedLines(planned map[string]jsontext.Value) map[string]string {
	winners := map[string]assignment{}
	for _, a := range v.assignments {
		if a.gives(planned[a.name]) {
			winners[a.name] = a
		}
	}
	lines := map[string]string{}
	for name, a := range winners {
		if !keepsTypeAsJSON(a.value) {
			lines[name] = a.line
		}
	}
	return lines
}

func (a assignment) gives(planned jsontext.Value) bool {
	inPlan, err := value.Parse(planned)
	known := appendKnown(nil, a.name, a.value)
	return err == nil && len(known) > 0 && value.Equal(inPlan, &known[0])
}

// keepsTypeAsJSON holds for what brackets and braces make: tuples and objects, as JSON does.
// A conditional such as `true ? ["a"] : []` makes a list, a map or a null with a type.
func keepsTypeAsJSON(v cty.Value) bool {
	data, err := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
	if err != nil {
		return false
	}
	implied, err := ctyjson.ImpliedType(data)
	return err == nil && implied.Equals(v.Type())
}
