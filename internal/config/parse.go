package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Parse reads the file. Its errors give the line.
func Parse(data []byte) (*Config, error) {
	if len(data) > MaxBytes {
		return nil, errors.New("it is larger than the limit of 1 MiB. Remove spent `allow` entries")
	}
	document, err := only(yaml.NewDecoder(bytes.NewReader(data)))
	c := &Config{}
	if err != nil || document == nil {
		return c, err
	}
	joinAllowLists(document)
	if err := (checker{}).check(document, reflect.TypeFor[Config](), "the file"); err != nil {
		return nil, err
	}
	if err := document.Decode(c); err != nil {
		return nil, yamlError(err)
	}
	for i := range c.Allow {
		c.Allow[i].Root = RootName(c.Allow[i].Root)
	}
	return c, nil
}

// only returns the one document that has content, or nil.
func only(dec *yaml.Decoder) (*yaml.Node, error) {
	var found *yaml.Node
	for {
		var document yaml.Node
		switch err := dec.Decode(&document); {
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, yamlError(err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case found != nil:
			return nil, fmt.Errorf("line %d: a second document starts. Remove the `---` before it", document.Content[0].Line)
		default:
			found = document.Content[0]
		}
	}
}

func yamlError(err error) error {
	message := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:\n  ")
	return fmt.Errorf("%s. Indent with spaces, leave out Markdown fences, and put quotes around a value that starts with `*` or has brackets inside a `[...]` list", message)
}

// joinAllowLists lets the lines that a denial prints be pasted at the end of a
// file that has an allow list already. Any other repeated key is an error.
func joinAllowLists(document *yaml.Node) {
	var first *yaml.Node
	for i := 0; document.Kind == yaml.MappingNode && i+1 < len(document.Content); i += 2 {
		key, list := document.Content[i], document.Content[i+1]
		switch {
		case key.Value != "allow" || list.Kind != yaml.SequenceNode && !isNull(list):
		case first == nil:
			first = list
			first.Kind, first.Tag = yaml.SequenceNode, "!!seq"
		default:
			first.Content = append(first.Content, list.Content...)
			document.Content = append(document.Content[:i], document.Content[i+2:]...)
			i -= 2
		}
	}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }
