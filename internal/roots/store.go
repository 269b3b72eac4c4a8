package roots

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

const defaultWorkspace = "default"

// store says where a state is, as far as the code does.
type store struct {
	// name tells the state from the others in its container. It is "" if the code does not say.
	name string
	// containers are the settings that say which bucket or server that is. A job often supplies them.
	containers map[string]string
}

// storeKind is how a type of backend names a state.
type storeKind struct {
	names      map[string]string // each setting with its default, which is "" if it is required
	containers []string
}

var storeKinds = map[string]storeKind{
	"azurerm":    {names: map[string]string{"key": ""}, containers: []string{"storage_account_name", "container_name"}},
	"cloud":      {names: map[string]string{"workspaces": ""}, containers: []string{"hostname", "organization"}},
	"consul":     {names: map[string]string{"path": ""}, containers: []string{"address"}},
	"cos":        {names: map[string]string{"prefix": "/", "key": "terraform.tfstate"}, containers: []string{"bucket"}},
	"gcs":        {names: map[string]string{"prefix": "/"}, containers: []string{"bucket"}},
	"http":       {names: map[string]string{"address": ""}},
	"kubernetes": {names: map[string]string{"secret_suffix": ""}, containers: []string{"namespace", "host"}},
	"oci":        {names: map[string]string{"key": "terraform.tfstate"}, containers: []string{"bucket", "namespace"}},
	"oss":        {names: map[string]string{"prefix": "env:", "key": "terraform.tfstate"}, containers: []string{"bucket"}},
	"pg":         {names: map[string]string{"schema_name": "terraform_remote_state"}, containers: []string{"conn_str"}},
	"s3":         {names: map[string]string{"key": ""}, containers: []string{"bucket"}},
}

// storeOf reads a backend's settings, which are relative to the root in dir.
func storeOf(backend string, settings map[string]cty.Value, workspace, dir string) store {
	workspace = cmp.Or(workspace, defaultWorkspace)
	switch backend {
	case "local":
		return localStore(settings, workspace, dir)
	case "s3":
		settings, workspace = inS3Workspace(settings, workspace)
	case "remote", "cloud":
		backend = "cloud"
		settings, workspace = inCloudWorkspace(settings, workspace)
	}
	kind, isKnown := storeKinds[backend]
	if !isKnown {
		return store{}
	}
	parts := []string{backend, workspace}
	for _, name := range slices.Sorted(maps.Keys(kind.names)) {
		text := settingText(settings, name, kind.names[name])
		if text == "" {
			return store{}
		}
		parts = append(parts, strings.Trim(text, "/"))
	}
	found := store{name: strings.Join(parts, "\n"), containers: map[string]string{}}
	for _, name := range kind.containers {
		found.containers[name] = settingText(settings, name, "")
	}
	return found
}

// settingText is "" for a setting that is given and cannot be evaluated.
func settingText(settings map[string]cty.Value, name, fallback string) string {
	setting, isGiven := settings[name]
	switch {
	case !isGiven || setting.IsNull():
		return fallback
	case dependsOnStandIn(setting):
		return ""
	}
	return stringOf(setting)
}

func localStore(settings map[string]cty.Value, workspace, dir string) store {
	file := settingText(settings, "path", "terraform.tfstate")
	if workspace != defaultWorkspace {
		file = path.Join(settingText(settings, "workspace_dir", "terraform.tfstate.d"), workspace, "terraform.tfstate")
	}
	if file == "" {
		return store{}
	}
	if !path.IsAbs(file) {
		file = path.Join(dir, file)
	}
	return store{name: "local\n" + path.Clean(file)}
}

// inS3Workspace spells the workspace into the key, as many readers do themselves.
func inS3Workspace(settings map[string]cty.Value, workspace string) (map[string]cty.Value, string) {
	key := settingText(settings, "key", "")
	if workspace == defaultWorkspace || key == "" {
		return settings, workspace
	}
	spelt := maps.Clone(settings)
	spelt["key"] = cty.StringVal(path.Join(settingText(settings, "workspace_key_prefix", "env:"), workspace, key))
	return spelt, defaultWorkspace
}

// inCloudWorkspace replaces the workspaces block with the name that the service knows.
func inCloudWorkspace(settings map[string]cty.Value, workspace string) (map[string]cty.Value, string) {
	block, isGiven := settings["workspaces"]
	if !isGiven || !block.IsKnown() || block.IsNull() || !block.Type().IsObjectType() {
		return nil, workspace
	}
	inner := block.AsValueMap()
	spelt := maps.Clone(settings)
	spelt["workspaces"] = cty.StringVal(settingText(inner, "name", settingText(inner, "prefix", "")+workspace))
	return spelt, defaultWorkspace
}

// agreement counts the containers that two stores of one name are known to share. It is -1 if one differs.
func (s store) agreement(other store) int {
	shared := 0
	for name, text := range s.containers {
		switch theirs := other.containers[name]; {
		case text == "" || theirs == "":
		case text != theirs:
			return -1
		default:
			shared++
		}
	}
	return shared
}
