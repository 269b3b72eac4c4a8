package secret

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfwarden/tfwarden/internal/value"
)

// documentsIn returns the JSON document or the YAML documents that a text wholly is.
func documentsIn(text string) []value.Value {
	if document := (&value.Value{Kind: value.String, Text: text}).Document(); document != nil {
		return []value.Value{*document}
	}
	if !strings.Contains(text, ": ") && !strings.Contains(text, "\n") {
		return nil
	}
	var documents []value.Value
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var node yaml.Node
		if decoder.Decode(&node) != nil { // the end, or what is no YAML
			return documents
		}
		if document := fromYAML(&node); len(document.Items) > 0 {
			documents = append(documents, document)
		}
	}
}

// fromYAML leaves aliases out: what they stand for is in the document too.
func fromYAML(node *yaml.Node) value.Value {
	var items []value.Value
	for _, child := range node.Content {
		items = append(items, fromYAML(child))
	}
	switch {
	case node.Kind == yaml.DocumentNode && len(items) == 1:
		return items[0]
	case node.Kind == yaml.SequenceNode:
		return value.Value{Kind: value.List, Items: items}
	case node.Kind == yaml.MappingNode:
		var members []value.Value
		for i := 1; i < len(items); i += 2 {
			items[i].Key = items[i-1].Text
			members = append(members, items[i])
		}
		return value.NewMap(members)
	case node.Kind == yaml.ScalarNode:
		return value.Value{Kind: value.String, Text: node.Value}
	}
	return value.Value{}
}
