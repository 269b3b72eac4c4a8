package terraform

import (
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
	if r.Binary.Name == Tofu && r.Binary.takesVariablesWithPlan() && len(v.Planned) > 0 {
		// OpenTofu also compares what terraform.tfvars and TF_VAR_ say, and needs the variables of its encryption again.
		file := planFile + ".tfvars.json"
		err := writePlanned(file, v)
		given.files = append(slices.Clone(given.files), file)
		return given, func() { _ = os.Remove(file) }, err // the whole folder goes at the end of the run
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

// writePlanned writes the plan's own values to a var file that only this user can read.
func writePlanned(file string, v Variables) error {
	stored := maps.Clone(v.Planned)
	maps.DeleteFunc(stored, func(name string, _ jsontext.Value) bool { return slices.Contains(v.Ephemeral, name) })
	content, err := json.Marshal(stored, jsontext.AllowDuplicateNames(true))
	if err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o600)
}
