package plan

import (
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/value"
)

// State is what tfwarden needs of the state after an apply.
type State struct {
	Marked  []value.Value
	Outputs map[string]jsontext.Value // those that are not sensitive
}

// ReadState reads what `show -json` prints without a plan file.
func ReadState(input io.Reader) (*State, error) {
	r := reader{dec: jsontext.NewDecoder(&limiter{r: input}), plan: newPlan()}
	if err := r.member("values", func() error { return r.stateValues(nil) }); err != nil {
		return nil, explainDecodeError(err)
	}
	return &State{Marked: r.plan.Marked, Outputs: r.plan.Values}, nil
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
	if err := r.decode(&output); err != nil {
		return err
	}
	switch {
	case output.Sensitive:
		r.noteWhole(output.Value)
	case keep && len(output.Value) > 0:
		r.plan.Values[name] = output.Value
	}
	return nil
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
		values := r.share(resource.Address, string(resource.Values))
		*managed = append(*managed, Resource{Address: resource.Address, Type: resource.Type, values: values})
	}
	if mask := decodeMask(string(resource.Sensitive)); mask != nil {
		values := decode(resource.Values)
		applyMask(resource.Type, mask, values, nil)
		r.noteHidden(values)
	}
	return nil
}
