package roots

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
)

// maxJobs is how many jobs GitHub makes of one matrix.
const maxJobs = 256

type matrix struct {
	Include []map[string]json.RawMessage `json:"include"`
}

// Matrix returns the roots as a value for strategy.matrix.
func Matrix(roots []Root) (string, error) {
	if len(roots) > maxJobs {
		return "", fmt.Errorf("there are %d roots, and GitHub runs at most %d jobs from one matrix. "+
			"Plan them in one job with `roots` and `concurrency`, or make several matrices, "+
			"each with its own `working-directory` glob and its own `label` on the report", len(roots), maxJobs)
	}
	m := matrix{Include: []map[string]json.RawMessage{}}
	for _, root := range roots {
		leg := map[string]json.RawMessage{"layer": json.RawMessage(strconv.Itoa(root.Layer))}
		set := func(key, text string) { leg[key], _ = json.Marshal(text) } // a string always encodes
		for key, text := range root.Matrix {
			set(key, text)
		}
		set("name", root.Name)
		set("path", root.Path)
		if root.Workspace != "" {
			set("workspace", root.Workspace)
		}
		m.Include = append(m.Include, leg)
	}
	data, err := json.Marshal(m)
	return string(data), err
}

// MatrixNames returns the names of the roots in what Matrix made.
func MatrixNames(text string) ([]string, error) {
	var m struct{ Include *[]struct{ Name string } }
	if err := json.Unmarshal([]byte(text), &m); err != nil || m.Include == nil {
		return nil, errors.New("it is not the `matrix` output of `command: roots`")
	}
	names := []string{}
	for _, leg := range *m.Include {
		if leg.Name == "" {
			return nil, errors.New("an entry of the matrix has no `name`")
		}
		names = append(names, leg.Name)
	}
	return names, nil
}
