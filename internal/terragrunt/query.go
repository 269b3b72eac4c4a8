package terragrunt

import (
	"strings"

	"github.com/tfwarden/tfwarden/internal/terraform"
)

// QuerySettings are those with which the tool queries as it last planned: in the unit's cache, with the environment
// and the variables that Terragrunt gave it. No hook runs for a query.
func (r *Runner) QuerySettings() terraform.Settings {
	settings := r.toolSettings
	settings.ExtraArgs = map[string][]string{"query": variableFlags(settings.ExtraArgs["plan"])}
	return settings
}

// variableFlags keeps each -var and -var-file, in their order.
func variableFlags(args []string) []string {
	var kept []string
	for i, arg := range args {
		name, _, isAssigned := strings.Cut(arg, "=")
		flag := strings.TrimPrefix(strings.TrimPrefix(name, "-"), "-")
		switch {
		case flag == name || flag != "var" && flag != "var-file":
		case isAssigned:
			kept = append(kept, arg)
		case i+1 < len(args):
			kept = append(kept, arg+"="+args[i+1])
		}
	}
	return kept
}
