package roots

import (
	"slices"
	"strings"
)

// requirement is a required_version, and the file that has it.
type requirement struct{ file, constraint string }

// RequiredVersions returns those that count for Terraform, or for OpenTofu. One in an override file replaces all before it.
func (m *Module) RequiredVersions(isTofu bool) []string {
	var constraints, overriding []string
	for _, r := range m.requirements {
		switch {
		case !m.isReadBy(isTofu, r.file):
		case IsOverride(r.file):
			overriding = []string{r.constraint}
		default:
			constraints = append(constraints, r.constraint)
		}
	}
	if overriding != nil {
		constraints = overriding
	}
	if m.Unit != nil && m.Unit.RequiredVersion != "" {
		constraints = append(constraints, m.Unit.RequiredVersion)
	}
	return constraints
}

// isReadBy reports whether a tool reads one of the module's files. Terraform reads no x.tofu, and OpenTofu reads it in place of x.tf.
func (m *Module) isReadBy(isTofu bool, file string) bool {
	name := strings.TrimSuffix(file, ".json")
	stem, isTerraforms := strings.CutSuffix(name, ".tf")
	if !isTerraforms {
		return isTofu
	}
	twin := stem + ".tofu" + strings.TrimPrefix(file, name)
	return !isTofu || !slices.Contains(m.Paths, twin)
}
