//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakemirror"
)

const downloadWorkflow = `
on: workflow_dispatch
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: tfwarden
        uses: ./.tools/action
        with:
          tool-mirror: %s
        env:
          TFWARDEN_MIRROR_KEY: mirror.asc
`

func TestVersionFileIsDownloaded(t *testing.T) {
	mirror := fakemirror.New(t)
	version := mirror.AddReal("terraform")
	mirror.Add("terraform", "9.0.0", nil, fakemirror.Sound) // what a run that missed the file would take
	r := newRepo(t, map[string]string{
		"main.tf":            `resource "terraform_data" "web" {}`,
		".terraform-version": version + "\n",
		"mirror.asc":         mirror.Key,
	})

	out := r.act(trigger{event: "workflow_dispatch", payload: r.event(), workflow: fmt.Sprintf(downloadWorkflow, mirror.URL)})

	plan := out.steps["tfwarden"]
	if plan.result != "success" || plan.outputs["to-add"] != "1" || mirror.Downloads() != 1 {
		t.Errorf("step result %q, to-add %q and %d downloads, want success, 1 and 1", plan.result, plan.outputs["to-add"], mirror.Downloads())
	}
	wantText(t, "the log", plan.log, "Using Terraform "+version+" downloaded from", "from `.terraform-version`")
	wantText(t, "the summary", plan.summary, "Terraform "+version)
}
