package flows

import (
	"testing"
)

func TestMissingProgramPointsToTheWayOut(t *testing.T) {
	w := withOneTool(t)
	w.commit(w.main(`resource "terraform_data" "a" {
  provisioner "local-exec" {
    command     = "kubectl version --client"
    environment = { PATH = "/nowhere" }
  }
}`))
	e := w.on("workflow_dispatch")
	fingerprint := w.run(e, nil).passes().outputs["fingerprint"]
	w.run(e, with{"command": "apply", "expect-fingerprint": fingerprint}).fails("apply").
		says("kubectl is not installed", "pre-run", "tfwarden/tfwarden/.github/actions/setup")
	w.run(e, with{"pre-run": "PATH=/nowhere\naws --version"}).fails("init").says("aws is not installed")
}
