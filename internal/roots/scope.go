package roots

import (
	"bytes"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// scope is the variables and locals that OpenTofu lets a backend block use.
func (e Evaluator) scope(root Root, vars []Var) *hcl.EvalContext {
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(e.variableValues(root, vars))}}
	declared := e.locals(root.Path)
	values := map[string]cty.Value{}
	// Each pass settles the locals that refer only to settled ones.
	const deepestChain = 8
	for range deepestChain {
		scope.Variables["local"] = cty.ObjectVal(maps.Clone(values))
		for name, local := range declared {
			reader := settingsReader{source: local.source, scope: func() *hcl.EvalContext { return scope }}
			values[name] = reader.evaluate(local.expression)
		}
	}
	scope.Variables["local"] = cty.ObjectVal(values)
	return scope
}

func (e Evaluator) variableValues(root Root, vars []Var) map[string]cty.Value {
	values := map[string]cty.Value{}
	for _, variable := range e.tree.Module(root.Path).Variables {
		values[variable.Name] = variable.Default
	}
	assign := func(ofEnvironment bool) {
		given := slices.DeleteFunc(slices.Clone(vars), func(v Var) bool { return v.IsOfEnvironment != ofEnvironment })
		for _, pair := range e.tree.Module(root.Path).Assignments(given) {
			name, text, _ := strings.Cut(pair, "=")
			values[name] = cty.StringVal(text)
		}
	}
	assign(true)
	for _, file := range e.AutoVarFiles(root.Path) {
		maps.Copy(values, e.assignmentsIn(file))
	}
	for _, file := range root.VarFiles {
		maps.Copy(values, e.assignmentsIn(root.fromTop(file)))
	}
	assign(false)
	return values
}

// AutoVarFiles lists the var files in dir that the tools load unasked, in their order.
func (e Evaluator) AutoVarFiles(dir string) []string {
	entries, _ := fs.ReadDir(e.tree.fsys, dir) // a directory that cannot be read has none
	var first, rest []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !IsAutoVarFile(name):
		case strings.HasPrefix(name, "terraform.tfvars"):
			first = append(first, path.Join(dir, name))
		default:
			rest = append(rest, path.Join(dir, name))
		}
	}
	return append(first, rest...)
}

type local struct {
	expression hcl.Expression
	source     []byte
}

var localsSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "locals"}}}

func (e Evaluator) locals(dir string) map[string]local {
	declared := map[string]local{}
	for _, file := range e.tree.Module(dir).inForce {
		if text, _ := fs.ReadFile(e.tree.fsys, file); !bytes.Contains(text, []byte("locals")) { // parsing costs far more
			continue
		}
		body, source := e.tree.parseFile(file)
		if body == nil {
			continue
		}
		content, _, _ := body.PartialContent(localsSchema)
		for _, block := range content.Blocks {
			attributes, _ := block.Body.JustAttributes()
			for name, attribute := range attributes {
				declared[name] = local{attribute.Expr, source}
			}
		}
	}
	return declared
}
