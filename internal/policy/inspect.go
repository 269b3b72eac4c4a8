package policy

import (
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// fields are the top-level fields of a plan that the policies can read.
type fields struct {
	all   bool
	named map[string]bool
}

func (f fields) has(name string) bool { return f.all || f.named[name] }

// inspector walks the rules that an evaluation can reach. The others, such as
// unit tests and the unused parts of a library, may do as they like.
type inspector struct {
	compiler *ast.Compiler
	seen     map[*ast.Rule]bool
	fields   fields
	err      error
}

// inspect returns what the namespaces read of a plan, and refuses built-ins that reach outside.
func inspect(compiler *ast.Compiler, namespaces []namespace) (fields, error) {
	in := inspector{compiler: compiler, seen: map[*ast.Rule]bool{}, fields: fields{named: map[string]bool{}}}
	for _, n := range namespaces {
		for _, e := range n.entrypoints() {
			if e.function {
				return fields{}, fmt.Errorf("the policy rule %s%s is a function, which nothing would call. Remove its arguments, or rename it",
					prose.Code(e.name), atLocation(e.location))
			}
			in.follow(e.ref)
		}
	}
	return in.fields, in.err
}

// follow walks every rule that a reference into data can stand for.
func (in *inspector) follow(ref ast.Ref) {
	for _, rule := range in.compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{IncludeHiddenModules: true}) {
		if !in.seen[rule] {
			in.seen[rule] = true
			in.walk(rule, rule.Location)
		}
	}
}

func (in *inspector) walk(node ast.Node, location *ast.Location) {
	ast.NewGenericVisitor(func(x any) bool {
		switch x := x.(type) {
		case *ast.Expr:
			if x.Location != nil {
				location = x.Location
			}
		case ast.Var:
			in.reference(ast.Ref{ast.NewTerm(x)}, location)
		case ast.Ref:
			in.reference(x, location)
			for i, term := range x {
				if _, isVar := term.Value.(ast.Var); i > 0 || !isVar {
					in.walk(term, location)
				}
			}
			return true
		}
		return false
	}).Walk(node)
}

func (in *inspector) reference(ref ast.Ref, location *ast.Location) {
	switch {
	case ref.HasPrefix(ast.DefaultRootRef):
		in.follow(ref)
	case ref.HasPrefix(ast.InputRootRef):
		if len(ref) > 1 {
			if name, ok := ref[1].Value.(ast.String); ok {
				in.fields.named[string(name)] = true
				return
			}
		}
		in.fields.all = true
	case in.err == nil && refusedBuiltins[ref.String()] != "":
		in.err = fmt.Errorf("the built-in %s%s is not available to policies: %s",
			prose.Code(ref.String()), atLocation(location), refusedBuiltins[ref.String()])
	}
}
