package publish

import (
	"maps"
	"strings"
	"sync"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
)

// Outputs are a step's outputs. Most follow from the result; the others are set
// here. It is safe for concurrent use.
type Outputs struct {
	workflow *actions.Workflow

	mu      sync.Mutex
	set     map[string]string
	written map[string]string
}

func newOutputs(w *actions.Workflow) *Outputs {
	return &Outputs{workflow: w, set: map[string]string{}, written: map[string]string{}}
}

// Set sets an output.
func (o *Outputs) Set(name, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.set[name] = text
}

// AddLine adds to an output that is a list.
func (o *Outputs) AddLine(name, line string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.set[name] = strings.TrimPrefix(o.set[name]+"\n"+line, "\n")
}

// write hands the runner those that differ from what it has so far.
func (o *Outputs) write(run *result.Run) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	outputs := report.Outputs(run)
	maps.Copy(outputs, o.set)
	maps.DeleteFunc(outputs, func(name, text string) bool {
		old, ok := o.written[name]
		return ok && old == text
	})
	maps.Copy(o.written, outputs)
	return o.workflow.SetOutputs(outputs)
}

func (o *Outputs) current() map[string]string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return maps.Clone(o.written)
}
