package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Read reads a plan. Whatever is not wholly a plan is an error that says what
// it is instead; no error quotes a value from the input.
// If clean is not nil, it gets the plan's JSON, as clean UTF-8.
func Read(input io.Reader, clean *bytes.Buffer) (*Plan, error) {
	src, err := open(input)
	if err != nil {
		return nil, err
	}
	limited := io.Reader(&limiter{r: src})
	if clean != nil {
		limited = io.TeeReader(limited, clean)
	}
	// Plans that were edited by hand repeat keys among their values. Only where
	// that could hide a change is it refused: see strictObject.
	r := newReader(jsontext.NewDecoder(limited, jsontext.AllowDuplicateNames(true)))
	if err := r.strictObject(r.field); err != nil {
		return nil, explainDecodeError(err)
	}
	if err := r.checkShape(); err != nil {
		return nil, err
	}
	rest := io.MultiReader(bytes.NewReader(r.dec.UnreadBuffer()), src)
	if err := checkRest(rest); err != nil {
		return nil, err
	}
	if clean != nil {
		clean.Truncate(int(r.dec.InputOffset()))
	}
	r.plan.Variables = map[string]jsontext.Value{}
	for name, variable := range r.variables {
		r.plan.Variables[name] = variable.Value
		r.plan.addVariable(name, whole(variable.Value, false))
	}
	r.noteConfiguration(&r.plan.configuration.Root, func(name string) jsontext.Value { return r.variables[name].Value })
	r.plan.providers = indexProviders(r.plan)
	return r.plan, nil
}

type reader struct {
	dec     *jsontext.Decoder
	plan    *Plan
	present map[string]bool // the top-level fields that are there and not null

	current map[string]string // by address: see share
	masks   maskSet
	scratch stateEntry // so that each entry of a state reuses the memory of the last

	format    string
	variables map[string]struct {
		Value jsontext.Value `json:"value"`
	}
}

func newReader(dec *jsontext.Decoder) *reader {
	return &reader{dec: dec, plan: newPlan(), present: map[string]bool{}, current: map[string]string{}, masks: maskSet{}}
}

func (r *reader) field(name string) error {
	r.present[name] = r.dec.PeekKind() != 'n'
	p := r.plan
	switch name {
	case "format_version":
		return r.decode(&r.format)
	case "terraform_version":
		return r.decode(&p.ToolVersion)
	case "timestamp":
		return r.decode(&p.Timestamp)
	case "errored":
		return r.decode(&p.errored)
	case "complete":
		return r.decode(&p.complete)
	case "variables":
		return r.decode(&r.variables)
	case "configuration":
		return r.decode(&p.configuration)
	case "planned_values":
		return r.stateValues(plannedState)
	case "prior_state":
		return r.member("values", func() error { return r.stateValues(priorState) })
	case "resource_changes":
		return r.array(func() error { return r.resource(&p.Changes) })
	case "resource_drift":
		return r.array(func() error { return r.resource(&p.Drift) })
	case "deferred_changes":
		return r.array(r.deferred)
	case "output_changes":
		return r.object(r.output)
	case "action_invocations":
		return r.array(r.invocation)
	case "checks":
		return r.array(r.check)
	}
	return r.dec.SkipValue()
}

func (r *reader) checkShape() error {
	switch {
	case r.present["@level"] || r.present["@message"]:
		return notAPlan("it is the progress stream of `plan -json`")
	case r.present["lineage"] || r.present["values"]:
		return notAPlan("it is a state, which is what `show -json` prints when it is not given a plan file")
	case r.present["encrypted_data"]:
		return notAPlan("it is an encrypted binary plan")
	case r.format == "" || !r.present["planned_values"]:
		return notAPlan("it is JSON without a plan's `format_version` and `planned_values`")
	case !strings.HasPrefix(r.format, "0.") && !strings.HasPrefix(r.format, "1."):
		return fmt.Errorf("its format version %.20q is not 0.x or 1.x; upgrade tfwarden", r.format)
	}
	return nil
}

// explainDecodeError words a decoding error without the input's values, which the
// library's own messages may quote.
func explainDecodeError(err error) error {
	var (
		syntax   *jsontext.SyntacticError
		semantic *json.SemanticError
		limit    limitError
	)
	switch {
	case errors.As(err, &limit):
		return limit
	case errors.Is(err, io.ErrUnexpectedEOF):
		return notAPlan("it is cut off before its end")
	case errors.As(err, &syntax):
		return notAPlan(fmt.Sprintf("it is not valid UTF-8 JSON at byte %d", syntax.ByteOffset))
	case errors.As(err, &semantic):
		return wrongType(semantic.ByteOffset)
	}
	return err
}
