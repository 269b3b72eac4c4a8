package terraform

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Variables is what an apply must know of the root's variables.
type Variables struct {
	// Ephemeral names those that no plan stores, and that must therefore be given again.
	Ephemeral []string
	// Planned has the values in the plan, as JSON.
	Planned map[string]jsontext.Value
	// TypedLines has lines of a var file for those of Planned whose type JSON would lose. OpenTofu compares types too.
	TypedLines map[string]string
}

// givenVariables are the -var-file and -var flags of a command. The tool reads the files first, and the last value wins.
type givenVariables struct {
	files       []string
	assignments []string
}

// variablesForApply returns the flags that keep the tool from refusing its own plan, and a function that cleans up.
// The tool refuses a plan if the apply has another value for a variable, so no source may count that lost when planning.
func (r *Runner) variablesForApply(planFile string, v Variables) (given givenVariables, remove func(), err error) {
	if len(v.Ephemeral) > 0 {
		given = givenVariables{files: r.settings.VarFiles, assignments: assignmentsOf(v.Ephemeral, r.settings.Vars)}
	}
	if r.Binary.Name == Tofu && r.Binary.TakesVariablesWithPlan() && len(v.Planned) > 0 {
		// OpenTofu also compares what terraform.tfvars and TF_VAR_ say, and needs the variables of its encryption again.
		files, err := writePlanned(planFile, v)
		given.files = slices.Concat(given.files, files)
		return given, func() { removeAll(files) }, err
	}
	// Terraform compares only flags, and refuses a value for a variable that the plan left at its default.
	if inEnvironment, _ := SplitVariables(r.cliArgsOf("apply")); len(inEnvironment)+len(given.files) > 0 {
		given = givenVariables{files: r.settings.VarFiles, assignments: r.settings.Vars}
	}
	return given, func() {}, nil
}

func assignmentsOf(names, assignments []string) []string {
	return slices.DeleteFunc(slices.Clone(assignments), func(assignment string) bool {
		name, _, _ := strings.Cut(assignment, "=")
		return !slices.Contains(names, name)
	})
}

// writePlanned writes the plan's own values to var files beside it that only this user can read. The later file wins.
func writePlanned(planFile string, v Variables) (files []string, err error) {
	asJSON := planFile + ".tfvars.json"
	asHCL := planFile + ".tfvars"
	files = []string{asJSON, asHCL}
	values, err := json.Marshal(without(v.Ephemeral, v.Planned), jsontext.AllowDuplicateNames(true))
	if err != nil {
		return nil, err
	}
	var lines []byte
	for _, line := range without(v.Ephemeral, v.TypedLines) {
		lines = append(lines, line+"\n"...)
	}
	return files, errors.Join(os.WriteFile(asJSON, values, 0o600), os.WriteFile(asHCL, lines, 0o600))
}

func without[V any](names []string, byName map[string]V) map[string]V {
	rest := maps.Clone(byName)
	for _, name := range names {
		delete(rest, name)
	}
	return rest
}

func removeAll(files []string) {
	for _, file := range files {
		_ = os.Remove(file) // the whole folder goes at the end of the run
	}
}
