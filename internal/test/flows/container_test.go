package flows

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/terraform"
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

func TestMissingProgramInEveryWording(t *testing.T) {
	t.Parallel()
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
		remedy := terraform.MissingProgram(text)
		if program != "" {
			contains(t, remedy, "`"+program+"` is not installed")
		} else if remedy != "" {
			t.Errorf("%s: got %q", text, remedy)
		}
	}
}
