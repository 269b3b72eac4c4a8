package config

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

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

func at(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func (c checker) check(n *yaml.Node, t reflect.Type, what string) error {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Slice && resolve(n).Kind != yaml.SequenceNode && !isNull(resolve(n)) {
		one := *n // one item where a list goes
		*n = yaml.Node{Kind: yaml.SequenceNode, Line: n.Line, Content: []*yaml.Node{&one}}
	}
	if n = resolve(n); c[visit{n, t}] || isNull(n) {
		return nil
	}
	c[visit{n, t}] = true

	switch {
	case isText(t), t.Kind() == reflect.Bool, t.Kind() == reflect.Int:
		return checkScalar(n, t, what)
	case t.Kind() == reflect.Slice:
		for _, item := range n.Content {
			if isNull(resolve(item)) {
				return at(item, "%s has an empty item. Fill it in or remove it", what)
			}
			if err := c.check(item, t.Elem(), "an item of "+what); err != nil {
				return err
			}
		}
		return nil
	case n.Kind != yaml.MappingNode:
		return at(n, "%s must be `key: value` pairs%s", what, keysOf(t))
	}
	if err := c.checkMembers(n, t, what); err != nil {
		return err
	}
	decoded := reflect.New(t)
	if entry, ok := decoded.Interface().(interface{ validate() error }); ok && n.Decode(entry) == nil {
		if err := entry.validate(); err != nil {
			return at(n, "%v", err)
		}
	}
	return nil
}

func (c checker) checkMembers(n *yaml.Node, t reflect.Type, what string) error {
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, member := n.Content[i], n.Content[i+1]
		var err error
		switch field := slices.Index(keys(t), key.Value); {
		case key.ShortTag() == "!!merge":
			err = c.check(resolve(member), t, what)
		case t.Kind() == reflect.Map:
			err = c.check(member, t.Elem(), prose.Code(key.Value))
		case field >= 0:
			err = c.check(member, t.Field(field).Type, prose.Code(key.Value))
		default:
			hint := suggest.Sentence(key.Value, keys(t))
			if hint == "" {
				hint = " It takes " + prose.Codes(keys(t), len(keys(t)))
			}
			err = at(key, "%s has no key %s.%s", what, prose.Code(key.Value), hint)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkScalar(n *yaml.Node, t reflect.Type, what string) error {
	into := reflect.New(t)
	switch err := n.Decode(into.Interface()); {
	case t.Kind() == reflect.Bool && err != nil:
		return at(n, "%s must be `true` or `false`", what)
	case t.Kind() == reflect.Int && (err != nil || n.ShortTag() != "!!int" || into.Elem().Int() < 0):
		return at(n, "%s must be a whole number of 0 or more, without quotes", what)
	case n.Kind != yaml.ScalarNode:
		return at(n, "%s must be text. Put quotes around it if it has brackets or a colon", what)
	case err != nil:
		return at(n, "%s: %v", what, err)
	}
	return nil
}

func keys(t reflect.Type) []string {
	var names []string
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		names = append(names, t.Field(i).Tag.Get("yaml"))
	}
	return names
}

func keysOf(t reflect.Type) string {
	if names := keys(t); len(names) > 0 {
		return ", with " + prose.Codes(names, len(names))
	}
	return ""
}

func (c *Config) validate() error {
	if c.Version > Version {
		return fmt.Errorf("the file's `version` is %d and this tfwarden reads up to %d. Upgrade tfwarden", c.Version, Version)
	}
	return nil
}

func (g *Guard) validate() error {
	for _, pattern := range slices.Concat(g.Protect, g.Disposable) {
		if names := strings.Split(pattern, "."); !strings.ContainsAny(pattern, `*"`) && (len(names) == 1 || names[len(names)-2] == "module") {
			return fmt.Errorf("%s can match no resource. For everything in it, write %s", prose.Code(pattern), prose.Code(pattern+".*"))
		}
	}
	for _, login := range g.Approvers {
		if strings.Contains(login, "/") {
			return fmt.Errorf("%s in `approvers` is a team, which the workflow's token cannot read. List the logins", prose.Code(login))
		}
	}
	return nil
}

func (a *Allow) validate() error {
	if (a.Address != "") == a.Removed {
		return errors.New("an `allow` entry needs either an `address` or `removed: true`")
	}
	return nil
}

func (i *Ignore) validate() error {
	switch {
	case i.Address == "":
		return errors.New("an `ignore` entry needs an `address`; `\"*\"` is every resource")
	case i.Attributes != nil && len(i.Attributes) == 0:
		return errors.New("`attributes` is empty. Name some, or remove the key to ignore the whole resource")
	}
	return nil
}

func (r *Root) validate() error {
	if r.Path == "" {
		return errors.New("a root needs a `path`")
	}
	for _, reserved := range []string{"name", "path", "layer", "workspace"} {
		if _, ok := r.Matrix[reserved]; ok {
			return fmt.Errorf("`matrix` cannot set `%s`, which tfwarden sets itself. Choose another key", reserved)
		}
	}
	return nil
}
