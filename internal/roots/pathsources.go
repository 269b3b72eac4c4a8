package roots

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// fileFunctions take the path of a file first.
var fileFunctions = []string{
	"file", "filebase64", "filebase64sha256", "filebase64sha512", "fileexists", "filemd5", "filesha1", "filesha256", "filesha512",
	"templatefile",
}

// pathArguments name a file or a folder that a provider or a downloaded module reads.
var pathArguments = []string{
	"source_dir", "source_file", "source_path", "source", "filename", "chart", "context", "dockerfile", "program",
	"zip_deploy_file", "config_path",
}

// notInputs are the arguments and nested blocks whose paths are written to, or are used only by an apply.
var notInputs = []string{"output_path", "destination", "destination_dir", "working_dir", "excludes", "provisioner", "connection"}

// writers are the resources whose filename is what they write.
var writers = []string{"local_file", "local_sensitive_file"}

// pathSources is the expressions of a module that decide which files it reads.
type pathSources struct {
	reads  []pathUse
	locals map[string][]scoped // more than one if there is an override
	calls  []moduleCall

	maybeReads []scoped // the other arguments, which count if they turn out to leave the root's directory
	climbs     bool     // some text in it leads to a folder above
}

// scoped is an expression with the loops around it.
type scoped struct {
	expression hclsyntax.Expression
	loops      *loops
}

// loops has the collections that each name may be an element of.
type loops struct {
	values map[string][]hclsyntax.Expression // the names in for expressions
	keys   map[string][]hclsyntax.Expression
	pairs  map[string][]hclsyntax.Expression // each, and a dynamic block's iterator: they have a key and a value
}

// pathUse is a path that the module gives to something that reads it.
type pathUse struct {
	path     scoped
	pattern  hclsyntax.Expression // fileset's
	isFolder bool                 // it may be one, and then all below it is read
}

// moduleCall is a call of a local module, or an override that may be of one.
type moduleCall struct {
	name      string
	dir       string // "" if the block gives no source
	arguments map[string]scoped
}

// note takes in a block of the module in dir.
func (p *pathSources) note(block *hcl.Block, dir string) {
	if block.Type == "terraform" {
		return
	}
	arguments := argumentsOf(block.Body)
	if block.Type == "locals" {
		for _, local := range arguments {
			p.noteLocal(local)
		}
		return
	}
	source := ""
	if block.Type == "module" {
		source = stringOf(constant(block.Body, "source"))
		arguments = slices.DeleteFunc(arguments, func(a argument) bool { return a.name == "source" })
	}
	around := &loops{}
	for _, argument := range arguments {
		around.noteIterator(argument)
		p.noteFunctions(argument.value, around)
	}
	switch {
	case block.Type == "module" && (source == "" || isLocal(source)):
		p.noteCall(block.Labels[0], source, dir, arguments, around)
	case block.Type == "output" || block.Type == "variable":
	default:
		isWriter := block.Type == "resource" && slices.Contains(writers, block.Labels[0])
		for _, argument := range arguments {
			if !isWriter || argument.name != "filename" {
				p.noteArgument(argument, around)
			}
		}
	}
}

func (p *pathSources) noteLocal(local argument) {
	if p.locals == nil {
		p.locals = map[string][]scoped{}
	}
	around := &loops{}
	p.noteFunctions(local.value, around)
	p.locals[local.name] = append(p.locals[local.name], scoped{local.value, around})
}

func (p *pathSources) noteCall(name, source, dir string, arguments []argument, around *loops) {
	call := moduleCall{name: name, arguments: map[string]scoped{}}
	if source != "" {
		call.dir = path.Join(dir, source)
	}
	for _, argument := range arguments {
		call.arguments[argument.name] = scoped{argument.value, around}
	}
	p.calls = append(p.calls, call)
}

