package roots

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// speller works out the strings that an expression may be in one root. It is no evaluator: it takes
// both sides of each condition and each element of each loop, and so errs only towards too many.
type speller struct {
	tree      *Tree
	root      Root
	closure   []string
	variables func() map[string]cty.Value // the root's

	spelled map[spelledName]spellings
	open    map[symbol]bool // those being spelled, to end a circle
	visits  int             // of expressions
}

// maxVisits ends the work on locals that each take several members of the one before, which doubles with each.
// It is far above what a root of thousands of resources needs.
const maxVisits = 1_000_000

func (s *speller) gaveUp() bool { return s.visits > maxVisits }

// symbol is a local, a variable or a loop's name.
type symbol struct {
	dir, kind, name string
	loops           *loops
}

type spelledName struct {
	symbol
	steps string
}

// Besides the names of members, these are the steps from a collection to a string in it.
const (
	anyElement = "\x00element"
	anyKey     = "\x00key" // in a set that is the element
)

func newSpeller(t *Tree, root Root, closure []string, variables func() map[string]cty.Value) *speller {
	return &speller{
		tree:      t,
		root:      root,
		closure:   closure,
		variables: sync.OnceValue(variables),
		spelled:   map[spelledName]spellings{},
		open:      map[symbol]bool{},
	}
}

// spell returns what the steps may lead to in an expression of the module in dir.
func (s *speller) spell(e scoped, dir string, steps []string) spellings {
	s.visits++
	if s.gaveUp() {
		return notKnown
	}
	inner := func(expression hclsyntax.Expression, steps []string) spellings {
		return s.spell(scoped{expression, e.loops}, dir, steps)
	}
	switch expression := e.expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		return spellValue(expression.Val, steps)
	case *hclsyntax.ParenthesesExpr:
		return inner(expression.Expression, steps)
	case *hclsyntax.TemplateWrapExpr:
		return inner(expression.Wrapped, steps)
	case *hclsyntax.TemplateExpr:
		if len(steps) > 0 {
			return nil
		}
		text := spellings{""}
		for _, part := range expression.Parts {
			text = text.then(inner(part, nil))
		}
		return text
	case *hclsyntax.ConditionalExpr:
		return inner(expression.TrueResult, steps).or(inner(expression.FalseResult, steps))
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(expression.Traversal.RootName(), slices.Concat(stepsOf(expression.Traversal[1:]), steps), e.loops, dir)
	case *hclsyntax.RelativeTraversalExpr:
		return inner(expression.Source, slices.Concat(stepsOf(expression.Traversal), steps))
	case *hclsyntax.IndexExpr:
		return inner(expression.Collection, after(anyElement, steps))
	case *hclsyntax.FunctionCallExpr:
		return spellCall(expression, steps, inner)
	}
	if len(steps) == 0 {
		return notKnown
	}
	return spellMembers(e.expression, steps, inner)
}

// spellFunc spells a part of the expression at hand.
type spellFunc func(expression hclsyntax.Expression, steps []string) spellings

// spellMembers takes the first step into a collection that is written out, or made by a loop.
func spellMembers(collection hclsyntax.Expression, steps []string, inner spellFunc) spellings {
	step := steps[0]
	var found spellings
	switch collection := collection.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range collection.Exprs {
			found = found.or(inner(element, steps[1:]))
		}
	case *hclsyntax.ObjectConsExpr:
		for _, member := range membersOf(collection) {
			switch {
			case step == anyKey && member.name == "":
				found = found.or(notKnown)
			case step == anyKey:
				found = found.or(spellings{escapeGlob(member.name)})
			case step == anyElement || step == member.name || member.name == "":
				found = found.or(inner(member.value, steps[1:]))
			}
		}
	case *hclsyntax.SplatExpr:
		each, isTraversal := collection.Each.(*hclsyntax.RelativeTraversalExpr)
		if !isTraversal || each.Source != collection.Item {
			return notKnown
		}
		return inner(collection.Source, slices.Concat([]string{anyElement}, stepsOf(each.Traversal), steps[1:]))
	case *hclsyntax.ForExpr:
		switch {
		case collection.Group:
			return notKnown
		case collection.KeyExpr != nil && step == anyKey:
			return inner(collection.KeyExpr, nil)
		}
		return inner(collection.ValExpr, steps[1:])
	default:
		return notKnown
	}
	return found
}

