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

// stateValues reads planned_values or the prior state's values, and lists the
// managed resources in managed if that is given.
func (r *reader) stateValues(managed *[]Resource) error {
	return r.object(func(name string) error {
		switch name {
		case "root_module":
			return r.stateModule(managed)
		case "outputs":
			return r.object(func(name string) error { return r.stateOutput(name, managed == nil) })
		}
		return r.dec.SkipValue()
	})
}

func (r *reader) stateOutput(name string, keep bool) error {
	var output struct {
		Sensitive bool           `json:"sensitive"`
		Value     jsontext.Value `json:"value"`
	}
	err := r.decode(&output)
	if err == nil && output.Sensitive {
		r.noteWhole(output.Value)
	} else if err == nil && keep && len(output.Value) > 0 {
		r.plan.Values[name] = output.Value
	}
	return err
}

func (r *reader) stateModule(managed *[]Resource) error {
	return r.object(func(name string) error {
		switch name {
		case "resources":
			return r.array(func() error { return r.stateResource(managed) })
		case "child_modules":
			return r.array(func() error { return r.stateModule(managed) })
		}
		return r.dec.SkipValue()
	})
}

func (r *reader) stateResource(managed *[]Resource) error {
	var resource struct {
		Address   string         `json:"address"`
		Mode      string         `json:"mode"`
		Type      string         `json:"type"`
		Values    jsontext.Value `json:"values"`
		Sensitive jsontext.Value `json:"sensitive_values"`
	}
	if err := r.decode(&resource); err != nil {
		return err
	}
	if managed != nil && isManaged(resource.Mode) {
		*managed = append(*managed, Resource{resource.Address, resource.Type, r.share(resource.Address, string(resource.Values))})
	}
	if mask := decodeMask(string(resource.Sensitive)); mask != nil {
		values := decode(resource.Values)
		applyMask(resource.Type, mask, values, nil)
		r.noteHidden(values)
	}
	return nil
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
		r.noteConfiguration(call.Module, func(name string) jsontext.Value { return constant(call.Arguments[name]) })
	}
}

func constant(expression jsontext.Value) jsontext.Value {
	var e struct {
		Value jsontext.Value `json:"constant_value"`
	}
	if json.Unmarshal(expression, &e) != nil {
		return nil
	}
	return e.Value
}
