package unit

import (
	"maps"
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/workdir"
)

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
	dir := workdir.Resolve(c.dir(), name)
	if path.Ext(dir) == ".hcl" {
		dir = path.Dir(dir)
	}
	if file := path.Join(dir, File); !r.reader.exists(file) {
		r.noteFile(file) // a change that deletes it breaks this unit
	}
	r.found.After = append(r.found.After, r.reader.local(dir))
	return r.reader.local(dir)
}