func (s *speller) reference(name string, steps []string, around *loops, dir string) spellings {
	// A loop may be called path, and the rest of its block still means the tool's.
	isToolsPath := name == "path" && len(steps) == 1 && slices.Contains([]string{"module", "root", "cwd"}, steps[0])
	if !isToolsPath && len(around.values[name])+len(around.keys[name])+len(around.pairs[name]) > 0 {
		return s.once(symbol{dir, "loop", name, around}, steps, func() spellings { return s.inLoop(name, steps, around, dir) })
	}
	if len(steps) == 0 {
		return notKnown
	}
	switch member := steps[0]; {
	case name == "path" && member == "module":
		relative, err := filepath.Rel(s.root.Path, dir)
		if err != nil {
			return notKnown
		}
		return spellings{escapeGlob(filepath.ToSlash(relative))}
	case name == "path": // root and cwd are where the tool runs
		return spellings{"."}
	case name == "terraform" && member == "workspace" && s.root.Workspace != "":
		return spellings{escapeGlob(s.root.Workspace)}
	case name == "local":
		return s.once(symbol{dir, name, member, nil}, steps[1:], func() spellings { return s.local(member, steps[1:], dir) })
	case name == "var":
		return s.once(symbol{dir, name, member, nil}, steps[1:], func() spellings { return s.variable(member, steps[1:], dir) })
	}
	return notKnown
}

// once keeps the answers, so that names which refer to each other cost no more than their text.
func (s *speller) once(name symbol, steps []string, spell func() spellings) spellings {
	key := spelledName{name, strings.Join(steps, "\n")}
	if known, isSpelled := s.spelled[key]; isSpelled {
		return known
	}
	if s.open[name] {
		return notKnown
	}
	s.open[name] = true
	s.spelled[key] = spell()
	s.open[name] = false
	return s.spelled[key]
}

func (s *speller) inLoop(name string, steps []string, around *loops, dir string) spellings {
	var found spellings
	add := func(collections []hclsyntax.Expression, steps []string) {
		for _, collection := range collections {
			found = found.or(s.spell(scoped{collection, around}, dir, steps))
		}
	}
	add(around.values[name], after(anyElement, steps))
	if len(around.keys[name]) > 0 {
		add(around.keys[name], after(anyKey, steps))
		found = found.or(notKnown) // in a list it is a number
	}
	switch {
	case len(steps) > 0 && steps[0] == "key":
		add(around.pairs[name], after(anyKey, steps[1:]))
	case len(steps) > 0:
		add(around.pairs[name], after(anyElement, steps[1:]))
	}
	return found
}

func (s *speller) local(name string, steps []string, dir string) spellings {
	definitions := s.tree.Module(dir).paths.locals[name]
	if len(definitions) == 0 {
		return notKnown
	}
	var found spellings
	for _, definition := range definitions {
		found = found.or(s.spell(definition, dir, steps))
	}
	return found
}

// variable is, in a module, what any call in the root passes. A job can set one of the
// root's own to anything, so its default and its var files only add to what is not known.
func (s *speller) variable(name string, steps []string, dir string) spellings {
	if dir == s.root.Path {
		return spellValue(s.variables()[name], steps).or(notKnown)
	}
	var found spellings
	isCalled := false
	for _, caller := range s.closure {
		for _, call := range s.tree.Module(caller).paths.callsOf(dir, s.tree.linkTarget) {
			isCalled = true
			if passed, isPassed := call.arguments[name]; isPassed {
				found = found.or(s.spell(passed, caller, steps))
			}
		}
	}
	if !isCalled {
		return notKnown
	}
	for _, variable := range s.tree.Module(dir).Variables {
		if variable.Name == name {
			found = found.or(spellValue(variable.Default, steps))
		}
	}
	return found
}

// callsOf returns the calls of the module in dir, with their overrides.
func (p *pathSources) callsOf(dir string, linkTarget func(string) string) []moduleCall {
	var names []string
	for _, call := range p.calls {
		if call.dir == dir || call.dir != "" && linkTarget(call.dir) == dir {
			names = append(names, call.name)
		}
	}
	return slices.DeleteFunc(slices.Clone(p.calls), func(call moduleCall) bool { return !slices.Contains(names, call.name) })
}

func stepsOf(traversal hcl.Traversal) []string {
	steps := make([]string, len(traversal))
	for i, step := range traversal {
		steps[i] = anyElement
		switch step := step.(type) {
		case hcl.TraverseAttr:
			steps[i] = step.Name
		case hcl.TraverseIndex:
			if key := stringOf(step.Key); key != "" {
				steps[i] = key
			}
		}
	}
	return steps
}

func after(step string, steps []string) []string { return slices.Concat([]string{step}, steps) }
