package unit

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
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
	all := own.mergedInputs()
	u := &r.found
	u.Inputs = all.named
	r.notePaths(cty.ObjectVal(all.named))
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
		r.found.Files = append(r.found.Files, r.reader.local(from(path.Dir(name), target)))
	}
}

func (r *reading) noteFolder(dir string) {
	r.found.Folders = append(r.found.Folders, r.reader.local(dir))
}

func (r *reading) unresolved(why string) { r.found.Unresolved = cmp.Or(r.found.Unresolved, why) }

// addDependencies takes the dependency blocks of a file and of its includes.
func (r *reading) addDependencies(own *config) {
	settings := map[string]map[string]cty.Value{}
	for _, c := range own.merged() {
		for _, block := range c.file.blocks("dependency") {
			given := c.attributes(block.Body)
			if old, has := settings[label(block)]; has && own.mergesDeeply() {
				given = mergeDeeply(cty.ObjectVal(old), given)
			}
			settings[label(block)] = Members(given)
		}
	}
	for _, included := range own.includes {
		for _, block := range included.config.file.blocks("dependency") {
			if _, isMerged := settings[label(block)]; !isMerged { // an exposed include still has its outputs
				settings[label(block)] = Members(included.config.attributes(block.Body))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		dependency := dependencyOf(name, settings[name])
		if !settings[name]["enabled"].RawEquals(cty.False) {
			dependency.Dir = r.comeAfter(own, settings[name]["config_path"])
		}
		r.found.Dependencies[own.dependencyID(name)] = dependency
	}
}

func dependencyOf(name string, settings map[string]cty.Value) Dependency {
	get := func(name string) cty.Value {
		if v, has := settings[name]; has {
			return v
		}
		return null
	}
	d := Dependency{Name: name, Mocks: get("mock_outputs")}
	d.SkipsOutputs = get("skip_outputs").RawEquals(cty.True) || get("enabled").RawEquals(cty.False)
	strategy := get("mock_outputs_merge_strategy_with_state")
	merges := get("mock_outputs_merge_with_state")
	switch named, _ := text(strategy); {
	case named == "no_merge":
	case named == "shallow":
		d.Merge = ShallowMerge
	case !strategy.IsNull():
		d.Merge = DeepMerge
	case !merges.IsNull() && !merges.RawEquals(cty.False):
		d.Merge = ShallowMerge
	}
	return d
}

// comeAfter notes a unit that this one depends on, and returns its directory.
func (r *reading) comeAfter(c *config, configPath cty.Value) string {
	name, isKnown := text(configPath)
	if !isKnown {
		c.unresolvedCall("a dependency")
		return ""
	}
	dir := from(c.dir(), name)
	if path.Ext(dir) == ".hcl" {
		dir = path.Dir(dir)
	}
	if file := path.Join(dir, File); !r.reader.exists(file) {
		r.noteFile(file) // a change that deletes it breaks this unit
	}
	r.found.After = append(r.found.After, r.reader.local(dir))
	return r.reader.local(dir)
}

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
	r.found.Generates = true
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

func (r *reading) addTerraform(c *config, body *hclsyntax.Body) {
	if source := body.Attributes["source"]; source != nil {
		r.addSource(c, source)
	}
	for _, block := range body.Blocks {
		for _, name := range []string{"required_var_files", "optional_var_files"} {
			for _, file := range elements(c.attribute(block.Body, name)) {
				r.addVarFile(c, file)
			}
		}
		r.noteArguments(elements(c.attribute(block.Body, "arguments")))
		r.noteArguments(elements(c.attribute(block.Body, "execute")))
	}
}

func (r *reading) addSource(c *config, attribute *hclsyntax.Attribute) {
	source := c.withStandIns(attribute.Expr)
	r.found.HasSource = source != ""
	r.found.Source = ""
	source, _, _ = strings.Cut(strings.TrimPrefix(source, "file://"), "?")
	switch {
	case source == "" || isRemote(source):
	case strings.Contains(source, StandIn):
		c.unresolved(attribute.SrcRange)
	default:
		r.found.Source = r.reader.local(from(r.dir, source))
	}
}

// isRemote reports whether a source has a scheme, or starts with a host.
func isRemote(source string) bool {
	first, _, _ := strings.Cut(source, "/")
	return !strings.HasPrefix(first, ".") && strings.ContainsAny(first, ":.")
}

// addVarFile reads a relative path from where the tool runs, which has the files of the unit and of its source.
func (r *reading) addVarFile(c *config, file cty.Value) {
	name, isKnown := text(file)
	if !isKnown {
		c.unresolvedCall("a var file")
		return
	}
	r.noteFile(from(r.dir, name))
	if r.found.Source != "" {
		r.noteFile(from(r.reader.abs(r.found.Source), name))
	}
}

// noteArguments notes the words of a command that name a file, such as a script.
func (r *reading) noteArguments(arguments []cty.Value) {
	for _, argument := range arguments {
		line, _ := text(argument)
		for word := range strings.FieldsSeq(line) {
			if flag, name, isAssigned := strings.Cut(word, "="); isAssigned && strings.HasPrefix(flag, "-") {
				word = name
			}
			name := from(r.dir, word)
			entry := r.reader.entry(name)
			if entry != nil && !entry.IsDir() || entry == nil && path.Ext(name) != "" {
				r.noteFile(name)
			}
		}
	}
}

// notePaths notes the absolute paths into the repository among the inputs, which is how the tool reaches out of
// the cache. A folder that holds the unit is only where other paths start.
func (r *reading) notePaths(v cty.Value) {
	name, isText := text(v)
	if !isText && v.IsKnown() {
		for _, element := range elements(v) {
			r.notePaths(element)
		}
	}
	name = path.Clean(name)
	if strings.HasPrefix(name, r.reader.place.RepoRoot+"/") && !strings.HasPrefix(r.dir, name+"/") {
		r.noteFolder(name)
	}
}
