package roots

import (
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfwarden/tfwarden/internal/value"
)

// assignment is a value that some source gives a variable.
type assignment struct {
	value value.Value // with the variable's name as Key
	// hcl is its line for a var file, if JSON cannot spell its type. Brackets and braces make tuples and
	// objects, as JSON does. A conditional such as `true ? ["a"] : []` makes a list, a map or a null with a type.
	hcl string
}

func (v *Values) noteAssignment(name string, given cty.Value, hcl string) {
	for _, known := range appendKnown(nil, name, given) {
		if keepsTypeAsJSON(given) {
			hcl = ""
		}
		v.assignments = append(v.assignments, assignment{value: known, hcl: hcl})
	}
}

// TypedLines returns, by variable, the line that a planned value came from, where JSON would lose its type.
func (v *Values) TypedLines(planned map[string]jsontext.Value) map[string]string {
	lines := map[string]string{}
	for _, a := range v.assignments { // the last one wins
		inPlan, err := value.Parse(planned[a.value.Key])
		switch {
		case err != nil || !value.Equal(inPlan, &a.value):
		case a.hcl == "":
			delete(lines, a.value.Key)
		default:
			lines[a.value.Key] = a.hcl
		}
	}
	return lines
}

func keepsTypeAsJSON(v cty.Value) bool {
	data, err := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
	if err != nil {
		return false
	}
	implied, err := ctyjson.ImpliedType(data)
	return err == nil && implied.Equals(v.Type())
}
