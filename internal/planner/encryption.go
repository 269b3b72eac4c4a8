package planner

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// encryption is the variables that OpenTofu needs to open a saved plan and the state, as name=value.
type encryption []string

func findEncryption(d *WorkingDir) encryption {
	if d.binary.Name != terraform.Tofu {
		return nil
	}
	needed := d.options.Tree.Evaluator().EncryptionVariables(d.root.Path, env.Get(d.options.Environ, "TF_ENCRYPTION"))
	if len(needed) == 0 {
		return nil
	}
	var found encryption
	for _, assignment := range slices.Concat(d.options.Tree.Evaluator().VarFileAssignments(d.root), d.vars) {
		if name, _, _ := strings.Cut(assignment, "="); slices.Contains(needed, name) {
			found = append(found, assignment)
		}
	}
	return found
}

func (e encryption) names() []string {
	var names []string
	for _, assignment := range e {
		name, _, _ := strings.Cut(assignment, "=")
		names = append(names, name)
	}
	return names
}

// environ is for OpenTofu before 1.11, which takes no -var beside a plan.
// It sets no other variable, since the tool refuses one that differs from the plan's.
func (e encryption) environ() []string {
	var environ []string
	for _, assignment := range e {
		environ = append(environ, "TF_VAR_"+assignment)
	}
	return environ
}
