package plan

import (
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/value"
)

// A string that is marked in one place often stands unmarked in another, so
// every part of a plan that holds values is kept, to be searched for secrets.

// Kind says what an Object is.
type Kind uint8

// The kinds of object.
const (
	OfResource Kind = iota // or of an action
	OfDataSource
	OfOutput
	OfVariable
)

// Object is one version of the values of something in a plan or a state. What is sensitive in it is Hidden.
type Object struct {
	Kind   Kind
	Type   string // of a resource or a data source
	Name   string // of an output or a variable
	Values *value.Value
}

// Contents is all the values of a plan or a state, undecoded.
type Contents struct{ entries []*entry }

type entry struct {
	kind               Kind
	resourceType, name string
	values             rawValues
}

// Objects decodes, one at a time, those that have a mark or whose JSON is of interest.
func (c *Contents) Objects(isOfInterest func(json string) bool) iter.Seq[Object] {
	return func(yield func(Object) bool) {
		for _, e := range c.entries {
			if !e.isWanted(isOfInterest) {
				continue
			}
			before, after := e.values.decode(e.resourceType)
			sides := []*value.Value{before, after}
			if e.values.Before == e.values.After {
				sides = sides[:1]
			}
			for _, side := range sides {
				if !side.IsNull() && !yield(Object{Kind: e.kind, Type: e.resourceType, Name: e.name, Values: side}) {
					return
				}
			}
		}
	}
}

func (e *entry) isWanted(isOfInterest func(json string) bool) bool {
	v := &e.values
	if v.BeforeSensitive.marksAnything() || v.AfterSensitive.marksAnything() {
		return true
	}
	texts := slices.Compact([]string{e.resourceType, e.name, v.Before, v.After})
	return slices.ContainsFunc(texts, isOfInterest)
}

// Marked returns every value that is called sensitive, anywhere.
func (c *Contents) Marked() []value.Value {
	var marked []value.Value
	for object := range c.Objects(func(string) bool { return false }) {
		object.Values.Walk(func(v *value.Value) bool {
			if v.Hidden {
				marked = append(marked, *v)
			}
			return !v.Hidden
		})
	}
	return marked
}

func (c *Contents) addResource(mode, resourceType string, values rawValues) {
	kind := OfResource
	if mode == "data" {
		kind = OfDataSource
	}
	c.entries = append(c.entries, &entry{kind: kind, resourceType: resourceType, values: values})
}

func (c *Contents) addOutput(name string, values rawValues) {
	c.entries = append(c.entries, &entry{kind: OfOutput, name: name, values: values})
}

func (c *Contents) addVariable(name string, values rawValues) {
	c.entries = append(c.entries, &entry{kind: OfVariable, name: name, values: values})
}

// whole is a value that is sensitive as a whole, or not at all.
func whole(raw jsontext.Value, sensitive bool) rawValues {
	values := rawValues{After: string(raw)}
	if sensitive {
		values.AfterSensitive = allMarked
	}
	return values
}

type configuration struct {
	Providers jsontext.Value `json:"provider_config"` // see Plan.Providers
	Root      configModule   `json:"root_module"`
}

type configModule struct {
	Resources []struct {
		Address   string        `json:"address"`
		Mode      string        `json:"mode"`
		Provider  string        `json:"provider_config_key"`
		Arguments argumentNames `json:"expressions"`
	} `json:"resources"`
	Variables map[string]struct {
		Default   jsontext.Value `json:"default"`
		Sensitive bool           `json:"sensitive"`
		Ephemeral bool           `json:"ephemeral"`
	} `json:"variables"`
	Calls map[string]struct {
		Arguments map[string]jsontext.Value `json:"expressions"`
		Module    *configModule             `json:"module"`
	} `json:"module_calls"`
}

// noteConfiguration notes the defaults and the given values of sensitive
// variables, which carry no mask.
func (r *reader) noteConfiguration(m *configModule, given func(name string) jsontext.Value) {
	if m == nil {
		return
	}
	for _, resource := range m.Resources {
		if isManaged(resource.Mode) {
			r.plan.configured++
		}
		if resource.Mode == "ephemeral" {
			r.plan.HasEphemeral = true
		}
	}
	for name, variable := range m.Variables {
		if variable.Sensitive || variable.Ephemeral {
			r.plan.addVariable(name, whole(variable.Default, true))
			r.plan.addVariable(name, whole(given(name), true))
		}
	}
	for _, call := range m.Calls {
		r.noteConfiguration(call.Module, func(name string) jsontext.Value { return constantValue(call.Arguments[name]) })
	}
}

func constantValue(expression jsontext.Value) jsontext.Value {
	var e struct {
		Value jsontext.Value `json:"constant_value"`
	}
	if json.Unmarshal(expression, &e) != nil {
		return nil
	}
	return e.Value
}
