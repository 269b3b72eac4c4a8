package plan

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/value"
)

// Output is a root output as it will be once the plan is applied. It may be a secret.
type Output struct {
	Value     jsontext.Value `json:"value"` // empty unless it is wholly known
	Type      jsontext.Value `json:"type"`  // empty from older tools
	Sensitive bool           `json:"sensitive"`

	// Partial is the value with its unknown parts, if it has any.
	Partial *value.Value `json:"-"`
	// FormerType is the type that the state has for a Partial value, whose own type no plan gives.
	FormerType jsontext.Value `json:"-"`
}

// ChangingOutputs names the outputs that the plan adds, changes or removes.
func (p *Plan) ChangingOutputs() []string {
	names := make([]string, len(p.Outputs))
	for i := range p.Outputs {
		names[i] = p.Outputs[i].Address
	}
	return names
}

// PlannedOutputs returns all that the state will have, by name.
func (p *Plan) PlannedOutputs() map[string]Output {
	outputs := map[string]Output{}
	for name, output := range p.plannedOutputs {
		if !isNull(output.Value) {
			outputs[name] = output
		}
	}
	for i := range p.Outputs {
		c := &p.Outputs[i]
		if c.values.AfterUnknown.marksAnything() {
			_, after := c.Values()
			outputs[c.Address] = Output{Sensitive: p.plannedOutputs[c.Address].Sensitive, Partial: after, FormerType: p.formerTypes[c.Address]}
		}
	}
	return outputs
}
