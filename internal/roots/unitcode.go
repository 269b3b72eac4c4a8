package roots

import (
	"path"
	"slices"

	"github.com/tfwarden/tfwarden/internal/unit"
)

// withoutUnitCode drops the directories that only serve the units among the callers. Where there are any, a plain root
// needs a backend with settings: without, it is some unit's code, perhaps by way of a remote source.
func (d Discovery) withoutUnitCode(dirs, callers []string) []string {
	serves := map[string]bool{}
	hasUnits := false
	for _, dir := range callers {
		if u := d.tree.Module(dir).Unit; u != nil {
			hasUnits = true
			serves[u.Source] = true
			for _, file := range u.Includes {
				serves[file] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		m := d.tree.Module(dir)
		if m.Unit != nil {
			return serves[path.Join(dir, unit.File)] || serves[dir] && m.Unit.Source != dir
		}
		return m.Files == 0 && d.tree.units != nil || serves[dir] || hasUnits && !d.hasBackendSettings(m)
	})
}

// IsUnitCode reports whether a directory is no root because of the units among the others.
func (d Discovery) IsUnitCode(dir string, others []string) bool {
	return d.tree.units != nil && len(d.withoutUnitCode([]string{dir}, others)) == 0
}

func (d Discovery) hasBackendSettings(m *Module) bool {
	block, source := d.tree.Evaluator().backendBlock(m.BackendFile)
	return block != nil && len(readLiterally(block.Body, source).Settings) > 0
}
