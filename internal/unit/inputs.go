package unit

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// inputs are those of one file.
type inputs struct {
	named   map[string]cty.Value
	spreads []Spread
	others  []Output
}

// Spread is a dependency whose outputs are inputs under their own names, as in merge(dependency.vpc.outputs, ...).
type Spread struct {
	Dependency string
	overridden []string // by what comes after it
}

func outputsOf(spreads []Spread) []Output {
	var outputs []Output
	for _, spread := range spreads {
		outputs = append(outputs, Output{Dependency: spread.Dependency})
	}
	return outputs
}

// addInputs takes a merge apart, so that an argument which is unknown does not hide the others.
func (c *config) addInputs(expression hclsyntax.Expression) {
	if call, ok := expression.(*hclsyntax.FunctionCallExpr); ok && call.Name == "merge" && !call.ExpandFinal {
		for _, argument := range call.Args {
			c.addInputs(argument)
		}
		return
	}
	switch v := c.evaluate(expression); {
	case isObject(v):
		c.inputs.override(Members(v))
	case isAllOutputs(v):
		c.inputs.spreads = append(c.inputs.spreads, Spread{Dependency: OutputsIn(v)[0].Dependency})
	default:
		c.inputs.others = append(c.inputs.others, OutputsIn(v)...)
	}
}

func (in *inputs) override(named map[string]cty.Value) {
	maps.Copy(in.named, named)
	for i, spread := range in.spreads {
		in.spreads[i].overridden = slices.AppendSeq(slices.Clip(spread.overridden), maps.Keys(named))
	}
}

func (in *inputs) mergeDeeply(named map[string]cty.Value) {
	for name, v := range named {
		if old, has := in.named[name]; has {
			v = mergeDeeply(old, v)
		}
		in.named[name] = v
	}
}

func (c *config) mergedInputs() inputs {
	all := inputs{named: map[string]cty.Value{}}
	for _, part := range c.merged() {
		if c.mergesDeeply() {
			all.mergeDeeply(part.inputs.named)
		} else {
			all.override(part.inputs.named)
		}
		all.spreads = append(all.spreads, part.inputs.spreads...)
		all.others = append(all.others, part.inputs.others...)
	}
	return all
}

func mergeDeeply(old, v cty.Value) cty.Value {
	switch {
	case isObject(old) && isObject(v):
		members := map[string]cty.Value{}
		maps.Copy(members, Members(old))
		for name, member := range Members(v) {
			if oldMember, has := members[name]; has {
				member = mergeDeeply(oldMember, member)
			}
			members[name] = member
		}
		return cty.ObjectVal(members)
	case v.IsKnown() && (v.IsNull() || v.Type().IsPrimitiveType()):
		return v
	case old.IsKnown() && v.IsKnown():
		return cty.TupleVal(slices.Concat(elements(old), elements(v)))
	}
	return originOf(cty.TupleVal([]cty.Value{old, v})).unknown()
}

// WithOutputNames returns the unit with an input for each output of a Spread. names has, by dependency, all that it may give.
// A dependency that it lacks goes to OtherInputs.
func (u *Unit) WithOutputNames(names map[string][]string) *Unit {
	named := *u
	named.Inputs = maps.Clone(u.Inputs)
	named.Spreads = nil
	for _, spread := range u.Spreads {
		outputs, areKnown := names[spread.Dependency]
		if !areKnown {
			named.OtherInputs = append(slices.Clip(named.OtherInputs), Output{Dependency: spread.Dependency})
		}
		for _, name := range outputs {
			if slices.Contains(spread.overridden, name) {
				continue
			}
			o := origin{outputs: []Output{{Dependency: spread.Dependency, Name: name}}}
			if earlier, has := named.Inputs[name]; has { // it stays if the output is not given after all
				o.add(originOf(earlier))
			}
			named.Inputs[name] = o.unknown()
		}
	}
	return &named
}
