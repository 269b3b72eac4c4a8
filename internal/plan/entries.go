package plan

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/result"
)

// This file reads the entries of a plan's lists.

func (r *reader) resource(into *[]Change) error {
	var (
		c     Change
		mode  string
		parts addressParts
	)
	isDrift := into == &r.plan.Drift
	err := r.strictObject(func(name string) error {
		switch name {
		case "address":
			return r.text(&c.Address)
		case "previous_address":
			return r.text(&c.PreviousAddress)
		case "deposed":
			return r.text(&c.Deposed)
		case "mode":
			return r.repeatedText(&mode)
		case "type":
			return r.repeatedText(&c.Type)
		case "provider_name":
			return r.repeatedText(&c.Provider)
		case "action_reason":
			return r.repeatedText(&c.Reason)
		case "change":
			return r.change(&c)
		}
		if isDrift {
			return r.addressPart(name, &parts)
		}
		return r.dec.SkipValue()
	})
	if c.Address == "" {
		c.Address = parts.join(mode, c.Type)
	}
	switch {
	case err != nil:
		return err
	case c.Address == "":
		return notAPlan("an entry has no address")
	case len(c.Actions) == 0:
		return notAPlan(fmt.Sprintf("%q has no actions", c.Address))
	}
	if c.PreviousAddress == c.Address {
		c.PreviousAddress = ""
	}
	if isDrift {
		r.current[c.Address] = c.values.After
	} else {
		r.shareSides(&c)
	}
	r.plan.addResource(mode, c.Type, c.values)
	if isManaged(mode) {
		*into = append(*into, c)
	} else if mode == "data" && slices.Contains(c.Actions, "read") {
		r.plan.Reads = append(r.plan.Reads, c.Address)
	}
	return nil
}

// shareSides lets both sides of an unchanged resource use the same memory.
func (r *reader) shareSides(c *Change) {
	c.values.Before = r.share(c.Address, c.values.Before)
	if c.values.After == c.values.Before {
		c.values.After = c.values.Before
	}
}

// share keeps one copy of a resource's current values, which a plan repeats in
// its drift, its changes and its prior state.
func (r *reader) share(address, values string) string {
	if known := r.current[address]; known == values {
		return known
	}
	r.current[address] = values
	return values
}

func (r *reader) change(c *Change) error {
	var replacePaths, importing string
	err := r.strictObject(func(name string) error {
		switch name {
		case "actions":
			return r.array(func() error {
				c.Actions = append(c.Actions, "")
				return r.repeatedText(&c.Actions[len(c.Actions)-1])
			})
		case "before":
			return r.raw(&c.values.Before)
		case "after":
			return r.raw(&c.values.After)
		case "after_unknown":
			return r.mask(&c.values.AfterUnknown)
		case "before_sensitive":
			return r.mask(&c.values.BeforeSensitive)
		case "after_sensitive":
			return r.mask(&c.values.AfterSensitive)
		case "replace_paths":
			return r.raw(&replacePaths)
		case "importing":
			return r.raw(&importing)
		}
		return r.dec.SkipValue()
	})
	c.Action = classify(c.Actions)
	c.ReplacePaths = decodePaths(replacePaths)
	c.Imported = !isNull(importing)
	if c.Imported {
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
	r.plan.addOutput(name, c.values)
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
		Address: raw.Address,
		Type:    raw.Type,
		Action:  result.Invoke,
		Reason:  raw.Trigger.Resource,
		values:  rawValues{After: string(raw.Values), AfterSensitive: r.masks.shared(raw.Sensitive), AfterUnknown: r.masks.shared(raw.Unknown)},
	}
	r.plan.addResource("action", c.Type, c.values)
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
