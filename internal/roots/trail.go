package roots

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
)

// Trail is the way from a root to a resource's block.
type Trail struct {
	// Steps has the module calls, and then the resource. Each is a block and then its namesakes: those in override files,
	// and in a .tf file that a .tofu file replaces. It ends early at a module that is downloaded.
	Steps [][]Block
	// Missing names the further blocks, which should be in the repository and were not found.
	Missing []string
}

// Trail follows a resource instance from the root in dir.
func (b Blocks) Trail(dir, instance string, installed Installed) Trail {
	var (
		trail Trail
		calls []string
	)
	names := address.Blocks(instance)
	for depth, name := range names {
		if depth == 0 {
			dir = b.codeDir(dir, name)
		}
		definitions := b.tree.Module(dir).definitions(name)
		if len(definitions) == 0 {
			trail.Missing = names[depth:]
			break
		}
		trail.Steps = append(trail.Steps, definitions)
		if !definitions[0].IsCall {
			break
		}
		calls = append(calls, strings.TrimPrefix(name, "module."))
		source := sourceOf(definitions)
		if source == computedSource {
			source = installed[strings.Join(calls, ".")].Source
		}
		if source == "" {
			trail.Missing = names[depth+1:]
		}
		if !isLocal(source) {
			break
		}
		dir = path.Join(dir, source)
	}
	return trail
}

// sourceOf allows for an override, which may change a call's source.
func sourceOf(definitions []Block) string {
	source := definitions[0].source
	for _, block := range definitions {
		if IsOverride(block.File) && block.source != "" {
			source = block.source
		}
	}
	return source
}

// Installed has what init worked out for each module call of a root, by its names: "app.queue".
type Installed map[string]InstalledCall

// InstalledCall is an entry of modules.json.
type InstalledCall struct {
	Key, Source string
	Dir         string // absolute, or relative to where the tool runs
}

// ReadInstalled reads the modules.json that init writes. It is empty if that cannot be read.
func ReadInstalled(manifest []byte) Installed {
	var file struct {
		Modules []InstalledCall
	}
	if json.Unmarshal(manifest, &file) != nil {
		return nil
	}
	installed := Installed{}
	for _, call := range file.Modules {
		installed[call.Key] = call
	}
	return installed
}

// codeDir is where a unit has a block of the name: its own files replace those of its source.
func (b Blocks) codeDir(dir, name string) string {
	m := b.tree.Module(dir)
	if m.Unit == nil || len(m.definitions(name)) > 0 {
		return dir
	}
	return cmp.Or(m.Unit.Source, dir)
}
