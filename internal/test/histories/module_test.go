package histories

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclparse"
)

// module is what the stand-in for the tool reads of a root, or of one of its files.
type module struct {
	address   string         // of the http backend
	variable  variableSchema // a root has one
	resources map[string]spec
}

type fileSchema struct {
	Settings []struct {
		Backends []backendSchema `hcl:"backend,block"`
	} `hcl:"terraform,block"`
	Variables []variableSchema `hcl:"variable,block"`
	Resources []resourceSchema `hcl:"resource,block"`
}

type variableSchema struct {
	Name      string `hcl:"name,label"`
	Default   string `hcl:"default"`
	Sensitive bool   `hcl:"sensitive"`
}

type backendSchema struct {
	Type    string `hcl:"type,label"`
	Address string `hcl:"address,optional"`
}

type resourceSchema struct {
	Type    string `hcl:"type,label"`
	Name    string `hcl:"name,label"`
	Input   string `hcl:"input"`
	Trigger string `hcl:"triggers_replace"`
}

// parsedFiles holds a module for each content: the same ones come up in history after history.
var parsedFiles sync.Map

func readModule(dir string) (module, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return module{}, err
	}
	whole := module{resources: map[string]spec{}}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".tf") && !strings.HasSuffix(entry.Name(), ".tf.json") {
			continue
		}
		part, err := readModuleFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return module{}, err
		}
		whole.address = cmp.Or(part.address, whole.address)
		whole.variable = cmp.Or(part.variable, whole.variable)
		maps.Copy(whole.resources, part.resources)
	}
	return whole, nil
}

func readModuleFile(path string) (module, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return module{}, err
	}
	if known, ok := parsedFiles.Load(string(content)); ok {
		return known.(module), nil
	}
	schema, problems := decodeFile(path, content)
	if problems.HasErrors() {
		return module{}, fmt.Errorf("the stand-in cannot read this file: %w", problems)
	}
	part := module{resources: map[string]spec{}}
	for _, settings := range schema.Settings {
		for _, backend := range settings.Backends {
			part.address = backend.Address
		}
	}
	for _, variable := range schema.Variables {
		part.variable = variable
	}
	for _, resource := range schema.Resources {
		part.resources[resource.Name] = spec{input: resource.Input, trigger: resource.Trigger}
	}
	parsedFiles.Store(string(content), part)
	return part, nil
}

func decodeFile(path string, content []byte) (fileSchema, hcl.Diagnostics) {
	parse := hclparse.NewParser().ParseHCL
	if strings.HasSuffix(path, ".json") {
		parse = hclparse.NewParser().ParseJSON
	}
	var schema fileSchema
	file, problems := parse(content, path)
	if problems.HasErrors() {
		return schema, problems
	}
	problems = gohcl.DecodeBody(file.Body, nil, &schema)
	return schema, problems
}
