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
	fallback string // the default
	into     target
	help     string
}

func (in input) isSwitch() bool { return in.into.placeholder == "" }

// inputs returns the table, bound to the options that it fills.
func inputs(o *command.Options) []input {
	return []input{
		{"command", "plan", choice(&o.Command, commandNames()...), "What to do: " + prose.Codes(texts(commandNames()), len(commandNames())) + "."},
		{"working-directory", ".", list(&o.WorkingDirectory), "List of root directories or globs."},
		{"roots", "", list(&o.Roots), "In place of `working-directory`: `all`, `changed`, or a list of root names. For `command: roots` the default is `all`."},
		{"plan-json", "", text(&o.PlanJSON), "Judge this `show -json` file and run no tool; `-` is standard input. For `plan` and `drift`."},
		{"config", config.Names[0], text(&o.Config), "The configuration file. Optional unless another is named."},
		{"name", "", text(&o.Name), "The root's name, for a run of one root. By default its path, with its workspace and var files."},
		{"label", "", text(&o.Label), "Tells this run's comment from that of another run on the same roots."},
		{"plan-json-out", "", text(&o.PlanJSONOut), "Keep the raw plan JSON in this file for other scanners, for a run of one root. It holds secrets."},

		{"tool", "", toolName(&o.Tool), "`terraform` or `tofu`. Detected by default."},
		{"tool-version", "", text(&o.ToolVersion), "A version or a constraint. By default it comes from a version file or `required_version`."},
		{"tool-path", "", text(&o.ToolPath), "The binary to run. By default one on PATH that fits, else a download."},
		{"tool-mirror", "", webURL(&o.ToolMirror), "Download the tool from here, in place of its makers' site."},
		{"terragrunt", "false", terragrunt(o), "`true`, or a version of Terragrunt: take its units for roots, and run the tool through it."},

		{"workspace", "", text(&o.Workspace), "The workspace. By default `TF_WORKSPACE`, or the selected one."},
		{"var", "", variables(&o.Vars), "List of `name=value`. A piece that looks like a slip for an unset variable gets a warning."},
		{"var-file", "", list(&o.VarFiles), "List of variable files, relative to the root."},
		{"backend-config", "", settings(&o.BackendConfig), "List of `name=value`, or of files relative to the root."},
		{"target", "", list(&o.Targets), "List of addresses to limit the plan to."},
		{"replace", "", list(&o.Replace), "List of addresses to replace."},
		{"destroy", "false", boolean(&o.Destroy), "Plan to destroy everything. The guard still applies."},
		{"parallelism", "", positive(&o.Parallelism), "How many operations the tool runs at once."},
		{"lock", "true", boolean(&o.Lock), "Lock the state while planning. Apply always locks."},
		{"lock-timeout", "5m", duration(&o.LockTimeout), "How long to wait for the state lock."},
		{"lock-id", "", text(&o.LockID), "For `unlock`: the ID of the state lock to release. Any other lock stays."},

		{"fmt-check", "false", boolean(&o.FmtCheck), "Annotate the root's unformatted files, and deny the plan if there are any."},
		{"pre-run", "", text(&o.PreRun), "A bash script that runs once, before init."},
		{"ssh-key", "", secretText(&o.SSHKey), "A private key for modules that are fetched over SSH."},
		{"ssh-known-hosts", "", text(&o.SSHKnownHosts), "The `known_hosts` lines of the servers that `ssh-key` is for."},
		{"git-token", "", secretText(&o.GitToken), "A token for modules that are fetched from this GitHub over HTTPS."},
		{"expect-identity", "", list(&o.ExpectIdentity), "List of `aws:ACCOUNT` or `gcp:PROJECT`. Any other identity is an error before init."},

		{"allow-destroy", "", list(&o.AllowDestroy), "List of exact addresses that may be destroyed, for a run of one root. Reported as standing consent."},
		{"policy", "", list(&o.Policy), "List of Rego files and folders."},
		{"policy-data", "", list(&o.PolicyData), "List of JSON and YAML files and folders for the policies."},
		{"policy-namespace", "main", list(&o.PolicyNamespaces), "List of Rego packages to evaluate; `*` for all."},
		{"sarif", "", list(&o.Sarif), "List of SARIF files or globs that scanners have written, such as TFLint, Trivy and Checkov."},
		{"sarif-deny", "none", choice(&o.SarifDeny, command.SarifDenyNone, result.LevelError, result.LevelWarning),
			"The level from which a scanner's finding on a changed resource denies the plan: `none`, `error` or `warning`."},
		{"mask", "", masks(&o.Mask), "List of further values never to show."},

		{"github-token", "", secretText(&o.GitHubToken), "The token for GitHub's API. By default the workflow's own."},
		{"pr-number", "", positive(&o.PullRequest), "The pull request. By default the event's."},
		{"base", "", text(&o.Base), "The commit or branch to compare with. By default it follows from the event."},
		{"trusted-branches", "", list(&o.TrustedBranches),
			"List of the branches that may apply, and keep drift issues and alerts; `*` matches any text, and only a pattern that starts with `refs/` matches a tag. By default the default branch."},
		{"comment", "always", choice(&o.Comment, publish.CommentAlways, publish.CommentChanges, publish.CommentNever),
			"When to comment: `always`, `never`, or `changes`, which creates no comment for an empty plan but still updates an old one. With `never`, an apply still posts one line that marks the review as used."},
		{"pr-labels", "true", boolean(&o.Labels),
			"Keep one of the labels `tfwarden:no-changes`, `tfwarden:changes`, `tfwarden:destroy`, `tfwarden:denied` and `tfwarden:error` on the pull request."},

		{"refresh-only", "false", boolean(&o.RefreshOnly), "For `drift`: ignore code that was never applied, and count every outside change."},
		{"unmanaged", "false", choice(&o.Unmanaged, result.UnmanagedOff, result.UnmanagedReport, result.UnmanagedStrict),
			"For `drift`: `report` lists the objects that no root manages, and `strict` makes each a finding. Needs Terraform 1.14 or later."},
		{"fail-on-drift", "false", boolean(&o.FailOnDrift), "For `drift`: exit with status 2 when there is any."},
		{"issue", "true", boolean(&o.Issue), "For `drift`: keep one issue for each drifted root."},
		{"slack-webhook", "", secretURL(&o.SlackWebhook), "For `drift`: the URL of a Slack incoming webhook."},
		{"pagerduty-key", "", secretText(&o.PagerDutyKey), "For `drift`: the routing key of a PagerDuty Events API v2 integration."},
		{"pagerduty-url", alert.PagerDutyURL, webURL(&o.PagerDutyURL), "Where PagerDuty's events go."},
		{"page-after", "", optional(&o.PageAfter, duration), "For `drift`: page when an issue has had no assignee for this long. By default only a failed check pages."},

		{"plan-key", "", planKey(&o.PlanKey), "32 or more random characters. Signs records, lets fingerprints cover secrets, and seals `plan-file`."},
		{"plan-file", "", text(&o.PlanFile), "The sealed plan that `plan` writes and `apply` reads. Needs `plan-key`."},
		{"expect-fingerprint", "", fingerprints(&o.ExpectFingerprint),
			"For `apply`: 16 or more digits of the fingerprint of a plan that you have read. With several roots, a list."},
		{"expires-after", "", optional(&o.ExpiresAfter, duration),
			"For `apply` on a pull request: record the root as a temporary environment that lives this long, such as `72h`."},

		{"concurrency", "", positive(&o.Concurrency), "How many roots are planned at once. By default one for each CPU."},
		{"reports", "", list(&o.Reports), "For `report`: list of report files, folders or globs."},
		{"expect-roots", "", rootNames(&o.ExpectRoots), "For `report`: the `matrix` output that the reports must cover, or a list of root names."},
	}
}

