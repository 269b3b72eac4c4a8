package unit

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/workdir"
)

// config is one file as it is evaluated for one unit.
type config struct {
	reading *reading
	file    *file
	scope   *hcl.EvalContext

	child    *config // the file that includes this one, or else itself
	includes []include
	depth    int // of read_terragrunt_config

	inputs inputs
}

type include struct {
	name     string
	config   *config
	strategy string
}

// load evaluates a file as far as others can refer to it.
func (r *reading) load(name string, child *config, depth int) *config {
	r.noteFile(name)
	c := &config{reading: r, file: r.reader.file(name), child: child, depth: depth}
	if child == nil {
		c.child = c
	}
	if !c.file.whole {
		r.found.HidesBlocks = true
		r.unresolved(fmt.Sprintf("%s is missing or does not parse", r.reader.local(name)))
	}
	c.scope = c.file.functions.NewChild()
	c.scope.Functions = c.functions(c.file.functions)
	c.scope.Variables = map[string]cty.Value{"feature": cty.DynamicVal, "values": cty.DynamicVal}
	c.declareDependencies()
	if child == nil {
		c.loadIncludes()
		c.declareDependencies() // those of the includes too
	}
	c.evaluateLocals()
	c.inputs = inputs{named: map[string]cty.Value{}}
	if attribute := c.file.body.Attributes["inputs"]; attribute != nil {
		c.addInputs(attribute.Expr)
	}
	return c
}

// dependencyID tells a block from its namesakes in the files that read_terragrunt_config reads.
func (c *config) dependencyID(name string) string {
	if c.child.depth == 0 {
		return name
	}
	return c.reading.reader.local(c.child.file.path) + ":" + name
}

func (c *config) declareDependencies() {
	labels := slices.Clone(c.file.dependencies)
	for _, related := range append(c.child.merged(), c) {
		for _, block := range related.file.blocks("dependency") {
			labels = append(labels, label(block))
		}
	}
	declared := map[string]cty.Value{}
	for _, name := range labels {
		outputs := origin{text: "dependency." + name, outputs: []Output{{Dependency: c.dependencyID(name)}}, isAll: true}
		declared[name] = cty.ObjectVal(map[string]cty.Value{"outputs": outputs.unknown(), "config_path": cty.DynamicVal})
	}
	c.scope.Variables["dependency"] = cty.ObjectVal(declared)
}

func (c *config) loadIncludes() {
	exposed := map[string]cty.Value{}
	for _, block := range c.file.blocks("include") {
		name, isKnown := text(c.attribute(block.Body, "path"))
		if !isKnown {
			c.reading.found.HidesBlocks = true
			c.unresolved(block.DefRange())
			continue
		}
		strategy, _ := text(c.attribute(block.Body, "merge_strategy"))
		included := c.reading.load(workdir.Resolve(c.dir(), name), c, c.depth)
		c.includes = append(c.includes, include{name: label(block), config: included, strategy: strategy})
		if !c.attribute(block.Body, "expose").IsNull() {
			exposed[label(block)] = included.value()
		}
	}
	c.scope.Variables["include"] = cty.ObjectVal(exposed)
	if bare, ok := exposed[""]; ok && len(exposed) == 1 {
		c.scope.Variables["include"] = bare
	}
}

// evaluateLocals takes each after those that it refers to.
func (c *config) evaluateLocals() {
	pending := hclsyntax.Attributes{}
	for _, block := range c.file.blocks("locals") {
		maps.Copy(pending, block.Body.Attributes)
	}
	values := map[string]cty.Value{}
	var settle func(name string)
	settle = func(name string) {
		attribute := pending[name]
		if attribute == nil {
			return
		}
		delete(pending, name)
		for _, reference := range attribute.Expr.Variables() {
			if steps := names(reference); steps[0] == "local" && len(steps) > 1 {
				settle(steps[1])
			}
		}
		c.scope.Variables["local"] = cty.ObjectVal(values)
		values[name] = c.evaluate(attribute.Expr)
	}
	for _, name := range slices.Sorted(maps.Keys(pending)) {
		settle(name)
	}
	c.scope.Variables["local"] = cty.ObjectVal(values)
}

// merged returns the files whose blocks count, each before those that override it.
func (c *config) merged() []*config {
	var all []*config
	for _, included := range c.includes {
		if included.strategy != "no_merge" {
			all = append(all, included.config)
		}
	}
	return append(all, c)
}

func (c *config) mergesDeeply() bool {
	return slices.ContainsFunc(c.includes, func(included include) bool { return included.strategy == "deep" })
}

// value is the file as read_terragrunt_config and an exposed include give it.
func (c *config) value() cty.Value {
	all := c.mergedInputs()
	members := map[string]cty.Value{
		"locals":     c.scope.Variables["local"],
		"dependency": c.scope.Variables["dependency"],
		"inputs":     cty.ObjectVal(all.named),
	}
	if outputs := slices.Concat(all.others, outputsOf(all.spreads)); len(outputs) > 0 {
		o := originOf(members["inputs"])
		o.add(origin{outputs: outputs})
		members["inputs"] = o.unknown()
	}
	for _, kind := range []string{"terraform", "remote_state"} {
		members[kind] = c.settings(kind)
	}
	members["generate"] = c.labelled("generate")
	return cty.ObjectVal(members)
}

// settings returns the attributes of a block, which can also be given as an object.
func (c *config) settings(kind string) cty.Value {
	if blocks := c.file.blocks(kind); len(blocks) > 0 {
		return c.attributes(blocks[0].Body)
	}
	return c.attribute(c.file.body, kind)
}

func (c *config) labelled(kind string) cty.Value {
	members := map[string]cty.Value{}
	for _, block := range c.file.blocks(kind) {
		members[label(block)] = c.attributes(block.Body)
	}
	return cty.ObjectVal(members)
}

func (c *config) attributes(body *hclsyntax.Body) cty.Value {
	members := map[string]cty.Value{}
	for name, attribute := range body.Attributes {
		members[name] = c.evaluate(attribute.Expr)
	}
	return cty.ObjectVal(members)
}

// readConfig is read_terragrunt_config.
func (c *config) readConfig(arguments []cty.Value) (cty.Value, error) {
	const deepest = 8 // files may read each other
	if len(arguments) == 0 {
		return cty.NilVal, errors.New("it needs a path")
	}
	name, isKnown := text(arguments[0])
	if !isKnown || c.depth == deepest {
		c.reading.found.HidesBlocks = true
		c.unresolvedCall("read_terragrunt_config")
		return cty.DynamicVal, nil
	}
	name = workdir.Resolve(c.dir(), name)
	if c.reading.reader.exists(path.Join(name, File)) {
		name = path.Join(name, File)
	}
	c.reading.noteFile(name)
	switch {
	case c.reading.reader.exists(name):
		return c.reading.readConfig(name, c.depth+1), nil
	case len(arguments) > 1:
		return arguments[1], nil
	}
	return cty.NilVal, errors.New("there is no such file")
}

// dir is what get_terragrunt_dir gives: in an included file too, the directory of the one that includes it.
func (c *config) dir() string { return path.Dir(c.child.file.path) }

func (c *config) unresolved(span hcl.Range) {
	c.reading.unresolved(fmt.Sprintf("a path at %s:%d cannot be evaluated", c.reading.reader.local(c.file.path), span.Start.Line))
}

func (c *config) unresolvedCall(function string) {
	c.reading.unresolved(fmt.Sprintf("the path for %s in %s cannot be evaluated", function, c.reading.reader.local(c.file.path)))
}
