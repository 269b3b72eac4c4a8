package plan

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/address"
)

// argumentNames are the keys of a resource's expressions.
type argumentNames []string

// UnmarshalJSONFrom passes over the expressions themselves, and over anything that is no object.
func (names *argumentNames) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '{' {
		return dec.SkipValue()
	}
	r := reader{dec: dec}
	return r.object(func(name string) error {
		*names = append(*names, strings.Clone(name))
		return dec.SkipValue()
	})
}

// Arguments has the names of the arguments that each resource's block sets. A plan leaves out dynamic blocks.
type Arguments map[string]argumentNames

// Arguments indexes the plan's configuration.
func (p *Plan) Arguments() Arguments {
	arguments := Arguments{}
	arguments.index(&p.configuration.Root, "")
	return arguments
}

func (a Arguments) index(m *configModule, prefix string) {
	if m == nil {
		return
	}
	for _, resource := range m.Resources {
		a[prefix+resource.Address] = resource.Arguments
	}
	for name, call := range m.Calls {
		a.index(call.Module, prefix+"module."+name+".")
	}
}

// Sets reports whether the block of a resource instance sets an argument.
func (a Arguments) Sets(instance, argument string) bool {
	return slices.Contains(a[address.Block(instance)], argument)
}

// HasBlock reports whether the configuration has a block for a resource instance.
func (a Arguments) HasBlock(instance string) bool {
	_, found := a[address.Block(instance)]
	return found
}
