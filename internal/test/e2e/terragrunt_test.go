//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/install"
	"github.com/tfwarden/tfwarden/internal/test/fakebackend"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/fakemirror"
)

const terragruntWorkflow = `
on: [pull_request, push]
jobs:
  terragrunt:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: tfwarden
        uses: ./.tools/action
        with:
          command: ${{ github.event_name == 'push' && 'apply' || 'plan' }}
          roots: changed
          terragrunt: true
          tool-path: .tools/bin/tofu
          tool-mirror: %s
`

const unitWithHook = `
include "root" { path = find_in_parent_folders("root.hcl") }
dependency "vpc" {
  config_path  = "../vpc"
  mock_outputs = { id = "mock-id" }
}
terraform {
  source = "../../modules//app"
  before_hook "greet" {
    commands = ["plan", "apply"]
    execute  = ["echo", "hello from a hook"]
  }
}
inputs = { vpc_id = dependency.vpc.outputs.id }
`

func TestTerragruntIsDownloadedAndRun(t *testing.T) {
	program, err := os.ReadFile(projectPath(t, ".tools/bin/terragrunt"))
	must(t, err)
	mirror := fakemirror.New(t)
	mirror.AddTerragrunt(install.DefaultTerragrunt, program, fakemirror.Sound)
	workflow := fmt.Sprintf(terragruntWorkflow, mirror.URL)
	backend := fakebackend.New(t)
	r := newRepo(t, map[string]string{"live/root.hcl": fmt.Sprintf(`remote_state {
  backend  = "http"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { address = "%s${path_relative_to_include()}" }
}`, backend.Address(""))})
	r.addTool("tofu")
	before := r.head()

	r.git("switch", "--quiet", "--create", "units")
	r.write(map[string]string{
		"live/vpc/terragrunt.hcl": `include "root" { path = find_in_parent_folders("root.hcl") }`,
		"live/vpc/main.tf":        "resource \"terraform_data\" \"vpc\" {}\noutput \"id\" { value = \"vpc-${terraform_data.vpc.id}\" }",
		"live/app/terragrunt.hcl": unitWithHook,
		"modules/app/main.tf":     "variable \"vpc_id\" {}\nresource \"terraform_data\" \"app\" { input = var.vpc_id }",
	})
	number := r.github.AddPullRequest(fakegithub.PullRequest{HeadSHA: r.commit("Add units")})
	planned := r.act(trigger{event: "pull_request", payload: r.pullRequestEvent("opened", number), workflow: workflow})
	plan := planned.steps["tfwarden"]
	if planned.status != 0 || plan.outputs["to-add"] != "2" {
		t.Fatalf("the plan ended with status %d and to-add %q", planned.status, plan.outputs["to-add"])
	}
	wantText(t, "the log", plan.log, "Using Terragrunt "+install.DefaultTerragrunt+" downloaded from", "hello from a hook")

	r.git("switch", "--quiet", "main")
	r.git("merge", "--quiet", "--no-ff", "--message", "Merge", "units")
	r.github.Merge(number, r.head())
	push := r.event()
	push["ref"] = "refs/heads/main"
	push["before"] = before
	push["after"] = r.head()
	applied := r.act(trigger{event: "push", payload: push, workflow: workflow})

	state := string(backend.State("app"))
	if applied.status != 0 || strings.Contains(state, "mock-id") {
		t.Fatalf("the apply ended with status %d and the state %s", applied.status, state)
	}
	wantText(t, "the state", state, `"vpc-`)
}
