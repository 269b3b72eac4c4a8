package unmanaged

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Output is what `query -json` printed.
type Output struct {
	// Failure says how the tool failed, or is "".
	Failure string

	lists  map[string]*progress // by the block's address
	errors []diagnostic
}

// progress is that of all the instances of one list block.
type progress struct {
	results            []listResult
	started, completed int
	total, largest     int // of the instances' own counts
}

// message has no field for a resource object, so that none is ever decoded.
type message struct {
	Start    *listEvent  `json:"list_start"`
	Found    *listResult `json:"list_resource_found"`
	Complete *listEvent  `json:"list_complete"`
	Problem  *diagnostic `json:"diagnostic"`
}

type listEvent struct {
	Address string `json:"address"`
	Total   int    `json:"total"`
}

type listResult struct {
	Address     string         `json:"address"`
	DisplayName string         `json:"display_name"`
	Identity    jsontext.Value `json:"identity"`
}

// diagnostic leaves out the snippet, which has source lines and values.
type diagnostic struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
	Address  string `json:"address"`
}

// ReadOutput reads the JSON lines, and passes over any other. A list that has lost a line, or has a result with no identity,
// does not add up, and so counts as failed.
func ReadOutput(input io.Reader) (Output, error) {
	output := Output{lists: map[string]*progress{}}
	lines := bufio.NewReader(input)
	for {
		line, err := lines.ReadBytes('\n')
		var m message
		if json.Unmarshal(line, &m, jsontext.AllowInvalidUTF8(true)) == nil {
			output.add(m)
		}
		if errors.Is(err, io.EOF) {
			return output, nil
		}
		if err != nil {
			return output, err
		}
	}
}

func (o *Output) add(m message) {
	switch {
	case m.Start != nil:
		o.progressOf(m.Start.Address).started++
	case m.Found != nil && m.Found.Identity.Kind() == '{':
		list := o.progressOf(m.Found.Address)
		list.results = append(list.results, *m.Found)
	case m.Complete != nil:
		list := o.progressOf(m.Complete.Address)
		list.completed++
		list.total += m.Complete.Total
		list.largest = max(list.largest, m.Complete.Total)
	case m.Problem != nil && m.Problem.Severity != "warning":
		m.Problem.Address = blockAddress(m.Problem.Address)
		o.errors = append(o.errors, *m.Problem)
	}
}

func (o *Output) progressOf(instance string) *progress {
	block := blockAddress(instance)
	if o.lists[block] == nil {
		o.lists[block] = &progress{}
	}
	return o.lists[block]
}

// blockAddress drops an instance's key, which may be any text.
func blockAddress(instance string) string {
	block, _, _ := strings.Cut(instance, "[")
	return block
}

// hasFinished reports whether every instance of a list ran to its end.
func (o *Output) hasFinished(l list) bool {
	for _, problem := range o.errors {
		if problem.Address == l.address() {
			return false
		}
	}
	p := o.lists[l.address()]
	if p == nil { // it has no instance, or never got its turn
		return l.isRepeated && o.Failure == "" && len(o.errors) == 0
	}
	mayLackInstances := l.isRepeated && o.Failure != "" && len(o.errors) == 0
	return p.started == p.completed && p.total == len(p.results) && !mayLackInstances
}