// output is one row of the table of outputs.
type output struct{ name, help string }

var outputs = []output{
	{"exitcode", "`0` for no changes (drift: none), `1` for an error, `2` for changes (drift: found). A denied plan keeps its `2`. Written on every path."},
	{"verdict", "`passed`, `denied` or `error`. A drift check that ran has passed, whatever it found."},
	{"failure-reason", "Empty, `input`, `unavailable`, `init`, `plan`, `state-locked`, `denied`, `not-reviewed`, `plan-changed`, `superseded`, `apply`, `publish` or `cancelled`."},
	{"changes", "`true` or `false`."},
	{"to-add", "Resources to add, as the tool's `Plan:` line counts them."},
	{"to-change", "Resources to change in place."},
	{"to-destroy", "Resources to destroy, replaced ones included."},
	{"to-replace", "Resources to replace."},
	{"to-import", "Resources to import."},
	{"to-move", "Resources that move to another address."},
	{"to-forget", "Resources that leave the state without being destroyed."},
	{"blocked", "JSON array of the blocked addresses, each once."},
	{"access-widened", "How many resources widen access, the ordinary grants of new ones included."},
	{"drift-count", "The number of drift findings."},
	{"drift-ratio", "Findings over managed resources, from 0 to 1."},
	{"unmanaged-count", "With `unmanaged`: how many objects no root manages. Empty unless all were listed."},
	{"fingerprint", "The digest of what the plan changes. With several roots, those of the roots that change, with commas between."},
	{"report-path", "The redacted JSON report, relative to the workspace."},
	{"comment-url", "The comment that this run posted or edited."},
	{"issue-url", "The drift issue that this run opened, edited or closed. With several roots, the first."},
	{"plan-file", "The sealed plan that `plan` wrote, relative to the workspace."},
	{"errored-state", "After an apply that could not store its state, and with `plan-key`: a sealed copy of that state to upload."},
	{"outputs", "After `apply`: a JSON object of the root's outputs that hold no secret. With several roots, one for each name."},
	{"matrix", "For `roots`: a value for `strategy.matrix`, with each root's `name`, `path` and `layer`. For `expired`: the same for the environments to tear down."},
	{"count", "For `roots` and `expired`: how many there are. GitHub refuses an empty matrix, so test this first."},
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
