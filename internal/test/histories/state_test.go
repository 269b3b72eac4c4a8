package histories

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// object is a resource that exists.
type object struct {
	id string
	// birth tells it from every other object. A state shows it only as the id, and only where ids do not repeat.
	birth string
	spec
}

// named gives a new object its id.
func (o object) named(name string, idsRepeat bool) object {
	o.id = o.birth
	if idsRepeat {
		o.id = name
	}
	return o
}

// state is a Terraform state. Nobody changes its map: a new state gets a new one.
type state struct {
	lineage string // empty stands for the state's name
	serial  int
	objects map[string]object
}

func (s state) specs() map[string]spec {
	specs := map[string]spec{}
	for name, held := range s.objects {
		specs[name] = held.spec
	}
	return specs
}

// with returns the next state, in which the name stands for this object, or for none if it is the zero object.
func (s state) with(name string, held object) state {
	next := state{lineage: s.lineage, serial: s.serial + 1, objects: map[string]object{}}
	maps.Copy(next.objects, s.objects)
	next.objects[name] = held
	if held == (object{}) {
		delete(next.objects, name)
	}
	return next
}

// areOneFile reports whether two states are the same in every byte, so that nobody could tell one from a copy of the other.
func areOneFile(states map[string]state, a, b string) bool {
	first, _ := encodeState(a, states[a]) // it holds only strings and numbers
	second, _ := encodeState(b, states[b])
	return bytes.Equal(first, second)
}

func (s state) holdsAllOf(other state) bool {
	for name, held := range other.objects {
		if s.objects[name].birth != held.birth {
			return false
		}
	}
	return true
}

// namesIn lists the resources of a state and a configuration together.
func namesIn(s state, wanted map[string]spec) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.objects)), maps.Keys(wanted))
	slices.Sort(names)
	return slices.Compact(names)
}

// stateFile is format version 4.
type stateFile struct {
	Version     int             `json:"version"`
	ToolVersion string          `json:"terraform_version"`
	Serial      int             `json:"serial"`
	Lineage     string          `json:"lineage"`
	Resources   []stateResource `json:"resources"`
}

type stateResource struct {
	Mode      string          `json:"mode"`
	Type      string          `json:"type"`
	Name      string          `json:"name"`
	Provider  string          `json:"provider"`
	Instances []stateInstance `json:"instances"`
}

type stateInstance struct {
	SchemaVersion int             `json:"schema_version"`
	Attributes    stateAttributes `json:"attributes"`
}

type stateAttributes struct {
	ID      string       `json:"id"`
	Input   dynamicValue `json:"input"`
	Output  dynamicValue `json:"output"`
	Trigger dynamicValue `json:"triggers_replace"`
}

type dynamicValue struct {
	Value string `json:"value"`
	Type  string `json:"type"`
}

// encodeState returns nothing for a state that was never written.
func encodeState(stateName string, s state) ([]byte, error) {
	if s.serial == 0 {
		return nil, nil
	}
	file := stateFile{Version: 4, ToolVersion: "1.6.0", Serial: s.serial, Lineage: cmp.Or(s.lineage, stateName)}
	for _, name := range namesIn(s, nil) {
		held := s.objects[name]
		input := dynamicValue{Value: held.input, Type: "string"}
		attributes := stateAttributes{ID: held.id, Input: input, Output: input, Trigger: dynamicValue{Value: held.trigger, Type: "string"}}
		file.Resources = append(file.Resources, stateResource{
			Mode:      "managed",
			Type:      "terraform_data",
			Name:      name,
			Provider:  fmt.Sprintf("provider[%q]", builtinProvider),
			Instances: []stateInstance{{Attributes: attributes}},
		})
	}
	return json.Marshal(file)
}

func decodeState(data []byte) (state, error) {
	if len(data) == 0 {
		return state{}, nil
	}
	var file stateFile
	err := json.Unmarshal(data, &file)
	decoded := state{lineage: file.Lineage, serial: file.Serial, objects: map[string]object{}}
	for _, resource := range file.Resources {
		for _, instance := range resource.Instances {
			held := instance.Attributes
			decoded.objects[resource.Name] = object{id: held.ID, birth: held.ID, spec: spec{input: held.Input.Value, trigger: held.Trigger.Value}}
		}
	}
	return decoded, err
}
