package roots

import (
	"maps"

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

func (v *Values) noteAssignment(name string, given cty.Value, line string) {
	known := appendKnown(nil, name, given)
	if len(known) == 0 {
		return
	}
	noted := assignment{value: known[0]}
	if !keepsTypeAsJSON(given) {
		noted.hcl = line
	}
	v.assignments = append(v.assignments, noted)
}

// TypedLines returns, by variable, the line that a planned value came from, where JSON would lose its type.
func (v *Values) TypedLines(planned map[string]jsontext.Value) map[string]string {
	lines := map[string]string{}
	for _, a := range v.assignments { // the last one wins
		inPlan, err := value.Parse(planned[a.value.Key])
		if err == nil && value.Equal(inPlan, &a.value) {
			lines[a.value.Key] = a.hcl
		}
	}
	maps.DeleteFunc(lines, func(_, line string) bool { return line == "" })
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
