package roots

import (
	"path"
	"strings"
)

// Root is one directory in one environment: what has one state.
type Root struct {
	Name          string
	Path          string // with slashes, relative to the repository's root
	Workspace     string
	VarFiles      []string // relative to Path
	BackendConfig []string
}

// DefaultName is the root's path with its workspace and var files, so that two
// environments never share a name.
func (r *Root) DefaultName() string {
	name := r.Path
	if r.Workspace != "" {
		name += ":" + r.Workspace
	}
	for _, file := range r.VarFiles {
		stem := strings.TrimSuffix(path.Base(file), ".json")
		stem = strings.TrimSuffix(stem, path.Ext(stem))
		// In env/prod/terraform.tfvars it is the folder that names the environment.
		if dir := path.Base(path.Dir(file)); stem == "terraform" && dir != "." && dir != ".." {
			stem = dir
		}
		name += ":" + stem
	}
	return name
}
