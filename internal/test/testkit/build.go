package testkit

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Change is one entry of a plan that a test spells out. Values and masks are JSON.
type Change struct {
	Address, Actions, Before, After string // Actions as "delete,create"
	Unknown, BeforeMask, AfterMask  string
	Extra, ExtraChange              string // further members, each with a trailing comma
}

func (c Change) resourceType() string {
	parts := strings.Split(strings.Split(c.Address, `["`)[0], ".")
	return parts[len(parts)-2]
}

func (c Change) String() string {
	return fmt.Sprintf(`{%s"address":%s,"mode":"managed","type":%q,"change":{%s"actions":["%s"],"before":%s,"after":%s,`+
		`"after_unknown":%s,"before_sensitive":%s,"after_sensitive":%s}}`,
		c.Extra, strconv.Quote(c.Address), c.resourceType(), c.ExtraChange, strings.ReplaceAll(c.Actions, ",", `","`),
		cmp.Or(c.Before, "null"), cmp.Or(c.After, "null"), cmp.Or(c.Unknown, "{}"), cmp.Or(c.BeforeMask, "{}"), cmp.Or(c.AfterMask, "{}"))
}

// PlanOf returns the JSON of a plan with these changes and outside changes.
// Its prior state holds the old values of the changes.
func PlanOf(changes []Change, outside ...Change) string {
	var entries, drift, state []string
	for _, c := range changes {
		entries = append(entries, c.String())
		if c.Before != "" {
			state = append(state, fmt.Sprintf(`{"address":%q,"mode":"managed","type":%q,"values":%s}`, c.Address, c.resourceType(), c.Before))
		}
	}
	for _, c := range outside {
		drift = append(drift, c.String())
	}
	return fmt.Sprintf(`{"format_version":"1.2","terraform_version":"1.15.5","planned_values":{},"resource_changes":[%s],`+
		`"resource_drift":[%s],"prior_state":{"values":{"root_module":{"resources":[%s]}}},"configuration":{},"errored":false}`,
		strings.Join(entries, ","), strings.Join(drift, ","), strings.Join(state, ","))
}
