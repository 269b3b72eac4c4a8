package config

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/suggest"
)

// checker holds the YAML against the Go types before it is decoded, to say
// what is wrong in the user's terms. It remembers what it has seen, so that
// nested aliases cost no more than their text.
type checker map[visit]bool

type visit struct {
	node *yaml.Node
	as   reflect.Type
}

func isText(t reflect.Type) bool {
	return t.Kind() == reflect.String || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func errorAt(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}

func unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// check holds node n against type t. what is how an error names the node.
func (c checker) check(n *yaml.Node, t reflect.Type, what string) error {
	if isSwitch(t) {
		spellOutSwitch(n)
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Slice {
		wrapInList(n)
	}
	n = unalias(n)
	if c[visit{n, t}] || isNull(n) {
		return nil
	}
	c[visit{n, t}] = true

	switch {
	case isText(t), t.Kind() == reflect.Bool, t.Kind() == reflect.Int:
		return checkScalar(n, t, what)
	case t.Kind() == reflect.Slice:
		return c.checkItems(n, t, what)
	case n.Kind != yaml.MappingNode:
		return errorAt(n, "%s must be `key: value` pairs%s", what, withKeys(t))
	}
	if err := c.checkMembers(n, t, what); err != nil {
		return err
	}
	return validateAs(n, t)
}

// wrapInList lets one item stand where a list goes.
func wrapInList(n *yaml.Node) {
	if target := unalias(n); target.Kind == yaml.SequenceNode || isNull(target) {
		return
	}
	item := *n
	*n = yaml.Node{Kind: yaml.SequenceNode, Line: n.Line, Content: []*yaml.Node{&item}}
}

// isSwitch reports whether the mere presence of a section turns something on.
func isSwitch(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}

// spellOutSwitch lets a bare key or `true` stand for an empty section, and `false` for none.
func spellOutSwitch(n *yaml.Node) {
	isOn := true
	if target := unalias(n); target.Kind != yaml.ScalarNode || target.Decode(&isOn) != nil {
		return
	}
	if isOn {
		*n = yaml.Node{Kind: yaml.MappingNode, Line: n.Line}
	} else {
		*n = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Line: n.Line}
	}
}

// validateAs runs the type's own rules, if it has any. A node that does not
// decode is left for Parse to report.
func validateAs(n *yaml.Node, t reflect.Type) error {
	entry, hasRules := reflect.New(t).Interface().(interface{ validate() error })
	if hasRules && n.Decode(entry) == nil {
		if err := entry.validate(); err != nil {
			return errorAt(n, "%v", err)
		}
	}
	return nil
}

func (c checker) checkItems(n *yaml.Node, t reflect.Type, what string) error {
	for _, item := range n.Content {
		if isNull(unalias(item)) {
			return errorAt(item, "%s has an empty item. Fill it in or remove it", what)
		}
		if err := c.check(item, t.Elem(), "an item of "+what); err != nil {
			return err
		}
	}
	return nil
}

func (c checker) checkMembers(n *yaml.Node, t reflect.Type, what string) error {
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := n.Content[i]
		member := n.Content[i+1]
		var err error
		switch field := slices.Index(keys(t), key.Value); {
		case key.ShortTag() == "!!merge":
			err = c.check(unalias(member), t, what)
		case t.Kind() == reflect.Map:
			err = c.check(member, t.Elem(), prose.Code(key.Value))
		case field >= 0:
			err = c.check(member, t.Field(field).Type, prose.Code(key.Value))
		default:
			hint := suggest.Sentence(key.Value, keys(t))
			if hint == "" {
				hint = " It takes " + prose.Codes(keys(t), len(keys(t)))
			}
			err = errorAt(key, "%s has no key %s.%s", what, prose.Code(key.Value), hint)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkScalar(n *yaml.Node, t reflect.Type, what string) error {
	into := reflect.New(t)
	err := n.Decode(into.Interface())
	isWholeNumber := t.Kind() == reflect.Int && err == nil && n.ShortTag() == "!!int" && into.Elem().Int() >= 0
	switch {
	case t.Kind() == reflect.Bool && err != nil:
		return errorAt(n, "%s must be `true` or `false`", what)
	case t.Kind() == reflect.Int && !isWholeNumber:
		return errorAt(n, "%s must be a whole number of 0 or more, without quotes", what)
	case n.Kind != yaml.ScalarNode:
		return errorAt(n, "%s must be text. Put quotes around it if it has brackets or a colon", what)
	case err != nil:
		return errorAt(n, "%s: %v", what, err)
	}
	return nil
}

func keys(t reflect.Type) []string {
	if t.Kind() != reflect.Struct {
		return nil
	}
	var names []string
	for i := range t.NumField() {
		names = append(names, t.Field(i).Tag.Get("yaml"))
	}
	return names
}

// withKeys ends a message with the keys that a type takes, if they are fixed.
func withKeys(t reflect.Type) string {
	if names := keys(t); len(names) > 0 {
		return ", with " + prose.Codes(names, len(names))
	}
	return ""
}
