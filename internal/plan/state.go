package plan

import (
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// State is what tfwarden needs of the state after an apply.
type State struct {
	Contents
	Outputs map[string]jsontext.Value // those that are not sensitive
}

// ReadState reads what `show -json` prints without a plan file.
func ReadState(input io.Reader) (*State, error) {
	r := newReader(jsontext.NewDecoder(&limiter{r: input}))
	if err := r.member("values", func() error { return r.stateValues(appliedState) }); err != nil {
		return nil, explainDecodeError(err)
	}
	return &State{Contents: r.plan.Contents, Outputs: r.plan.Values}, nil
}

// stateKind says which of the parts that are laid out as a state is being read.
type stateKind int

const (
	priorState stateKind = iota
	plannedState
	appliedState
)

func (r *reader) stateValues(kind stateKind) error {
	return r.object(func(name string) error {
		switch name {
		case "root_module":
			return r.stateModule(kind)
		case "outputs":
			return r.object(func(name string) error { return r.stateOutput(name, kind) })
		}
		return r.dec.SkipValue()
	})
}

func (r *reader) stateOutput(name string, kind stateKind) error {
	var output Output
	if err := r.decode(&output); err != nil {
		return err
	}
	r.plan.addOutput(name, whole(output.Value, output.Sensitive))
	if kind == plannedState {
		r.plan.plannedOutputs[name] = output
	}
	if kind == priorState {
		r.plan.formerTypes[name] = output.Type
	}
	if !output.Sensitive && kind != priorState && len(output.Value) > 0 {
		r.plan.Values[name] = output.Value
	}
	return nil
}

func (r *reader) stateModule(kind stateKind) error {
	return r.object(func(name string) error {
		switch name {
		case "resources":
			return r.array(func() error { return r.stateResource(kind) })
		case "child_modules":
			return r.array(func() error { return r.stateModule(kind) })
		}
		return r.dec.SkipValue()
	})
}

// stateEntry is a resource as a state has it.
type stateEntry struct {
	Address   string         `json:"address"`
	Mode      string         `json:"mode"`
	Type      string         `json:"type"`
	Values    jsontext.Value `json:"values"`
	Sensitive jsontext.Value `json:"sensitive_values"`
	Identity  jsontext.Value `json:"identity"`
}

func (r *reader) stateResource(kind stateKind) error {
	resource := &r.scratch
	*resource = stateEntry{Values: resource.Values[:0], Sensitive: resource.Sensitive[:0]}
	if err := r.decode(resource); err != nil {
		return err
	}
	sensitive := r.masks.shared(resource.Sensitive)
	if kind == plannedState && !sensitive.marksAnything() { // the changes have these values too
		return nil
	}
	values := r.current[resource.Address]
	isRepeated := values == string(resource.Values)
	if !isRepeated {
		values = string(resource.Values)
	}
	if kind == priorState && isManaged(resource.Mode) {
		r.current[resource.Address] = values
		managed := Resource{Address: resource.Address, Type: resource.Type, values: values, identity: string(resource.Identity)}
		r.plan.Managed = append(r.plan.Managed, managed)
	}
	if sensitive.marksAnything() || !isRepeated {
		r.plan.addResource(resource.Mode, resource.Type, rawValues{Before: values, BeforeSensitive: sensitive})
	}
	return nil
}
