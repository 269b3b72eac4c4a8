package terragrunt

import (
	"bytes"
	"context"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/unit"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Outputs are those of one unit, by name.
type Outputs = map[string]plan.Output

// given is the outputs that Terragrunt got in one session.
type given struct {
	byUnit map[string]Outputs // by the directory of a direct dependency, as the Unit spells it
	// unplaced are those of the units that could not be told by their cache.
	unplaced []Outputs
}

// dependencyOutputs answers for the outputs of a unit's dependencies. Terragrunt asks for several at once.
type dependencyOutputs struct {
	config Config
	tool   string // its path

	mu      sync.Mutex
	given   given
	planned map[string]Outputs // in place of the real ones
}

func (o *dependencyOutputs) forget() { o.given = given{byUnit: map[string]Outputs{}} }

// Feed gives Terragrunt these outputs in place of the real ones, by the dependency's directory. Nil ends that.
func (r *Runner) Feed(planned map[string]Outputs) { r.outputs.planned = planned }

// answer runs `output -json` for a dependency, and notes what it gave.
func (o *dependencyOutputs) answer(ctx context.Context, c call) reply {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, o.tool, c.Args...)
	cmd.Dir = c.Dir
	cmd.Env = c.Environ
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if err := cmd.Run(); err != nil {
		return reply{Stderr: stderr.Bytes(), Status: 1}
	}
	current, err := readOutputs(stdout.Bytes())
	if err != nil {
		return reply{Stderr: []byte("The tool's outputs are not JSON.\n"), Status: 1}
	}
	o.learn(current)
	data, err := json.Marshal(o.note(c.Dir, current))
	if err != nil {
		return reply{Stderr: []byte("The planned outputs cannot be written as JSON.\n"), Status: 1}
	}
	return reply{Stdout: data}
}

// readOutputs passes over the warnings that the tool may print before and after the JSON.
func readOutputs(printed []byte) (Outputs, error) {
	start := max(bytes.IndexByte(printed, '{'), 0)
	outputs := Outputs{}
	err := json.UnmarshalDecode(jsontext.NewDecoder(bytes.NewReader(printed[start:])), &outputs)
	return outputs, err
}

// learn tells of the sensitive outputs, which lose that mark on their way into the inputs.
func (o *dependencyOutputs) learn(outputs Outputs) {
	for name, output := range outputs {
		if parsed, err := value.Parse(output.Value); err == nil && output.Sensitive {
			parsed.Key = name
			o.config.LearnOutput(parsed)
		}
	}
}

// note returns what Terragrunt is to get for the outputs that the tool read in dir.
func (o *dependencyOutputs) note(dir string, current Outputs) Outputs {
	o.mu.Lock()
	defer o.mu.Unlock()
	after := o.config.Unit.After
	at := slices.IndexFunc(after, func(other string) bool { return isInCacheOf(o.config.Abs(other), dir) })
	if at < 0 {
		if !slices.ContainsFunc(o.config.Needs, func(other string) bool { return isInCacheOf(other, dir) }) {
			o.given.unplaced = append(o.given.unplaced, current)
		}
		return current
	}
	if planned, isFed := o.planned[after[at]]; isFed {
		current = withPlaceholders(planned, current, mocksOf(o.config.Unit, after[at]))
	}
	o.given.byUnit[after[at]] = current
	return current
}

// mocksOf returns, as JSON, the known mocks that a unit has for the one in dir.
func mocksOf(u *unit.Unit, dir string) map[string]jsontext.Value {
	mocks := map[string]jsontext.Value{}
	for _, id := range slices.Sorted(maps.Keys(u.Dependencies)) {
		for name, mock := range unit.Members(u.Dependencies[id].Mocks) {
			if u.Dependencies[id].Dir == dir && mock.IsWhollyKnown() {
				mocks[name], _ = ctyjson.SimpleJSONValue{Value: mock}.MarshalJSON() // what is known encodes
			}
		}
	}
	return mocks
}

// withPlaceholders gives Terragrunt, which has no unknown values, something of the right shape for each that is.
// Those keep their Partial, by which the inputs that they reach are made unknown to the tool.
func withPlaceholders(planned, current Outputs, mocks map[string]jsontext.Value) Outputs {
	complete := Outputs{}
	for name, output := range planned {
		switch {
		case output.Partial == nil:
		case len(current[name].Value) > 0:
			output.Value = current[name].Value
		case len(mocks[name]) > 0:
			output.Value = mocks[name]
		default:
			output.Value = placeholder(output.Partial)
		}
		if len(output.Type) == 0 {
			implied, _ := ctyjson.ImpliedType(output.Value) // it is JSON
			output.Type, _ = ctyjson.MarshalType(implied)
		}
		complete[name] = output
	}
	return complete
}

func placeholder(v *value.Value) jsontext.Value {
	var (
		elements []jsontext.Value
		members  = map[string]jsontext.Value{}
	)
	for i := range v.Items {
		elements = append(elements, placeholder(&v.Items[i]))
		members[v.Items[i].Key] = elements[i]
	}
	var data []byte
	switch v.Kind { // none of these can fail to encode
	case value.Null:
		data = []byte("null")
	case value.Bool, value.Number:
		data = []byte(v.Text)
	case value.String:
		data, _ = json.Marshal(v.Text)
	case value.List:
		data, _ = json.Marshal(elements)
	case value.Object:
		data, _ = json.Marshal(members)
	case value.Unknown:
		data = []byte(`"known-after-apply"`)
	}
	return data
}
