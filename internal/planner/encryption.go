package planner

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// encryptionEnviron is for OpenTofu before 1.11, which needs these variables to open a saved plan, and takes no flag for them beside it.
func encryptionEnviron(d *WorkingDir, planned map[string]jsontext.Value) []string {
	if d.binary.Name != terraform.Tofu || d.binary.TakesVariablesWithPlan() {
		return nil
	}
	var environ []string
	code := d.treeIn(d.toolDir()).Evaluator()
	for _, name := range code.EncryptionVariables(".", env.Get(d.options.Environ, "TF_ENCRYPTION")) {
		if value := planned[name]; len(value) > 0 && value.Kind() != 'n' {
			environ = append(environ, "TF_VAR_"+name+"="+asAssigned(value))
		}
	}
	return environ
}

// asAssigned spells a value as TF_VAR_ takes it: a string bare, and any other as it is.
func asAssigned(value jsontext.Value) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
