package roots

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/config"
)

// stateNames are the settings that tell one state from the others in the same store.
var stateNames = []string{"key", "prefix", "path", "address"}

// SensitiveOutputs names the outputs that are declared sensitive by the root, among those in
// dirs, whose state a terraform_remote_state reads. If none is known to be that root, all count.
func (l Linker) SensitiveOutputs(dirs []string, backend string, settings map[string]string) []string {
	owners := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		return l.tree.Module(dir).Backend != backend || !l.tree.Evaluator().Backend(New(config.Root{Path: dir}), nil).isAt(settings)
	})
	if len(owners) == 0 {
		owners = dirs
	}
	var names []string
	for _, dir := range owners {
		names = append(names, l.tree.Module(dir).SensitiveOutputs...)
	}
	return names
}

// isAt reports whether the settings name the backend's state, and contradict none of its own.
func (b Backend) isAt(settings map[string]string) bool {
	isNamed := false
	for name, text := range settings {
		own, has := b.Settings[name]
		if !has || text == "" || stringOf(own) == "" {
			continue
		}
		if stringOf(own) != text {
			return false
		}
		isNamed = isNamed || slices.Contains(stateNames, name)
	}
	return isNamed
}
