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
		return nil, explain(err)
	}
	return &State{r.plan.Marked, r.plan.Values}, nil
}
