package unit

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/workdir"
)

// reading gathers one Unit.
type reading struct {
	reader  *Reader
	dir     string // absolute
	usesEnv bool   // get_env has this job's values
	found   Unit

	read map[string]cty.Value // what read_terragrunt_config gave, by path
}

func newReading(reader *Reader, dir string, usesEnv bool) *reading {
	return &reading{
		reader:  reader,
		dir:     reader.abs(dir),
		usesEnv: usesEnv,
		found:   Unit{Dir: dir, Dependencies: map[string]Dependency{}},
		read:    map[string]cty.Value{},
	}
}

func (r *reading) unit() *Unit {
	own := r.load(path.Join(r.dir, File), nil, 0)
	if r.reader.exists(path.Join(r.dir, "terragrunt.autoinclude.hcl")) { // a stack generates it
		r.found.HidesBlocks = true
	}
	for _, included := range own.includes {
		r.found.Includes = append(r.found.Includes, r.reader.local(included.config.file.path))
	}
	r.addDependencies(own)
	for _, c := range own.merged() {
		r.addBlocks(c)
	}
	r.addGeneratedCalls(own)
	all := own.mergedInputs()
	u := &r.found
	u.Inputs = all.named
	r.notePaths(cty.ObjectVal(all.named))
	u.Spreads = all.spreads
	u.OtherInputs = distinct(all.others)
	u.OtherUses = distinct(u.OtherUses)
	for _, list := range []*[]string{&u.Files, &u.Folders, &u.After} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return u
}

func (r *reading) readConfig(name string, depth int) cty.Value {
	v, isRead := r.read[name]
	if !isRead {
		c := r.load(name, nil, depth)
		r.addDependencies(c)
		v = c.value()
		r.read[name] = v
	}
	return v
}

// noteFile also notes where a link leads.
func (r *reading) noteFile(name string) {
	r.found.Files = append(r.found.Files, r.reader.local(name))
	if entry := r.reader.entry(name); entry == nil || entry.Type()&fs.ModeSymlink == 0 {
		return
	}
	if target, err := fs.ReadLink(r.reader.fsys, r.reader.local(name)); err == nil {
		r.found.Files = append(r.found.Files, r.reader.local(workdir.Resolve(path.Dir(name), target)))
	}
}

func (r *reading) noteFolder(dir string) {
	r.found.Folders = append(r.found.Folders, r.reader.local(dir))
}

func (r *reading) unresolved(why string) { r.found.Unresolved = cmp.Or(r.found.Unresolved, why) }

// addBlocks takes what a file says apart from its locals, inputs and dependency blocks.
func (r *reading) addBlocks(c *config) {
	for _, block := range c.file.body.Blocks {
		switch block.Type {
		case "locals", "include", "dependency":
			continue
		case "dependencies":
			for _, dir := range elements(c.attribute(block.Body, "paths")) {
				r.comeAfter(c, dir)
			}
		case "terraform":
			r.addTerraform(c, block.Body)
		case "generate":
			if contents := block.Body.Attributes["contents"]; contents != nil {
				r.addGenerated(c, c.withStandIns(contents.Expr))
			}
		}
		r.addUses(c, block.Body)
	}
	for name, attribute := range c.file.body.Attributes {
		if name != "inputs" {
			r.found.OtherUses = append(r.found.OtherUses, OutputsIn(c.evaluate(attribute.Expr))...)
		}
	}
	for _, block := range Members(c.attribute(c.file.body, "generate")) {
		contents, _ := text(Members(block)["contents"])
		r.addGenerated(c, contents)
	}
	if constraint, isKnown := text(c.attribute(c.file.body, "terraform_version_constraint")); isKnown {
		r.found.RequiredVersion = constraint
	}
	r.addRemoteState(c)
}

// addUses evaluates a whole block, for the files and the outputs that it reads.
func (r *reading) addUses(c *config, body *hclsyntax.Body) {
	r.found.OtherUses = append(r.found.OtherUses, OutputsIn(c.attributes(body))...)
	for _, nested := range body.Blocks {
		r.addUses(c, nested.Body)
	}
}

func (r *reading) addGenerated(c *config, contents string) {
	r.found.Generated = append(r.found.Generated, Generated{File: r.reader.local(c.file.path), Contents: contents})
}

func (r *reading) addRemoteState(c *config) {
	block := c.settings("remote_state")
	if block.IsNull() {
		return
	}
	state := RemoteState{File: r.reader.local(c.file.path), Config: map[string]cty.Value{}}
	if c.child.mergesDeeply() {
		state.Backend = r.found.RemoteState.Backend
		maps.Copy(state.Config, r.found.RemoteState.Config)
	}
	settings := Members(block)
	if !block.IsKnown() {
		settings = map[string]cty.Value{"backend": block, "config": block}
	}
	if backend, has := settings["backend"]; has {
		state.Backend, _ = text(withStandIn(backend))
	}
	if given, has := settings["config"]; has && !given.IsKnown() {
		state.Config["key"] = withStandIn(given)
	}
	for name, setting := range Members(settings["config"]) {
		state.Config[name] = withStandIn(setting)
	}
	r.found.RemoteState = state
}

func withStandIn(v cty.Value) cty.Value {
	if v.IsWhollyKnown() {
		return v
	}
	return cty.StringVal(standIn(v))
}
