package plan

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/value"
)

// This file gathers Plan.Marked. A string that is marked in one place often
// stands unmarked in another, so every part of the plan is searched for marks.

func (r *reader) noteChange(c *Change) {
	if marksAnything(c.values.BeforeSensitive) || marksAnything(c.values.AfterSensitive) {
		before, after := c.markedValues()
		r.noteHidden(before)
		r.noteHidden(after)
	}
}

func (r *reader) noteHidden(root *value.Value) {
	root.Walk(func(v *value.Value) bool {
		if v.Hidden {
			r.plan.Marked = append(r.plan.Marked, *v)
		}
		return !v.Hidden
	})
}

func (r *reader) noteWhole(raw jsontext.Value) {
	if !isNull(raw) {
		r.plan.Marked = append(r.plan.Marked, *decode(raw))
	}
}

type configModule struct {
	Resources []struct {
		Mode string `json:"mode"`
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
	}
	for name, variable := range m.Variables {
		if variable.Sensitive || variable.Ephemeral {
			r.noteWhole(variable.Default)
			r.noteWhole(given(name))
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
