package terraform_test

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestErrorsAreReadWithoutSourceLines(t *testing.T) {
	const plain = `Error: Terraform encountered problems during initialisation, including problems

Warning: Deprecated

Error: Invalid value

  on main.tf line 12, in locals:
  12:   password = "hunter2"
    ├────────────────
    │ var.password is "hunter2"

It must be a number.

Error: Bad variable

  on <value for var.x> line 1:
  (source code not available)

Quote it.
`
	var boxed strings.Builder
	for line := range strings.Lines(plain) {
		boxed.WriteString("│ " + line)
	}
	parsed := []result.Diagnostic{
		{Error: true, Summary: "Invalid value", Detail: "It must be a number.", File: "main.tf", Line: 12},
		{Error: true, Summary: "Bad variable", Detail: "Quote it."},
	}
	for name, c := range map[string]struct {
		stderr string
		want   []result.Diagnostic
	}{
		"plain":         {plain, parsed},
		"in colour":     {strings.ReplaceAll(plain, "Error: ", "\x1b[1mError: \x1b[0m"), parsed},
		"boxed":         {"╷\n" + boxed.String() + "╵\n", parsed},
		"after a flood": {strings.Repeat("noise\n", 400_000) + plain, parsed},
		"in no known form": {
			"panic: oops\n  12:   password = \"hunter2\"\n",
			[]result.Diagnostic{{Error: true, Summary: "The tool ended with exit status 1", Detail: "panic: oops"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, tool := start(t, terraform.Settings{})
			tool.prints("init", "", c.stderr, 1)
			err := r.Init(t.Context())
			wantFailure(t, err, result.ReasonInit, "`terraform init` failed. Fix the errors below")
			testkit.Equal(t, strings.Contains(err.Error(), "hunter2"), false)
			testkit.Equal(t, r.Diagnostics, c.want)
		})
	}
}

func TestOnlyErrorsInTheStreamFailAPlanThatExitsWithTwo(t *testing.T) {
	const (
		warning = `{"type":"diagnostic","diagnostic":{"severity":"warning","summary":"Old",` +
			`"range":{"filename":"<value for var.x>","start":{"line":1}}}}` + "\n"
		failure = `{"type":"diagnostic","diagnostic":{"severity":"error","summary":"Bad","detail":"Why","address":"t.a",` +
			`"range":{"filename":"main.tf","start":{"line":4}},"snippet":{"code":"hunter2"}}}` + "\n"
	)
	r, tool := start(t, terraform.Settings{})
	tool.prints("plan", warning, "", 2)
	testkit.NoError(t, r.Plan(t.Context(), "out", terraform.PlanOptions{}))

	tool.prints("plan", failure, "", 2)
	wantFailure(t, r.Plan(t.Context(), "out", terraform.PlanOptions{}), result.ReasonPlan, "`terraform plan` failed")
	testkit.Equal(t, r.Diagnostics, []result.Diagnostic{
		{Summary: "Old"},
		{Error: true, Summary: "Bad", Detail: "Why", Address: "t.a", File: "main.tf", Line: 4},
	})
	testkit.Equal(t, r.HasError("Ba"), true)
	testkit.Equal(t, r.HasError("Old"), false)
}

func TestWhyAnApplyFailed(t *testing.T) {
	for name, c := range map[string]struct {
		stdout, stderr string
		status         int
		reason         result.Reason
		want           string
	}{
		"locked": {
			stdout: errorLine("Error acquiring the state lock"), status: 1,
			reason: result.ReasonStateLocked, want: "could not be taken within 7s",
		},
		"locked, as text": {
			stderr: "Error: Error acquiring the state lock\n\nID: 1\n", status: 1,
			reason: result.ReasonStateLocked, want: "could not be taken within 7s",
		},
		"stale": {
			stdout: errorLine("Saved plan is stale"), status: 1,
			reason: result.ReasonPlanChanged, want: "Nothing was applied",
		},
		"another state": {
			stderr: "Error: Saved plan does not match the given state\n", status: 1,
			reason: result.ReasonPlanChanged, want: "Nothing was applied",
		},
		"an error and exit status 0": {
			stdout: errorLine("Denied"),
			reason: result.ReasonApply, want: "`terraform apply` failed",
		},
		"a missing program": {
			stdout: errorLine("sh: kubectl:\nnot found"), status: 1,
			reason: result.ReasonApply, want: "see below. `kubectl` is not installed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, tool := start(t, terraform.Settings{})
			tool.prints("apply", c.stdout, c.stderr, c.status)
			_, err := r.Apply(t.Context(), savedPlan(t), terraform.Variables{})
			wantFailure(t, err, c.reason, c.want)
		})
	}
}

func TestAModuleThatCannotBeFetchedNamesTheInputToSet(t *testing.T) {
	for detail, want := range map[string]string{
		"Host key\nverification failed.":   "`ssh-known-hosts`",
		"Permission denied (publickey).":   "`ssh-key`",
		"could not read Username for 'x':": "private or missing",
		"Authentication failed for 'x'":    "refused the credentials",
	} {
		r, tool := start(t, terraform.Settings{})
		tool.prints("init", "", "Error: Failed to download module\n\n"+detail+"\n", 1)
		wantFailure(t, r.Init(t.Context()), result.ReasonInit, want)
	}
}

func TestWhatHCPTerraformRefusesHasARemedy(t *testing.T) {
	for summary, want := range map[string]string{
		"Applying a saved local plan is not supported":             "`TF_FORCE_LOCAL_BACKEND: 1`",
		"couldn't read unredacted JSON plan\ndata for cloud run r": "admin rights",
		"Custom parallelism values are currently not supported":    "Remove `parallelism`",
		"Insufficient rights to generate a plan":                   "the right to plan",
		"Required token could not be found":                        "`TF_TOKEN_app_terraform_io`",
	} {
		r, tool := start(t, terraform.Settings{})
		tool.prints("plan", "", "Error: "+summary+"\n", 1)
		wantFailure(t, r.Plan(t.Context(), "p", terraform.PlanOptions{}), result.ReasonPlan, want)
	}
}

func TestALambdaPackageThatWasBuiltAnewHasARemedy(t *testing.T) {
	r, tool := start(t, terraform.Settings{})
	tool.prints("apply", "", "Error: Provider produced inconsistent final plan\n\nprovider \"aws\" produced an invalid new value for\n.source_code_hash: was\n", 1)
	_, err := r.Apply(t.Context(), savedPlan(t), terraform.Variables{})
	wantFailure(t, err, result.ReasonApply, "`trigger_on_package_timestamp = false`")
}

func TestMissingProgramInEveryWording(t *testing.T) {
	for text, program := range map[string]string{
		`getting credentials: exec: executable gke-gcloud-auth-plugin not found`:         "gke-gcloud-auth-plugin",
		`could not launch Azure CLI: exec: "az": executable file not found in $PATH`:     "az",
		`AzureCLICredential: Azure CLI not found on path`:                                "az",
		`"exec: \"kubelogin\": executable file not found in $PATH"`:                      "kubelogin",
		`Output: /bin/sh: 1: gcloud: not found`:                                          "gcloud",
		`fork/exec /usr/local/bin/helm: no such file or directory`:                       "helm",
		`bash: line 1: laws: command not found`:                                          "",
		`provider registry.terraform.io/hashicorp/aws: not found in any search location`: "",
		`open /github/home/.aws: no such file or directory`:                              "",
	} {
		want := ""
		if program != "" {
			want = "`" + program + "`"
		}
		if got, _, _ := strings.Cut(terraform.MissingProgram(text), " is not installed"); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
