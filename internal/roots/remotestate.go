package roots

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

const remoteStatePrefix = "data.terraform_remote_state."

// Site is a terraform_remote_state block, or with for_each one of its instances.
type Site struct {
	Dir, Name string // the module's directory, and the block's name
	Key       string
	HasKey    bool
}

// remoteState is what a site reads for one call of its module.
type remoteState struct {
	Site
	store store
}

// namesWith returns, sorted, the module's blocks whose names start so, without that start.
func (m *Module) namesWith(prefix string) []string {
	var names []string
	for _, block := range m.blocks {
		if name, hasPrefix := strings.CutPrefix(block.name, prefix); hasPrefix {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// readsStates reports whether the module in dir, or a local one that it calls, has a terraform_remote_state.
func (l Linker) readsStates(dir string) bool {
	return slices.ContainsFunc(l.tree.Closure(dir), func(called string) bool { return len(l.tree.Module(called).namesWith(remoteStatePrefix)) > 0 })
}

// remoteStates evaluates the blocks of a root and of its local modules.
func (l Linker) remoteStates(root Root, vars []Var) []remoteState {
	if !l.readsStates(root.Path) {
		return nil
	}
	dir, variables := l.tree.Evaluator().codeOf(root, vars)
	return l.remoteStatesIn(root, l.tree.Evaluator().instantiate(root, dir, variables), []string{dir})
}

func (l Linker) remoteStatesIn(root Root, in instance, callers []string) []remoteState {
	var found []remoteState
	module := l.tree.Module(in.dir)
	for _, name := range module.namesWith(remoteStatePrefix) {
		found = append(found, in.instancesOf(root, name, l.tree.Evaluator().attributesOf(in.dir, remoteStatePrefix+name))...)
	}
	for _, name := range module.namesWith("module.") {
		source := sourceOf(module.definitions("module." + name))
		dir := path.Join(in.dir, source)
		if !isLocal(source) || slices.Contains(callers, dir) || !l.readsStates(dir) {
			continue
		}
		arguments := l.tree.Evaluator().attributesOf(in.dir, "module."+name)
		if in.argument(arguments, "count").RawEquals(cty.Zero) {
			continue
		}
		variables := map[string]cty.Value{}
		for _, variable := range l.tree.Module(dir).Variables {
			variables[variable.Name] = variable.Default
			if arguments[variable.Name] != nil {
				variables[variable.Name] = in.argument(arguments, variable.Name)
			}
		}
		found = append(found, l.remoteStatesIn(root, l.tree.Evaluator().instantiate(root, dir, variables), append(slices.Clip(callers), dir))...)
	}
	return found
}

// argument is null if it is not given.
func (in instance) argument(arguments hcl.Attributes, name string) cty.Value {
	if arguments[name] == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return in.evaluate(arguments[name].Expr)
}

func (in instance) instancesOf(root Root, name string, arguments hcl.Attributes) []remoteState {
	site := Site{Dir: in.dir, Name: name}
	each := in.argument(arguments, "for_each")
	switch {
	case in.argument(arguments, "count").RawEquals(cty.Zero):
		return nil
	case each.IsNull() || !each.IsKnown() || !each.CanIterateElements():
		return []remoteState{{Site: site, store: in.storeIn(root, arguments)}}
	}
	var found []remoteState
	for key, value := range each.Elements() {
		site.Key = stringOf(key)
		site.HasKey = true
		one := in.with("each", map[string]cty.Value{"key": key, "value": value})
		found = append(found, remoteState{Site: site, store: one.storeIn(root, arguments)})
	}
	return found
}

func (in instance) storeIn(root Root, arguments hcl.Attributes) store {
	config := in.argument(arguments, "config")
	workspace := in.argument(arguments, "workspace")
	if !config.IsKnown() || !workspace.IsKnown() {
		return store{}
	}
	var settings map[string]cty.Value
	if !config.IsNull() && (config.Type().IsObjectType() || config.Type().IsMapType()) {
		settings = config.AsValueMap()
	}
	return storeOf(stringOf(in.argument(arguments, "backend")), settings, stringOf(workspace), root.Path)
}

// outputUse matches a reference to a block, and the output's name if it has one.
var outputUse = regexp.MustCompile(regexp.QuoteMeta(remoteStatePrefix) + `([\w-]+)(?:\[[^\]]*\])?(?:\.outputs(?:\.([\w-]+)|\["([\w-]+)"\]))?`)

// usedOutputs names the outputs that a module takes from a block. all says that it may take any.
func (l Linker) usedOutputs(site Site) (names []string, all bool) {
	used := map[string]bool{}
	for _, file := range l.tree.Module(site.Dir).Paths {
		source, _ := fs.ReadFile(l.tree.fsys, file) // what cannot be read is for the tool to report
		for _, m := range outputUse.FindAllStringSubmatch(string(source), -1) {
			if m[1] == site.Name {
				used[cmp.Or(m[2], m[3])] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(used)), used[""]
}
