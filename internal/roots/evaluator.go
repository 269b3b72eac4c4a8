package roots

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Evaluator works out what can be known of a root's values without the tool.
type Evaluator struct{ tree *Tree }

// Evaluator returns that of the tree.
func (t *Tree) Evaluator() Evaluator { return Evaluator{tree: t} }

// instance is a module as one call in one root has it. What only the tool can know is unknown in its scope.
type instance struct {
	dir   string
	scope *hcl.EvalContext
}

// functions are those that commonly build a state's name.
var functions = map[string]function.Function{
	"coalesce": stdlib.CoalesceFunc, "concat": stdlib.ConcatFunc, "element": stdlib.ElementFunc, "format": stdlib.FormatFunc,
	"join": stdlib.JoinFunc, "keys": stdlib.KeysFunc, "length": stdlib.LengthFunc, "lookup": stdlib.LookupFunc,
	"lower": stdlib.LowerFunc, "merge": stdlib.MergeFunc, "replace": stdlib.ReplaceFunc, "split": stdlib.SplitFunc, "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc, "try": tryfunc.TryFunc, "upper": stdlib.UpperFunc,
}

// instantiate gives the module in dir its variables, and works out its locals.
func (e Evaluator) instantiate(root Root, dir string, variables map[string]cty.Value) instance {
	fromRoot, _ := filepath.Rel(root.Path, dir) // both are from the top
	scope := &hcl.EvalContext{Functions: functions, Variables: map[string]cty.Value{
		"var":       cty.ObjectVal(variables),
		"path":      cty.ObjectVal(map[string]cty.Value{"root": cty.StringVal("."), "module": cty.StringVal(path.Clean(fromRoot))}),
		"terraform": cty.ObjectVal(map[string]cty.Value{"workspace": cty.StringVal(cmp.Or(root.Workspace, defaultWorkspace))}),
	}}
	in := instance{dir: dir, scope: scope}
	declared := e.locals(dir)
	values := map[string]cty.Value{}
	for name := range declared {
		values[name] = cty.DynamicVal
	}
	// Each pass settles the locals that refer only to settled ones.
	for isSettling := true; isSettling; {
		isSettling = false
		scope.Variables["local"] = cty.ObjectVal(maps.Clone(values))
		for name, local := range declared {
			if values[name].IsWhollyKnown() {
				continue
			}
			settled := in.evaluate(local.expression)
			isSettling = isSettling || countKnown(settled) > countKnown(values[name]) && countKnown(settled) < maxLocalSize
			values[name] = settled
		}
	}
	scope.Variables["local"] = cty.ObjectVal(values)
	return in
}

// maxLocalSize ends the growth of locals that refer to themselves, which the tool will refuse.
const maxLocalSize = 500

func countKnown(v cty.Value) int {
	count := 0
	for _, part := range cty.DeepValues(v) {
		if part.IsKnown() {
			count++
		}
	}
	return count
}

// evaluate takes anything that the scope lacks, such as a resource, for unknown.
func (in instance) evaluate(expression hcl.Expression) cty.Value {
	scope := in.scope.NewChild()
	scope.Variables = map[string]cty.Value{}
	for _, reference := range expression.Variables() {
		if !in.has(reference.RootName()) {
			scope.Variables[reference.RootName()] = cty.DynamicVal
		}
	}
	value, diagnostics := expression.Value(scope)
	if diagnostics.HasErrors() && (value == cty.NilVal || !value.Type().IsObjectType()) { // an object keeps its good members
		return cty.DynamicVal
	}
	return value
}

func (in instance) has(name string) bool {
	_, isInScope := in.scope.Variables[name]
	return isInScope
}

// with returns the instance with one more name in its scope.
func (in instance) with(name string, members map[string]cty.Value) instance {
	scope := &hcl.EvalContext{Functions: functions, Variables: maps.Clone(in.scope.Variables)}
	scope.Variables[name] = cty.ObjectVal(members)
	return instance{dir: in.dir, scope: scope}
}

// attributesOf returns those of a block, such as "module.app", with its overrides applied.
func (e Evaluator) attributesOf(dir, name string) hcl.Attributes {
	merged := hcl.Attributes{}
	for i, definition := range e.tree.Module(dir).definitions(name) {
		body, _ := e.tree.parseFile(definition.File)
		if body == nil || i > 0 && !IsOverride(definition.File) {
			continue
		}
		content, _, _ := body.PartialContent(fileSchema)
		for _, block := range content.Blocks {
			if strings.Join(append([]string{block.Type}, block.Labels...), ".") == name {
				attributes, _ := block.Body.JustAttributes() // it objects to nested blocks, and returns the attributes all the same
				maps.Copy(merged, attributes)
			}
		}
	}
	return merged
}

// codeOf returns the directory of a root's own module, with what that module's variables are given.
func (e Evaluator) codeOf(root Root, vars []Var) (dir string, variables map[string]cty.Value) {
	u := e.tree.Module(root.Path).Unit
	if u == nil {
		return root.Path, e.variableValues(root, vars)
	}
	code := root
	code.Path = cmp.Or(u.Source, root.Path)
	variables = e.variableValues(code, vars)
	for name, input := range u.Inputs {
		variables[name], _ = input.UnmarkDeep()
	}
	return code.Path, variables
}
