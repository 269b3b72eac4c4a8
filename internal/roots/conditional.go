package roots

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/value"
)

// conditional is an assignment to a variable whose type JSON cannot spell. Brackets and braces make
// tuples and objects, as JSON does. A conditional such as `true ? ["a"] : []` makes a list or a map.
type conditional struct {
	value value.Value // with the variable's name as Key
	text  string      // as a var file would have it
}

// noteConditional keeps an assignment if its value holds a list or a map.
func (v *Values) noteConditional(name string, given cty.Value, text string) {
	if !holdsCollection(given.Type()) {
		return
	}
	for _, known := range appendKnown(nil, name, given) {
		v.conditionals = append(v.conditionals, conditional{value: known, text: text})
	}
}

// Conditionals returns, by variable, the assignment that a planned value came from, where JSON would lose its type.
func (v *Values) Conditionals(planned map[string]jsontext.Value) map[string]string {
	assignments := map[string]string{}
	for _, c := range v.conditionals {
		inPlan, err := value.Parse(planned[c.value.Key])
		if err == nil && value.Equal(inPlan, &c.value) {
			assignments[c.value.Key] = c.text
		}
	}
	return assignments
}

func holdsCollection(t cty.Type) bool {
	switch {
	case t.IsTupleType():
		return slices.ContainsFunc(t.TupleElementTypes(), holdsCollection)
	case t.IsObjectType():
		return slices.ContainsFunc(slices.Collect(maps.Values(t.AttributeTypes())), holdsCollection)
	}
	return t.IsCollectionType()
}
