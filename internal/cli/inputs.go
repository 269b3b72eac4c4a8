package cli

import (
	"strings"

	"github.com/tfwarden/tfwarden/internal/alert"
	"github.com/tfwarden/tfwarden/internal/command"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/install"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/publish"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// input is one row of the table that the action's inputs, the flags, --help,
// action.yml and the reference page all come from.
type input struct {
	name     string
	usedBy   commandSet
	fallback string // the default
	into     target
	help     string
}

func (in input) isSwitch() bool { return in.into.placeholder == "" }

// inputs returns the whole table, bound to the options that it fills.
func inputs(o *command.Options) []input {
	all := []input{
		{"command", anyCommand, "plan", choice(&o.Command, commandNames()...), "What to do: " + prose.Codes(texts(commandNames()), len(commandNames())) + "."},
	}
	for _, g := range groups(o) {
		all = append(all, g.inputs...)
	}
	return all
}

// group is the inputs that stand under one heading.
type group struct {
	title  string
	inputs []input
}

func groups(o *command.Options) []group {
	return []group{
		{"Which roots", rootInputs(o)},
		{"The tool", toolInputs(o)},
		{"State and variables", stateInputs(o)},
		{"What to plan", planInputs(o)},
		{"Before init", preparationInputs(o)},
		{"Checks", checkInputs(o)},
		{"Saving and applying a plan", applyInputs(o)},
		{"Drift", driftInputs(o)},
		{"A matrix's reports", reportInputs(o)},
		{"GitHub", gitHubInputs(o)},
		{"Secrets", secretInputs(o)},
	}
}

func rootInputs(o *command.Options) []input {
	return []input{
		{"working-directory", anyButReport, ".", list(&o.WorkingDirectory), "List of root directories or globs."},
		{"roots", anyButReport, "", list(&o.Roots), "In place of `working-directory`: `all`, `changed`, or a list of root names. For `command: roots` the default is `all`."},
		{"name", anyButReport, "", text(&o.Name), "The root's name, for a run of one root. By default its path, with its workspace and var files."},
		{"config", anyCommand, config.Names[0], text(&o.Config), "The configuration file. Optional unless another is named."},
		{"terragrunt", anyButExpired, "false", terragrunt(o), "`true`, or a version of Terragrunt: take its units for roots, and run the tool through it."},
		{"concurrency", plan | drift, "", positive(&o.Concurrency), "How many roots are planned at once. By default one for each CPU."},
		{"plan-json", plan | drift, "", text(&o.PlanJSON), "Check this `show -json` file and run no tool; `-` is standard input."},
	}
}

func toolInputs(o *command.Options) []input {
	return []input{
		{"tool", anyButExpired, "", toolName(&o.Tool), "`terraform` or `tofu`. Detected by default."},
		{"tool-version", runningTool, "", text(&o.ToolVersion), "A version or a constraint. By default it comes from a version file or `required_version`."},
		{"tool-path", runningTool, "", text(&o.ToolPath), "The binary to run. By default one on PATH that fits, else a download."},
		{"tool-mirror", runningTool, "", webURL(&o.ToolMirror), "Download the tool from here, in place of its makers' site."},
	}
}

func stateInputs(o *command.Options) []input {
	return []input{
		{"workspace", runningTool | listRoots, "", text(&o.Workspace), "The workspace. By default `TF_WORKSPACE`, or the selected one."},
		{"backend-config", runningTool | listRoots, "", settings(&o.BackendConfig), "List of `name=value`, or of files relative to the root."},
		{"var", runningTool | listRoots, "", variables(&o.Vars), "List of `name=value`. If a typo has made one item part of the value of another, a warning names the variable that stays unset."},
		{"var-file", runningTool | listRoots, "", list(&o.VarFiles), "List of variable files, relative to the root."},
		{"lock", plan | drift, "true", boolean(&o.Lock), "Lock the state while planning. An apply always does."},
		{"lock-timeout", planning, "5m", duration(&o.LockTimeout), "How long to wait for the state lock."},
		{"lock-id", unlock, "", text(&o.LockID), "The ID of the state lock to release. Any other lock stays."},
	}
}

func planInputs(o *command.Options) []input {
	return []input{
		{"target", planning, "", addresses(&o.Targets), "List of addresses to limit the plan to."},
		{"replace", plan | apply, "", addresses(&o.Replace), "List of addresses to replace."},
		{"destroy", plan | apply, "false", boolean(&o.Destroy), "Plan to destroy everything. The guard still applies."},
		{"parallelism", planning, "", positive(&o.Parallelism), "How many operations the tool runs at once."},
		{"plan-json-out", planning, "", text(&o.PlanJSONOut), "Keep the raw plan JSON in this file for other scanners, for a run of one root. It holds secrets."},
	}
}

func preparationInputs(o *command.Options) []input {
	return []input{
		{"pre-run", runningTool, "", text(&o.PreRun), "A bash script that runs once, before init."},
		{"ssh-key", runningTool, "", secretText(&o.SSHKey), "A private key for modules that are fetched over SSH."},
		{"ssh-known-hosts", runningTool, "", text(&o.SSHKnownHosts), "The `known_hosts` lines of the servers that `ssh-key` is for."},
		{"git-token", runningTool, "", secretText(&o.GitToken), "A token for modules that are fetched from this GitHub over HTTPS."},
		{"expect-identity", runningTool, "", list(&o.ExpectIdentity), "List of `aws:ACCOUNT` or `gcp:PROJECT`. Any other identity is an error before init."},
	}
}

func checkInputs(o *command.Options) []input {
	return []input{
		{"allow-destroy", plan | apply, "", addresses(&o.AllowDestroy), "List of exact addresses that may be destroyed, for a run of one root. It counts in every run that has it."},
		{"fmt-check", plan, "false", boolean(&o.FmtCheck), "Annotate the root's unformatted files, and deny the plan if there are any."},
		{"policy", plan | apply | listRoots, "", list(&o.Policy), "List of Rego files and folders."},
		{"policy-data", plan | apply | listRoots, "", list(&o.PolicyData), "List of JSON and YAML files and folders for the policies."},
		{"policy-namespace", plan | apply, "main", list(&o.PolicyNamespaces), "List of Rego packages to evaluate; `*` for all."},
		{"sarif", plan | apply, "", list(&o.Sarif), "List of SARIF files or globs that scanners have written, such as TFLint, Trivy and Checkov."},
		{"sarif-deny", plan | apply, "none", choice(&o.SarifDeny, command.SarifDenyNone, result.LevelError, result.LevelWarning),
			"The level from which a scanner's finding on a changed resource denies the plan: `none`, `error` or `warning`."},
	}
}

func applyInputs(o *command.Options) []input {
	return []input{
		{"plan-file", plan | apply, "", text(&o.PlanFile), "The sealed plan that `plan` writes and `apply` reads. Needs `plan-key`."},
		{"expect-fingerprint", apply, "", fingerprints(&o.ExpectFingerprint),
			"16 or more digits of the fingerprint of a plan that you have read. With several roots, a list."},
		{"expires-after", apply, "", optional(&o.ExpiresAfter, duration),
			"On a pull request: record the root as a temporary environment that lives this long, such as `72h`."},
	}
}

func driftInputs(o *command.Options) []input {
	return []input{
		{"refresh-only", drift, "false", boolean(&o.RefreshOnly), "Ignore code that was never applied, and count every outside change."},
		{"unmanaged", drift, "false", choice(&o.Unmanaged, result.UnmanagedOff, result.UnmanagedReport, result.UnmanagedStrict),
			"`report` lists the objects that no root manages, and `strict` makes each a finding. Needs Terraform 1.14 or later."},
		{"fail-on-drift", drift, "false", boolean(&o.FailOnDrift), "Exit with status 2 when there is any."},
		{"issue", drift, "true", boolean(&o.Issue), "Keep one issue for each drifted root."},
		{"slack-webhook", drift, "", secretURL(&o.SlackWebhook), "The URL of a Slack incoming webhook."},
		{"pagerduty-key", drift, "", secretText(&o.PagerDutyKey), "The routing key of a PagerDuty Events API v2 integration."},
		{"pagerduty-url", drift, alert.PagerDutyURL, webURL(&o.PagerDutyURL), "Where PagerDuty's events go."},
		{"page-after", drift, "", optional(&o.PageAfter, duration), "Page when an issue has had no assignee for this long. By default only a failed check pages."},
	}
}

func reportInputs(o *command.Options) []input {
	return []input{
		{"reports", mergeReports, "", list(&o.Reports), "List of report files, folders or globs."},
		{"expect-roots", mergeReports, "", rootNames(&o.ExpectRoots), "The `matrix` output that the reports must cover, or a list of root names."},
	}
}

func gitHubInputs(o *command.Options) []input {
	return []input{
		{"github-token", anyCommand, "", secretText(&o.GitHubToken), "The token for GitHub's API. By default the workflow's own."},
		{"pr-number", anyButExpired, "", positive(&o.PullRequest), "The pull request. By default the event's."},
		{"base", anyButExpired, "", text(&o.Base), "The commit or branch to compare with. By default it follows from the event."},
		{"trusted-branches", anyButExpired, "", list(&o.TrustedBranches),
			"List of the branches that may apply, and keep drift issues and alerts; `*` matches any text, and only a pattern that starts with `refs/` matches a tag. By default the default branch."},
		{"comment", planning | mergeReports, "always", choice(&o.Comment, publish.CommentAlways, publish.CommentChanges, publish.CommentNever),
			"When to comment: `always`, `never`, or `changes`, which creates no comment for an empty plan but still updates an old one. With `never`, an apply still posts one line that marks the review as used."},
		{"pr-labels", plan | mergeReports, "true", boolean(&o.Labels),
			"Keep one of the labels `tfwarden:no-changes`, `tfwarden:changes`, `tfwarden:destroy`, `tfwarden:denied` and `tfwarden:error` on the pull request."},
		{"label", anyButExpired, "", text(&o.Label), "Tells this run's comment from that of another run on the same roots."},
	}
}

func secretInputs(o *command.Options) []input {
	return []input{
		{"plan-key", anyCommand, "", planKey(&o.PlanKey), "32 or more random characters. Signs records, lets fingerprints cover secrets, and seals `plan-file`."},
		{"mask", anyCommand, "", masks(&o.Mask), "List of further values never to show."},
	}
}

func commandNames() []result.Command {
	var names []result.Command
	for _, c := range command.Table() {
		names = append(names, c.Name)
	}
	return names
}

func toolName(into *terraform.Name) target {
	t := choice(into, terraform.Terraform, terraform.Tofu)
	t.aliases = map[string]string{"opentofu": "tofu"}
	return t
}

// terragrunt is a switch that also takes a version.
func terragrunt(o *command.Options) target {
	return target{set: func(s string) (err error) {
		on, isBoolean := booleans[strings.ToLower(s)]
		o.Terragrunt = on || !isBoolean
		if !isBoolean {
			o.TerragruntVersion, err = install.ParseTerragruntVersion(s)
		}
		return err
	}}
}
