//go:build e2e

package e2e

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakebackend"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

const applyWorkflow = `
on: [pull_request, push]
jobs:
  terraform:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: tfwarden
        uses: ./.tools/action
        with:
          command: ${{ github.event_name == 'push' && 'apply' || 'plan' }}
          tool-path: .tools/bin/tofu
      - id: next
        run: echo '${{ steps.tfwarden.outputs.outputs }}'
`

func TestPlanMergeAndApply(t *testing.T) {
	backend := fakebackend.New(t)
	r := newRepo(t, map[string]string{"backend.tf": backend.Block("main")})
	r.addTool("tofu")
	before := r.head()

	r.git("switch", "--quiet", "--create", "greet")
	r.write(map[string]string{"main.tf": `
resource "terraform_data" "greeting" { input = "hello" }
output "greeting" { value = terraform_data.greeting.output }
`})
	number := r.github.AddPullRequest(fakegithub.PullRequest{HeadSHA: r.commit("Greet")})
	planned := r.act(trigger{event: "pull_request", payload: r.pullRequestEvent("opened", number), workflow: applyWorkflow})
	if planned.status != 0 || backend.Writes("main") > 0 {
		t.Fatalf("the plan ended with status %d and wrote the state %d times", planned.status, backend.Writes("main"))
	}

	r.git("switch", "--quiet", "main")
	r.git("merge", "--quiet", "--no-ff", "--message", "Merge", "greet")
	r.github.Merge(number, r.head())
	push := r.event()
	push["ref"] = "refs/heads/main"
	push["before"] = before
	push["after"] = r.head()
	applied := r.act(trigger{event: "push", payload: push, workflow: applyWorkflow})

	comments := r.github.Comments(number)
	if applied.status != 0 || len(comments) != 2 || backend.Locked("main") {
		t.Fatalf("the apply ended with status %d and %d comments", applied.status, len(comments))
	}
	wantText(t, "the next step's log", applied.steps["next"].log, `{"greeting":"hello"}`)
	wantText(t, "the apply's comment", comments[1].Body, "Applied 2 changes")
	wantText(t, "the state", string(backend.State("main")), "hello")
}
