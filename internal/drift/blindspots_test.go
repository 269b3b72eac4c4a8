package drift

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func blindSpots(t *testing.T, entry, configText string, resources ...testkit.Change) []string {
	t.Helper()
	c, err := config.Parse([]byte(configText))
	if err != nil {
		t.Fatal(err)
	}
	lifecycleOf := func(string) Lifecycle { return Lifecycle{Block: "main.tf:3", Entries: []string{"tags", entry}} }
	return BlindSpots(readPlan(t, testkit.PlanOf(resources)), c.Drift.Ignore, lifecycleOf)
}

func TestWhichEntriesOfIgnoreChangesCoverAccess(t *testing.T) {
	for _, c := range []struct{ resourceType, values, entry, want string }{
		{"aws_iam_role", `{}`, "all", "the access that it gives"},
		{"aws_instance", `{"ami":"a","vpc_security_group_ids":[]}`, "all", "its `vpc_security_group_ids`"},
		{"aws_eks_cluster", `{"vpc_config":[{"public_access_cidrs":[]}]}`, "all", "its `public_access_cidrs`"},
		{"google_compute_instance", `{}`, "metadata", "its SSH keys"},
		{"kubernetes_namespace_v1", `{}`, "metadata", "pod security"},
		{"kubernetes_deployment_v1", `{}`, "spec.template", "the privileges of its pods"},
		{"kubernetes_deployment_v1", `{}`, "all", "the privileges of its pods"},

		{"aws_cloudwatch_log_group", `{"name":"a","tags":{"acl":"x"}}`, "all", ""},
		{"aws_security_group", `{}`, "ingress", ""},
		{"kubernetes_deployment_v1", `{}`, "spec.replicas", ""},
		{"kubernetes_config_map", `{}`, "metadata", ""},
	} {
		got := strings.Join(blindSpots(t, c.entry, "", still(c.resourceType+".a", c.values)), "\n")
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s, %s: got %q, want %q", c.resourceType, c.entry, got, c.want)
		}
	}
}

func TestABlockGetsOneWarningForAllItsInstances(t *testing.T) {
	if got := blindSpots(t, "all", "", still("aws_iam_role.a[0]", `{}`), still("aws_iam_role.a[1]", `{}`)); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestWhatWasHandedOverGivesNoWarning(t *testing.T) {
	for attributes, want := range map[string]int{"": 0, "spec": 0, "'spec[*].template'": 0, "'spec[*].replicas'": 1} {
		ignore := "drift: {ignore: {address: kubernetes_deployment.a, attributes: [" + attributes + "]}}"
		if attributes == "" {
			ignore = "drift: {ignore: {address: kubernetes_deployment.a}}"
		}
		if got := blindSpots(t, "spec.template", ignore, still("kubernetes_deployment.a", `{}`)); len(got) != want {
			t.Errorf("%s: got %q", ignore, got)
		}
	}
}
