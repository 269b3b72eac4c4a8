package policy

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// document is free-form JSON.
type document = map[string]any

// readData builds `data`. A file's keys land under the names of the folders
// between the listed path and the file; the file's own name plays no part.
func readData(s Source) (storage.Store, error) {
	data := document{}
	for _, path := range s.Data {
		files, err := findFiles(s.Dir, path, "policy-data", ".json", ".yaml", ".yml")
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			if err := addFile(data, f); err != nil {
				return nil, fmt.Errorf("the policy data %s %w", prose.Code(f.name), err)
			}
		}
	}
	data["conftest"] = document{"file": document{"name": "plan.json", "dir": s.Dir}}
	return inmem.NewFromObjectWithOpts(data, inmem.OptReturnASTValuesOnRead(true)), nil
}

func addFile(data document, f file) error {
	decode := decodeYAML
	if filepath.Ext(f.name) == ".json" {
		decode = decodeJSON
	}
	value, err := decode(f.content)
	if err != nil {
		return fmt.Errorf("does not parse: %s. Correct the file", oneLine(err.Error()))
	}
	if value == nil {
		return errors.New("is empty, so a rule that needs it would find nothing to deny. Fill it in, or remove it")
	}
	for _, folder := range slices.Backward(f.folders) {
		value = document{folder: value}
	}
	object, ok := value.(document)
	if !ok {
		return errors.New("is not an object, so it has no place in `data`. Put its content under a key")
	}
	if clash := merge(data, object); clash != nil {
		return fmt.Errorf("sets %s, which is already set. Keep it in one file, and list that file once",
			prose.Code("data."+strings.Join(clash, ".")))
	}
	return nil
}

// merge adds from to into, and returns the path of a value that both hold, if any.
func merge(into, from document) []string {
	for _, key := range slices.Sorted(maps.Keys(from)) {
		old, taken := into[key]
		if !taken {
			into[key] = from[key]
			continue
		}
		left, leftIsObject := old.(document)
		right, rightIsObject := from[key].(document)
		if !leftIsObject || !rightIsObject {
			return []string{key}
		}
		if clash := merge(left, right); clash != nil {
			return append([]string{key}, clash...)
		}
	}
	return nil
}

// decodeJSON reads the text twice, since only the first decoder says where a syntax error is. An empty file is nil.
func decodeJSON(content []byte) (any, error) {
	if len(bytes.TrimSpace(content)) == 0 {
		return nil, nil
	}
	_, err := jsontext.NewDecoder(bytes.NewReader(content), jsontext.AllowDuplicateNames(true)).ReadValue()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + bytes.Count(content[:syntax.ByteOffset], []byte("\n"))
		return nil, fmt.Errorf("line %d: %w", line, syntax.Err)
	}
	var value any
	err = util.UnmarshalJSON(content, &value)
	return value, err
}
