package scope

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// State is where a root keeps its state, as far as the repository and the step's inputs say.
type State struct {
	Root    roots.Root
	Backend roots.Backend
}

// ownSettings are those that tell one state from the others in the same store.
var ownSettings = []string{"key", "prefix", "path", "address", "secret_suffix", "schema_name", "workspaces"}

// serverSettings choose the store, beside those that terraform.Locator knows.
var serverSettings = []string{"endpoint", "endpoints", "datacenter", "host", "config_context"}

// NamesItself reports whether the settings single out one state. If not, the
// environment completes them, and two roots with equal settings may differ.
func (s State) NamesItself() bool {
	settings := s.settings()
	return slices.ContainsFunc(ownSettings, func(name string) bool { return settings[name] != "" })
}

// takeBackInputs is for a state of the base, whose workflow is not known and so is taken
// to be today's. Where the change removes a setting from the code, the input that now
// gives it is probably new, and the base had the code's value.
func (s *State) takeBackInputs(request Request, before, after *roots.Tree) {
	own := s.Root
	own.BackendConfig = slices.DeleteFunc(slices.Clone(own.BackendConfig), func(item string) bool {
		return slices.Contains(request.Settings.BackendConfig, item)
	})
	kept := after.Evaluator().Backend(own, request.Vars).Settings
	for name, value := range before.Evaluator().Backend(own, request.Vars).Settings {
		if textOf(value) != "" && textOf(kept[name]) == "" {
			s.Backend.Settings[name] = value
		}
	}
}

// differences names what two states are located differently by.
func differences(before, after State) []string {
	if before.backendType() != after.backendType() {
		return []string{"backend"}
	}
	old := before.settings()
	now := after.settings()
	all := maps.Clone(old)
	maps.Copy(all, now)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return old[name] == now[name] })
}

func (s State) backendType() string { return cmp.Or(s.Backend.Type, "local") }

// settings returns those that locate the state, without credentials.
func (s State) settings() map[string]string {
	settings := map[string]string{"workspace": cmp.Or(s.Root.Workspace, "default")}
	for name, value := range s.Backend.Settings {
		text := textOf(value)
		switch {
		case text == "":
		case slices.Contains(serverSettings, name):
			settings[name] = text
		case terraform.Locator(name+"="+text) != "":
			settings[name] = terraform.Locator(name + "=" + text)
		}
	}
	if s.backendType() == "local" {
		file, folder := s.localPaths()
		delete(settings, "workspace_dir")
		settings["path"] = file
		if settings["workspace"] != "default" {
			settings["path"] = folder
		}
	}
	return settings
}

// localPaths returns the local backend's file, and its folder for other workspaces, from the top of the tree.
func (s State) localPaths() (file, folder string) {
	fromTop := func(setting, fallback string) string {
		name := cmp.Or(textOf(s.Backend.Settings[setting]), fallback)
		if path.IsAbs(name) {
			return path.Clean(name)
		}
		return path.Join(s.Root.Path, name)
	}
	return fromTop("path", "terraform.tfstate"), fromTop("workspace_dir", "terraform.tfstate.d")
}

// Portable returns the backend with settings that work from any directory.
func (s State) Portable(abs func(string) string) roots.Backend {
	if s.backendType() != "local" {
		return s.Backend
	}
	file, folder := s.localPaths()
	settings := map[string]cty.Value{"path": cty.StringVal(abs(file)), "workspace_dir": cty.StringVal(abs(folder))}
	return roots.Backend{Type: "local", Settings: settings, Inexact: s.Backend.Inexact}
}

func textOf(value cty.Value) string {
	switch {
	case value == cty.NilVal || value.IsNull():
		return ""
	case value.Type() == cty.String:
		return value.AsString()
	}
	return value.GoString()
}
