package preview

import (
	"os"

	"github.com/go-json-experiment/json"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfwarden/tfwarden/internal/plan"
)

// state is one without resources.
type state struct {
	Version     int                    `json:"version"`
	ToolVersion string                 `json:"terraform_version"`
	Serial      int                    `json:"serial"`
	Lineage     string                 `json:"lineage"`
	Outputs     map[string]plan.Output `json:"outputs"`
}

// writeState stores the outputs that are wholly known.
func writeState(file string, outputs map[string]plan.Output) error {
	s := state{Version: 4, ToolVersion: "0.12.0", Serial: 1, Lineage: "preview", Outputs: map[string]plan.Output{}}
	for name, output := range outputs {
		if output.Partial != nil {
			continue
		}
		if len(output.Type) == 0 {
			implied, err := ctyjson.ImpliedType(output.Value)
			if err != nil {
				return err
			}
			output.Type, _ = ctyjson.MarshalType(implied) // a type that JSON implies always encodes
		}
		s.Outputs[name] = output
	}
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o600)
}
