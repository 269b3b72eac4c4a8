package policy

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"
)

// oldBooleans are the further booleans of YAML 1.1, which is what conftest reads.
var oldBooleans = map[string]string{
	"y": "true", "Y": "true", "yes": "true", "Yes": "true", "YES": "true", "on": "true", "On": "true", "ON": "true",
	"n": "false", "N": "false", "no": "false", "No": "false", "NO": "false", "off": "false", "Off": "false", "OFF": "false",
}

// decodeYAML reads the first document as JSON values.
func decodeYAML(content []byte) (any, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(content, &root); err != nil {
		return nil, err
	}
	retag(&root)
	var value any
	if err := root.Decode(&value); err != nil {
		return nil, err
	}
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return decodeJSON(text)
}

// retag gives scalars the types that conftest does: `no` is a boolean, and dates and keys are strings.
func retag(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && node.Style == 0 && oldBooleans[node.Value] != "" {
		node.Tag, node.Value = "!!bool", oldBooleans[node.Value]
	}
	if node.Tag == "!!timestamp" {
		node.Tag = "!!str"
	}
	for i, child := range node.Content {
		retag(child)
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Tag != "!!merge" {
			child.Tag = "!!str"
		}
	}
}
