package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Read reads a plan. Whatever is not wholly a plan is an error that says what
// it is instead; no error quotes a value from the input.
func Read(input io.Reader) (*Plan, error) { return ReadCopy(input, nil) }

// ReadCopy is Read, and also writes the plan's JSON, as clean UTF-8, to clean.
func ReadCopy(input io.Reader, clean *bytes.Buffer) (*Plan, error) {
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
	r := reader{dec: jsontext.NewDecoder(limited, jsontext.AllowDuplicateNames(true)), plan: newPlan(), present: map[string]bool{}}
	if err := r.strictObject(r.field); err != nil {
		return nil, explain(err)
	}
	if err := r.checkShape(); err != nil {
		return nil, err
	}
	if err := checkRest(io.MultiReader(bytes.NewReader(r.dec.UnreadBuffer()), src)); err != nil {
		return nil, err
	}
	if clean != nil {
		clean.Truncate(int(r.dec.InputOffset()))
	}
	for name, variable := range r.variables {
		v := decode(variable.Value)
		v.Key = name
		r.plan.Variables = append(r.plan.Variables, *v)
	}
	r.noteConfiguration(&r.configuration.Root, func(name string) jsontext.Value { return r.variables[name].Value })
	return r.plan, nil
}

type reader struct {
	dec     *jsontext.Decoder
	plan    *Plan
	present map[string]bool // the top-level fields that are there and not null

	format    string
	variables map[string]struct {
		Value jsontext.Value `json:"value"`
	}
	configuration struct {
		Root configModule `json:"root_module"`
	}
}

func (r *reader) field(name string) error {
	r.present[name] = r.dec.PeekKind() != 'n'
	p := r.plan
	switch name {
	case "format_version":
		return r.decode(&r.format)
	case "terraform_version":
		return r.decode(&p.ToolVersion)
	case "errored":
		return r.decode(&p.errored)
	case "complete":
		return r.decode(&p.complete)
	case "variables":
		return r.decode(&r.variables)
	case "configuration":
		return r.decode(&r.configuration)
	case "planned_values":
		return r.stateValues(nil)
	case "prior_state":
		return r.member("values", func() error { return r.stateValues(&p.Managed) })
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

func (r *reader) resource(into *[]Change) error {
	var (
		c    Change
		mode string
	)
	texts := map[string]*string{
		"address": &c.Address, "previous_address": &c.PreviousAddress, "deposed": &c.Deposed, "mode": &mode,
		"type": &c.Type, "provider_name": &c.Provider, "action_reason": &c.Reason,
	}
	err := r.strictObject(func(name string) error {
		if text, ok := texts[name]; ok {
			return r.text(text)
		} else if name == "change" {
			return r.change(&c)
		}
		return r.dec.SkipValue()
	})
	switch {
	case err != nil:
		return err
	case c.Address == "":
		return notAPlan("an entry has no address")
	case len(c.Actions) == 0:
		return notAPlan(fmt.Sprintf("%q has no actions", c.Address))
	case c.PreviousAddress == c.Address:
		c.PreviousAddress = ""
	}
	r.noteChange(&c)
	if isManaged(mode) {
		*into = append(*into, c)
	} else if mode == "data" && slices.Contains(c.Actions, "read") {
		r.plan.Reads = append(r.plan.Reads, c.Address)
	}
	return nil
}

func (r *reader) change(c *Change) error {
	var replacePaths, importing jsontext.Value
	raws := map[string]*jsontext.Value{
		"before": &c.values.Before, "after": &c.values.After, "after_unknown": &c.values.AfterUnknown,
		"before_sensitive": &c.values.BeforeSensitive, "after_sensitive": &c.values.AfterSensitive,
		"replace_paths": &replacePaths, "importing": &importing,
	}
	err := r.strictObject(func(name string) error {
		if into, ok := raws[name]; ok {
			raw, err := r.dec.ReadValue()
			*into = raw.Clone()
			return err
		} else if name == "actions" {
			return r.array(func() error {
				c.Actions = append(c.Actions, "")
				return r.text(&c.Actions[len(c.Actions)-1])
			})
		}
		return r.dec.SkipValue()
	})
	c.Action, c.ReplacePaths = classify(c.Actions), paths(replacePaths)
	if c.Imported = !isNull(importing); c.Imported {
		c.ImportID = decode(importing).Get("id").Str()
	}
	return err
}

func (r *reader) deferred() error {
	var changes []Change
	err := r.member("resource_change", func() error { return r.resource(&changes) })
	for i := range changes {
		r.plan.Deferred = append(r.plan.Deferred, changes[i].Address)
	}
	return err
}

func (r *reader) output(name string) error {
	c := Change{Address: name}
	if err := r.change(&c); err != nil {
		return err
	}
	r.noteChange(&c)
	if c.Action != result.NoOp {
		r.plan.Outputs = append(r.plan.Outputs, c)
	}
	return nil
}

func (r *reader) invocation() error {
	var raw struct {
		Address   string         `json:"address"`
		Type      string         `json:"type"`
		Values    jsontext.Value `json:"config_values"`
		Sensitive jsontext.Value `json:"config_sensitive"`
		Unknown   jsontext.Value `json:"config_unknown"`
		Trigger   struct {
			Resource string `json:"triggering_resource_address"`
		} `json:"lifecycle_action_trigger"`
	}
	if err := r.decode(&raw); err != nil {
		return err
	}
	c := Change{
		Address: raw.Address, Type: raw.Type, Action: result.Invoke, Reason: raw.Trigger.Resource,
		values: rawValues{After: raw.Values, AfterSensitive: raw.Sensitive, AfterUnknown: raw.Unknown},
	}
	r.noteChange(&c)
	r.plan.Invocations = append(r.plan.Invocations, c)
	return nil
}

func (r *reader) check() error {
	var raw struct {
		Instances []struct {
			Address struct {
				Display string `json:"to_display"`
			} `json:"address"`
			Status   string `json:"status"`
			Problems []struct {
				Message string `json:"message"`
			} `json:"problems"`
		} `json:"instances"`
	}
	if err := r.decode(&raw); err != nil {
		return err
	}
	for _, instance := range raw.Instances {
		if instance.Status != "fail" && instance.Status != "error" {
			continue
		}
		check := Check{Address: instance.Address.Display}
		for _, problem := range instance.Problems {
			check.Messages = append(check.Messages, problem.Message)
		}
		r.plan.Checks = append(r.plan.Checks, check)
	}
	return nil
}

// explain words a decoding error without the input's values, which the
// library's own messages may quote.
func explain(err error) error {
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