// noteFunctions finds the calls that read files, and the loops that their paths may come from.
func (p *pathSources) noteFunctions(expression hclsyntax.Expression, around *loops) {
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics { // it returns only ours
		switch node := node.(type) {
		case *hclsyntax.LiteralValueExpr:
			p.climbs = p.climbs || climbs(stringOf(node.Val))
		case *hclsyntax.ForExpr:
			around.values = withCollection(around.values, node.ValVar, node.CollExpr)
			around.keys = withCollection(around.keys, node.KeyVar, node.CollExpr)
		case *hclsyntax.FunctionCallExpr:
			switch name := functionName(node); {
			case name == "fileset" && len(node.Args) == 2:
				p.reads = append(p.reads, pathUse{path: scoped{node.Args[0], around}, pattern: node.Args[1]})
			case slices.Contains(fileFunctions, name) && len(node.Args) > 0:
				p.reads = append(p.reads, pathUse{path: scoped{node.Args[0], around}})
			}
		}
		return nil
	})
}

func climbs(text string) bool { return strings.Contains("/"+text+"/", "/../") }

func functionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}

// noteArgument takes for a path what has a name that is known for one, or is plainly written as one.
func (p *pathSources) noteArgument(a argument, around *loops) {
	if slices.Contains(notInputs, a.name) {
		return
	}
	switch value := a.value.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range value.Items {
			p.noteArgument(argument{keyOf(item), item.ValueExpr}, around)
		}
	case *hclsyntax.TupleConsExpr:
		for _, element := range value.Exprs {
			p.noteArgument(argument{a.name, element}, around)
		}
	default:
		if slices.Contains(pathArguments, a.name) || looksLikePath(value) {
			p.reads = append(p.reads, pathUse{path: scoped{value, around}, isFolder: true})
		}
		if !looksLikePath(value) && a.name != "for_each" {
			p.maybeReads = append(p.maybeReads, scoped{value, around})
		}
	}
}

// looksLikePath reports whether a string starts with "../", or goes on from path.module or its kin.
func looksLikePath(expression hclsyntax.Expression) bool {
	switch expression := expression.(type) {
	case *hclsyntax.ConditionalExpr:
		return looksLikePath(expression.TrueResult) || looksLikePath(expression.FalseResult)
	case *hclsyntax.FunctionCallExpr:
		return functionName(expression) == "abspath" && slices.ContainsFunc(expression.Args, looksLikePath)
	case *hclsyntax.TemplateWrapExpr:
		return looksLikePath(expression.Wrapped)
	case *hclsyntax.TemplateExpr:
		if len(expression.Parts) == 0 {
			return false
		}
		switch first := expression.Parts[0].(type) {
		case *hclsyntax.LiteralValueExpr:
			return strings.HasPrefix(stringOf(first.Val), "../")
		case *hclsyntax.ScopeTraversalExpr, *hclsyntax.FunctionCallExpr:
			return len(expression.Parts) > 1 && isFolderOfCode(first)
		}
	}
	return false
}

// isFolderOfCode reports whether an expression is path.module or its kin, or a folder above it.
func isFolderOfCode(expression hclsyntax.Expression) bool {
	switch expression := expression.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return expression.Traversal.RootName() == "path"
	case *hclsyntax.FunctionCallExpr:
		name := functionName(expression)
		return (name == "abspath" || name == "dirname") && slices.ContainsFunc(expression.Args, isFolderOfCode)
	}
	return false
}

// noteIterator finds a block's for_each, and those of the dynamic blocks in it.
func (l *loops) noteIterator(a argument) {
	if a.name == "for_each" {
		l.pairs = withCollection(l.pairs, "each", a.value)
	}
	for _, member := range membersOf(a.value) {
		if a.name == "dynamic" {
			l.noteDynamic(member)
		}
		if member.name != "for_each" {
			l.noteIterator(member)
		}
	}
}

func (l *loops) noteDynamic(block argument) {
	iterator := block.name
	var collection hclsyntax.Expression
	for _, member := range membersOf(block.value) {
		switch member.name {
		case "iterator":
			iterator = hcl.ExprAsKeyword(member.value)
		case "for_each":
			collection = member.value
		}
	}
	if collection != nil {
		l.pairs = withCollection(l.pairs, iterator, collection)
	}
}

func withCollection(byName map[string][]hclsyntax.Expression, name string, collection hclsyntax.Expression) map[string][]hclsyntax.Expression {
	if byName == nil {
		byName = map[string][]hclsyntax.Expression{}
	}
	byName[name] = append(byName[name], collection)
	return byName
}
