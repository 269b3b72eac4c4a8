//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestDriftWithARealKubernetesAPI(t *testing.T) {
	const (
		api     = "kubernetes_deployment_v1.api"
		worker  = "kubernetes_deployment_v1.worker"
		viewers = "kubernetes_role_binding_v1.viewers"
	)
	c := startCluster(t)
	r := newRepo(t, map[string]string{
		"main.tf":          testkit.Read(t, projectPath(t, "testdata/kubernetes/main.tf")),
		"terraform.tfvars": fmt.Sprintf("kubeconfig = %q", c.kubeconfig()),
	})
	r.addProvider("kubernetes")
	r.apply("terraform", ".")

	// Controllers that start after the apply are sure to move each Deployment's resource version past the state's.
	c.startControllers()
	c.kubectl("wait", "deployments", "--all", "--for=jsonpath={.status.observedGeneration}=1", "--timeout=3m")
	r.wantDrift("after the apply", nil)
	r.wantDrift("after the apply, with refresh-only", nil, "--refresh-only")

	c.kubectl("scale", "deployment", "api", "worker", "--replicas=5")
	found := r.wantDrift("after scaling", severities{api: result.Medium})
	wantOnlyAttribute(t, found[api], "replicas")

	c.kubectl("set", "image", "deployment/worker", "main=example/worker:hotfix")
	c.kubectl("patch", "rolebinding", "viewers", "--type=json",
		`--patch=[{"op":"add","path":"/subjects/-","value":{"kind":"User","name":"contractor"}}]`)
	found = r.wantDrift("after a new image and a new subject", severities{api: result.Medium, worker: result.Medium, viewers: result.High})
	wantOnlyAttribute(t, found[worker], "image")
	wantText(t, "the worker's diff", strings.Join(found[worker].Diff, "\n"), "example/worker:hotfix")
	wantText(t, "what the binding widens", fmt.Sprint(found[viewers].Widenings), "grants `view` on `shop` to `contractor`")
}

// severities has those of findings, by address.
type severities map[string]result.Severity

// wantDrift checks the repository's one root with the binary, and returns the findings by address.
func (r *repo) wantDrift(when string, want severities, flags ...string) map[string]result.Finding {
	r.t.Helper()
	args := append([]string{"drift", "--format", "json", "--tool-path", projectPath(r.t, ".tools/bin/terraform")}, flags...)
	cmd := r.command(projectPath(r.t, "bin/tfwarden"), args...)
	var log strings.Builder
	cmd.Stderr = &log
	report, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", when, err, &log)
	}
	var run result.Run
	must(r.t, json.Unmarshal(report, &run))
	if len(run.Roots) != 1 || run.Roots[0].Drift == nil || run.Roots[0].Drift.Managed == 0 {
		r.t.Fatalf("%s: nothing was checked:\n%s", when, report)
	}
	found := map[string]result.Finding{}
	got := severities{}
	for _, finding := range run.Roots[0].Drift.Findings {
		found[finding.Address] = finding
		got[finding.Address] = finding.Severity
	}
	if !maps.Equal(got, want) {
		r.t.Errorf("%s: found %v, want %v:\n%s", when, got, want, report)
	}
	return found
}

func wantOnlyAttribute(t *testing.T, finding result.Finding, name string) {
	t.Helper()
	if len(finding.Attributes) != 1 || !strings.HasSuffix(finding.Attributes[0].Path, "."+name) {
		t.Errorf("%s is found for %+v, want only its %s", finding.Address, finding.Attributes, name)
	}
}
