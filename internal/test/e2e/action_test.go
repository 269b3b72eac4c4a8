//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

const planWorkflow = `
on: pull_request
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: tfwarden
        uses: ./.tools/action
        with:
          working-directory: infra
          tool-path: .tools/bin/terraform
      - id: next
        if: always()
        run: echo "exitcode=${{ steps.tfwarden.outputs.exitcode }} verdict=${{ steps.tfwarden.outputs.verdict }}"
`

func TestPullRequestWithDestroy(t *testing.T) {
	r := newRepo(t, map[string]string{
		"infra/main.tf":   `resource "terraform_data" "web" {}`,
		"infra/orders.tf": `resource "terraform_data" "orders" {}`,
		"infra/users.tf":  `resource "terraform_data" "users" {}`,
	})
	r.addTool("terraform")
	r.apply("terraform", "infra")

	r.git("switch", "--quiet", "--create", "tidy")
	r.remove("infra/orders.tf")
	number := r.github.AddPullRequest(fakegithub.PullRequest{HeadSHA: r.commit("Drop orders")})

	// denied runs the workflow, checks that it failed for the destroy, and returns the only comment.
	denied := func(action string) fakegithub.Comment {
		t.Helper()
		out := r.act(trigger{event: "pull_request", payload: r.pullRequestEvent(action, number), workflow: planWorkflow})
		if result := out.steps["tfwarden"].result; result != "failure" || out.status != 1 {
			t.Errorf("%s: step result %q and act status %d, want failure and 1", action, result, out.status)
		}
		want := "exitcode=2 verdict=denied\n"
		if got := out.steps["next"].log; got != want {
			t.Errorf("%s: the next step printed %q, want %q", action, got, want)
		}
		comments := r.github.Comments(number)
		if len(comments) != 1 {
			t.Fatalf("%s: %d comments, want 1", action, len(comments))
		}
		return comments[0]
	}

	first := denied("opened")
	wantText(t, "the first comment", first.Body, "terraform_data.orders")
	if strings.Contains(first.Body, "terraform_data.users") {
		t.Errorf("the first comment names an unchanged resource:\n%s", first.Body)
	}

	r.remove("infra/users.tf")
	r.github.SetHead(number, r.commit("Drop users"))
	second := denied("synchronize")
	if second.ID != first.ID {
		t.Errorf("the second run left comment %d, want an edit of %d", second.ID, first.ID)
	}
	wantText(t, "the edited comment", second.Body, "terraform_data.orders", "terraform_data.users")
}

const driftWorkflow = `
on: workflow_dispatch
jobs:
  drift:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: tfwarden
        uses: ./.tools/action
        with:
          command: drift
          tool-path: .tools/bin/tofu
`

func TestDriftWritesSummary(t *testing.T) {
	r := newRepo(t, map[string]string{"main.tf": `
terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
  }
}

resource "local_file" "settings" {
  filename = "settings.json"
  content  = "{}"
}
`})
	r.addTool("tofu")
	r.addProvider("local")
	r.apply("tofu", ".")
	r.remove("settings.json")

	out := r.act(trigger{event: "workflow_dispatch", payload: r.event(), workflow: driftWorkflow})

	drift := out.steps["tfwarden"]
	if drift.result != "success" || out.status != 0 {
		t.Errorf("step result %q and act status %d, want success and 0 without fail-on-drift", drift.result, out.status)
	}
	for name, want := range map[string]string{"exitcode": "2", "drift-count": "1"} {
		if got := drift.outputs[name]; got != want {
			t.Errorf("output %s is %q, want %q", name, got, want)
		}
	}
	wantText(t, "the summary", drift.summary, "local_file.settings")
}

func wantText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}
