package unit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// origin is the mark of an unknown value. No known value has a mark.
type origin struct {
	text    string // differs between two values that may differ in one environment
	outputs []Output
	isAll   bool // the value is a dependency's outputs themselves, and not something made of them

	outline string // of a template: its text, with a gap for each part that is unknown
}

const gap = "\x00"

// outlineOf is as much of a text as is known, and "" for any other value that is known.
func outlineOf(v cty.Value) string {
	if v.IsKnown() {
		whole, _ := text(v)
		return whole
	}
	for mark := range v.Marks() {
		if o, ok := mark.(*origin); ok && o.outline != "" {
			return o.outline
		}
	}
	return gap
}

func isAllOutputs(v cty.Value) bool {
	for mark := range v.Marks() {
		if o, ok := mark.(*origin); ok && o.isAll {
			return true
		}
	}
	return false
}

func (o origin) unknown() cty.Value { return cty.DynamicVal.Mark(&o) }

func (o *origin) add(other origin) {
	o.text += " " + other.text
	o.outputs = append(o.outputs, other.outputs...)
}

// originOf sums up a value: its known parts, and where the others come from.
func originOf(v cty.Value) origin {
	bare, marks := v.Unmark()
	var sum origin
	for mark := range marks {
		if o, ok := mark.(*origin); ok {
			sum.add(*o)
		}
	}
	switch {
	case !bare.IsKnown():
	case !bare.IsNull() && bare.Type() == cty.String:
		sum.text += strconv.Quote(bare.AsString())
	case bare.IsNull() || !bare.CanIterateElements():
		sum.text += bare.GoString()
	default:
		texts := []string{sum.text}
		for key, element := range bare.Elements() {
			part := originOf(element)
			texts = append(texts, originOf(key).text, part.text)
			sum.outputs = append(sum.outputs, part.outputs...)
		}
		sum.text = strings.Join(texts, " ")
	}
	return sum
}

// OutputsIn returns the outputs that the unknown parts of an input come from.
func OutputsIn(v cty.Value) []Output { return distinct(appendOutputs(nil, v)) }

func appendOutputs(outputs []Output, v cty.Value) []Output {
	if !v.IsKnown() || v.IsMarked() {
		return append(outputs, originOf(v).outputs...)
	}
	for _, element := range elements(v) {
		outputs = appendOutputs(outputs, element)
	}
	return outputs
}

func distinct(outputs []Output) []Output {
	slices.SortFunc(outputs, func(a, b Output) int {
		return cmp.Or(strings.Compare(a.Dependency, b.Dependency), strings.Compare(a.Name, b.Name))
	})
	return slices.Compact(outputs)
}

// marked gives each unknown part of an unmarked value the origin.
func marked(v cty.Value, o origin) cty.Value {
	switch {
	case v.IsWhollyKnown():
		return v
	case !v.IsKnown() || v.Type().IsSetType():
		return o.unknown()
	case isObject(v):
		members := v.AsValueMap()
		for name, member := range members {
			members[name] = marked(member, o)
		}
		return cty.ObjectVal(members)
	}
	elements := v.AsValueSlice()
	for i, element := range elements {
		elements[i] = marked(element, o)
	}
	return cty.TupleVal(elements)
}

// StandIn starts the text that stands for an unknown value. Two are equal if the same code makes them from the same values.
const StandIn = "tfwarden-unknown-"

func standIn(v cty.Value) string {
	return fmt.Sprintf("%s%.8x", StandIn, sha256.Sum256([]byte(originOf(v).text)))
}

func isObject(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsMapType())
}

// Members returns those of an object or a map, and nil for any other value.
func Members(v cty.Value) map[string]cty.Value {
	if !isObject(v) {
		return nil
	}
	return v.AsValueMap()
}

func text(v cty.Value) (string, bool) {
	if !v.IsKnown() || v.IsNull() || v.Type() != cty.String {
		return "", false
	}
	return v.AsString(), true
}

// elements returns those of a list. A list that is unknown has one that is.
func elements(v cty.Value) []cty.Value {
	switch {
	case !v.IsKnown():
		return []cty.Value{v}
	case v.IsNull() || !v.CanIterateElements():
		return nil
	}
	return v.AsValueSlice()
}

var null = cty.NullVal(cty.DynamicPseudoType)
