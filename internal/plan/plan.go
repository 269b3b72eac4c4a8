// Package plan reads the JSON that `show -json` makes of a saved plan. It
// streams the file one resource at a time and decodes values only on demand.
// A Plan holds secrets in clear: nothing in it may be shown without redaction.
package plan

import (
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Plan is what tfwarden needs of a plan.
type Plan struct {
	Contents
	ToolVersion string
	// Timestamp is when planning began, in RFC 3339. Older tools give none.
	Timestamp string

	Changes     []Change // the managed resources, unchanged ones included
	Reads       []string // the data sources that will be read during apply
	Drift       []Change // what the refresh found changed, for managed resources
	Outputs     []Change // the root outputs that change; Address is the name
	Invocations []Change // the actions that will be invoked
	Deferred    []string // the resources left for a later plan
	Checks      []Check  // the failed checks

	// Values holds the root outputs that are known and not sensitive, as they will be.
	Values map[string]jsontext.Value

	// Variables holds the root's variables, secret ones too.
	Variables map[string]jsontext.Value

	// HasEphemeral says that the configuration has ephemeral resources, whose values no plan holds.
	HasEphemeral bool
	// Managed lists the managed resources of the prior state.
	Managed []Resource

	plannedOutputs map[string]Output
	formerTypes    map[string]jsontext.Value // of the outputs
	configuration  configuration
	providers      *Providers
	configured     int // the managed resources of the configuration
	errored        *bool
	complete       *bool
}

func newPlan() *Plan {
	return &Plan{Values: map[string]jsontext.Value{}, plannedOutputs: map[string]Output{}, formerTypes: map[string]jsontext.Value{}}
}

// Resource is a managed resource as the refresh left it.
type Resource struct {
	Address  string
	Type     string
	values   string
	identity string
}

// Identity decodes what the provider identifies the object by. It is null where the tool, the provider or the type has none.
func (r *Resource) Identity() *value.Value { return decode(r.identity) }

// Values decodes the resource's attributes, without marks.
func (r *Resource) Values() *value.Value { return decode(r.values) }

// Check is a check block or condition that does not hold.
type Check struct {
	Address  string
	Messages []string
}

var actions = map[string]result.Action{
	"no-op":         result.NoOp,
	"create":        result.Create,
	"update":        result.Update,
	"delete":        result.Delete,
	"delete create": result.Replace,
	"create delete": result.Replace,
	"forget":        result.Forget,
	"forget create": result.ForgetCreate,
	"create forget": result.ForgetCreate,
}

func classify(list []string) result.Action {
	if action, ok := actions[strings.Join(list, " ")]; ok {
		return action
	}
	return result.Unknown
}

// Acting yields all that applying the plan does: to resources, to outputs, and the actions that it invokes.
func (p *Plan) Acting() iter.Seq[*Change] {
	return func(yield func(*Change) bool) {
		for _, changes := range [][]Change{p.Changes, p.Outputs, p.Invocations} {
			for i := range changes {
				if changes[i].Acts() && !yield(&changes[i]) {
					return
				}
			}
		}
	}
}

// CountActing counts what Acting yields.
func (p *Plan) CountActing() int {
	count := 0
	for range p.Acting() {
		count++
	}
	return count
}
