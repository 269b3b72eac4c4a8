package unit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// evaluate never fails: what it cannot work out is unknown, and marked with its origin. It takes
// apart the usual forms itself, so that one unknown member does not lend its origin to the others.
func (c *config) evaluate(expression hclsyntax.Expression) cty.Value {
	switch e := expression.(type) {
	case *hclsyntax.ParenthesesExpr:
		return c.evaluate(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return c.evaluate(e.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return c.follow(e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return c.descend(c.evaluate(e.Source), e.Traversal)
	case *hclsyntax.TupleConsExpr:
		return cty.TupleVal(c.evaluateAll(e.Exprs))
	case *hclsyntax.ObjectConsExpr:
		if object, ok := c.object(e); ok {
			return object
		}
	case *hclsyntax.ConditionalExpr:
		if branch := c.branchOf(e); branch != nil {
			return c.evaluate(branch)
		}
	case *hclsyntax.FunctionCallExpr:
		if whole, ok := c.call(e); ok {
			return whole
		}
	}
	return c.evaluateWhole(expression)
}

func (c *config) evaluateAll(expressions []hclsyntax.Expression) []cty.Value {
	values := make([]cty.Value, len(expressions))
	for i, expression := range expressions {
		values[i] = c.evaluate(expression)
	}
	return values
}

// attribute is null for one that is absent.
func (c *config) attribute(body *hclsyntax.Body, name string) cty.Value {
	if attribute := body.Attributes[name]; attribute != nil {
		return c.evaluate(attribute.Expr)
	}
	return null
}

func (c *config) object(e *hclsyntax.ObjectConsExpr) (cty.Value, bool) {
	members := map[string]cty.Value{}
	for _, item := range e.Items {
		key, isText := text(c.evaluateWhole(item.KeyExpr))
		if !isText {
			return cty.NilVal, false
		}
		members[key] = c.evaluate(item.ValueExpr)
	}
	return cty.ObjectVal(members), true
}

// branchOf is nil if the condition is not known.
func (c *config) branchOf(e *hclsyntax.ConditionalExpr) hclsyntax.Expression {
	condition := c.evaluate(e.Condition)
	switch {
	case condition.RawEquals(cty.True):
		return e.TrueResult
	case condition.RawEquals(cty.False):
		return e.FalseResult
	}
	return nil
}

// call evaluates the functions whose results keep the origins of their parts.
func (c *config) call(e *hclsyntax.FunctionCallExpr) (cty.Value, bool) {
	switch {
	case e.ExpandFinal:
	case e.Name == "read_terragrunt_config":
		v, err := c.readConfig(c.evaluateAll(e.Args))
		return v, err == nil && v.IsKnown()
	case e.Name == "try":
		return c.try(e.Args)
	case e.Name == "merge":
		members := map[string]cty.Value{}
		for _, argument := range c.evaluateAll(e.Args) {
			if !isObject(argument) {
				return cty.NilVal, false
			}
			maps.Copy(members, Members(argument))
		}
		return cty.ObjectVal(members), true
	}
	return cty.NilVal, false
}

// try is false if its choice may yet fail in favour of a later argument.
func (c *config) try(arguments []hclsyntax.Expression) (cty.Value, bool) {
	for _, argument := range arguments {
		v, diagnostics := argument.Value(c.scope)
		if !diagnostics.HasErrors() {
			return c.evaluate(argument), !mayFail(argument, v)
		}
	}
	return cty.NilVal, false
}

func (c *config) follow(reference hcl.Traversal) cty.Value {
	v, found := c.scope.Variables[reference.RootName()]
	if !found {
		return origin{text: c.sourceOf(reference.SourceRange())}.unknown()
	}
	return c.descend(v, reference[1:])
}

// descend takes the steps from a value. A way that leads into an unknown value has that value's origin.
func (c *config) descend(v cty.Value, steps hcl.Traversal) cty.Value {
	for i, step := range steps {
		next, diagnostics := step.TraversalStep(v)
		if v.IsKnown() && !diagnostics.HasErrors() {
			v = next
			continue
		}
		o := origin{outputs: OutputsIn(v)} // the rest of a value says nothing of a member that it lacks
		if !v.IsKnown() {
			o = originOf(v)
		}
		o.text += c.sourceOf(steps[i:].SourceRange())
		if name := names(steps[i:]); len(name) > 0 && isAllOutputs(v) {
			o.outputs = []Output{{Dependency: o.outputs[0].Dependency, Name: name[0]}}
		}
		return o.unknown()
	}
	return v
}

func (c *config) evaluateWhole(expression hclsyntax.Expression) cty.Value {
	v, diagnostics := expression.Value(c.scope)
	v, _ = v.UnmarkDeep()
	if diagnostics.HasErrors() {
		v = cty.DynamicVal
	}
	if v.IsWhollyKnown() {
		return v
	}
	c.noteUnreached(expression, diagnostics.HasErrors())
	return marked(v, c.originOfCode(expression))
}

// originOfCode is made of the values of an expression's parts.
func (c *config) originOfCode(expression hclsyntax.Expression) origin {
	switch e := expression.(type) {
	case *hclsyntax.TemplateExpr:
		parts := c.evaluateAll(e.Parts)
		o := originOf(cty.TupleVal(parts))
		for _, part := range parts {
			o.outline += cmp.Or(outlineOf(part), gap) // a number has none
		}
		return o
	case *hclsyntax.FunctionCallExpr:
		o := originOf(cty.TupleVal(c.evaluateAll(e.Args)))
		o.text = e.Name + o.text
		return o
	}
	o := origin{text: c.sourceOf(expression.Range())}
	for _, reference := range expression.Variables() {
		o.add(originOf(c.follow(reference)))
	}
	visit(expression, func(call *hclsyntax.FunctionCallExpr) {
		if slices.Contains(placeFunctions, call.Name) || call.Name == "read_terragrunt_config" {
			v, _ := call.Value(c.scope) // unknown on both sides of a comparison, if it fails
			o.add(originOf(v))
		}
	})
	return o
}

// noteUnreached is for code that reads a file in a part that may not have been evaluated.
func (c *config) noteUnreached(expression hclsyntax.Expression, failed bool) {
	if failed && readsFiles(expression) {
		c.unresolved(expression.Range())
	}
	visit(expression, func(loop *hclsyntax.ForExpr) {
		if !readsFiles(loop.ValExpr) && (loop.KeyExpr == nil || !readsFiles(loop.KeyExpr)) {
			return
		}
		if collection, _ := loop.CollExpr.Value(c.scope); !collection.IsKnown() {
			c.unresolved(loop.Range())
		}
	})
}

func readsFiles(expression hclsyntax.Expression) bool {
	reads := false
	visit(expression, func(call *hclsyntax.FunctionCallExpr) {
		_, isReader := fileFunctions[call.Name]
		reads = reads || isReader || call.Name == "read_terragrunt_config"
	})
	return reads
}

// withStandIns evaluates a text part by part, so that what is known of it stays readable.
func (c *config) withStandIns(expression hclsyntax.Expression) string {
	parts := []hclsyntax.Expression{expression}
	if template, ok := expression.(*hclsyntax.TemplateExpr); ok {
		parts = template.Parts
	}
	var whole strings.Builder
	for _, part := range c.evaluateAll(parts) {
		if !part.IsWhollyKnown() {
			whole.WriteString(standIn(part))
		} else if converted, err := convert.Convert(part, cty.String); err == nil && !converted.IsNull() {
			whole.WriteString(converted.AsString())
		}
	}
	return whole.String()
}

func (c *config) sourceOf(span hcl.Range) string { return string(span.SliceBytes(c.file.source)) }
