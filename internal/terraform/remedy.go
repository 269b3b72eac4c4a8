package terraform

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

var remedies = map[result.Reason]string{
	result.ReasonInit:        "Fix the errors below; if they concern the backend, check `backend-config`, `workspace` and the job's credentials.",
	result.ReasonPlan:        "Fix the errors below and run again.",
	result.ReasonApply:       "Some changes may have been made; see below.",
	result.ReasonStateLocked: "Check that the job's credentials may release the lock, and that an `http` backend has `unlock_address`.",
}

// knownError is a text in the tool's errors, and what to do about it.
type knownError struct{ symptom, remedy string }

// moduleRemedies go with what git and ssh say when they cannot fetch a module.
var moduleRemedies = []knownError{
	{
		symptom: "Host key verification failed",
		remedy:  "A module's SSH server is unknown, or its key has changed. Put the server's verified key in `ssh-known-hosts`.",
	},
	{
		symptom: "Permission denied (publickey",
		remedy:  "A module's SSH server accepted no key. Give `ssh-key` one that may read the repository.",
	},
	{
		symptom: "could not read Username for",
		remedy:  "A module's repository is private or missing. For one on this GitHub, give `git-token` a token that may read it.",
	},
	{
		symptom: "Authentication failed for",
		remedy:  "A module's server refused the credentials. For one on this GitHub, give `git-token` a token that may read it.",
	},
}

const runLocally = "The workspace runs its plans remotely. Set its execution mode to Local, or set `TF_FORCE_LOCAL_BACKEND: 1` for the step. " +
	"The job then needs the cloud's credentials and the workspace's variables."

// serviceRemedies go with what HCP Terraform and its like refuse.
var serviceRemedies = []knownError{
	{symptom: "Saving a generated plan is currently not supported", remedy: "tfwarden needs a saved plan, which `backend \"remote\"` cannot give. " + runLocally},
	{symptom: "for workspaces with a VCS connection", remedy: "A workspace that is connected to a VCS takes no plan from here. " + runLocally},
	{symptom: "couldn't read unredacted JSON plan data", remedy: "To read a remote plan the token needs admin rights on the workspace. " + runLocally},
	{symptom: "Applying a saved local plan is not supported", remedy: "The plan was made locally, so it must be applied that way. " + runLocally},
	{symptom: "Applying a saved plan is currently not supported", remedy: "The plan was made locally, so it must be applied that way. " + runLocally},
	{symptom: "Custom parallelism values are currently not supported", remedy: "Remove `parallelism`, which a remote run does not take."},
	{symptom: "Insufficient rights to", remedy: "Give the token's team the right to plan, or for an apply to write, on the workspace."},
	{symptom: "Required token could not be found", remedy: "Give the step a token for that host, such as `TF_TOKEN_app_terraform_io`."},
	{symptom: "Missing workspace mapping strategy", remedy: "Name the workspace in `workspace`, or in the `cloud` block."},
}

// variableRemedies go with errors whose own advice names the tool's flags.
var variableRemedies = []knownError{
	{
		symptom: "No value for required variable",
		remedy: "Set the variable with `var`, `var-file` or a `TF_VAR_` environment variable of the step. " +
			"In a job for several roots, put each one's `var-file` in its entry under `roots` in `.tfwarden.yml`.",
	},
	{
		symptom: "Mismatch between input and plan variable value",
		remedy:  "Nothing was applied. Give this job the same `var`, `var-file` and `TF_VAR_` variables as the one that made the plan.",
	},
}

// applyRemedies go with errors whose own advice blames the provider.
var applyRemedies = []knownError{{
	symptom: "produced an invalid new value for .source_code_hash",
	remedy: "A Lambda package was built anew during the apply, and differs from the planned one. Other changes may have been made; see below. " +
		"With `terraform-aws-modules/lambda` this happens on every fresh runner, until you merge `trigger_on_package_timestamp = false`.",
}}

// remedy is the most specific advice that the errors allow.
func remedy(reason result.Reason, diagnostics []result.Diagnostic) string {
	text := errorText(diagnostics)
	knownErrors := slices.Concat(serviceRemedies, variableRemedies, applyRemedies)
	if reason == result.ReasonInit {
		knownErrors = slices.Concat(moduleRemedies, knownErrors)
	}
	for _, known := range knownErrors {
		if strings.Contains(text, known.symptom) {
			return known.remedy
		}
	}
	return strings.TrimSpace(remedies[reason] + " " + MissingProgram(text))
}

// errorText puts all the errors on one line, since the tool wraps its lines anywhere.
func errorText(diagnostics []result.Diagnostic) string {
	var words []string
	for _, d := range diagnostics {
		if d.Error {
			words = append(words, strings.Fields(d.Summary+" "+d.Detail)...)
		}
	}
	return strings.Join(words, " ")
}

const hostProgram = `(aws|aws-iam-authenticator|az|gcloud|gke-gcloud-auth-plugin|helm|kubectl|kubelogin)`

// programNotFound is how Go, Kubernetes' client, the shells and Azure's SDK say that a program is missing.
var programNotFound = regexp.MustCompile(`"` + hostProgram + `\\?": executable file not found` +
	`|executable ` + hostProgram + ` not found` +
	`|(?:^|\s|bin/)` + hostProgram + `: (?:command not found|not found|no such file or directory)` +
	`|Azure CLI not found`)

// MissingProgram returns the remedy if the text shows that a cloud's or a
// cluster's command is missing, and else "".
func MissingProgram(text string) string {
	m := programNotFound.FindStringSubmatch(text)
	if m == nil {
		return ""
	}
	program := cmp.Or(m[1], m[2], m[3], "az") // Azure's SDK names none
	return prose.Code(program) + " is not installed where tfwarden runs, " +
		"and the action's container cannot see the runner's programs or logins. " +
		"Pass credentials in environment variables, install it in `pre-run`, " +
		"or use `tfwarden/tfwarden/.github/actions/setup` to run tfwarden on the runner itself."
}
