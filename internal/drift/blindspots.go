package drift

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/value"
)

// An apply does not undo what ignore_changes covers, and stores it. From then on no plan shows the change.

const workloads patterns = `kubernetes_deployment* kubernetes_stateful_set* kubernetes_daemon_set* kubernetes_daemonset
	kubernetes_job* kubernetes_cron_job* kubernetes_pod kubernetes_pod_v1 kubernetes_replication_controller*`

// broadEntries are the entries of ignore_changes that hold access among much else. Who names ingress or policy means it.
var broadEntries = []struct {
	types, entries patterns
	covers         string
}{
	{"google_compute_instance* google_compute_project_metadata", "metadata", "its SSH keys"},
	{"kubernetes_namespace*", "metadata", "the labels that enforce pod security"},
	{"kubernetes_service_account*", "metadata", "the annotations that give it a cloud identity"},
	{"kubernetes_service kubernetes_service_v1 kubernetes_ingress*", "metadata", "the annotations that say who can reach it"},
	{"kubernetes_cluster_role kubernetes_cluster_role_v1", "metadata", "the labels that add its rules to other roles"},
	{"kubernetes_service kubernetes_service_v1", "spec", "who can reach it"},
	{workloads, "spec spec.template spec.template.spec spec.job_template", "the privileges of its pods"},
}

// Lifecycle is a resource's ignore_changes.
type Lifecycle struct {
	Block   string   // where it is written, as file:line
	Entries []string // "all", or the names in a path, with dots between them
}

// BlindSpots warns, once for each block, of an ignore_changes so broad that it covers access.
// It says nothing where drift.ignore has handed the same over, with a reason.
func BlindSpots(p *plan.Plan, ignore []config.Ignore, lifecycleOf func(address string) Lifecycle) []string {
	var warnings []string
	warned := map[string]bool{}
	for i := range p.Managed {
		resource := &p.Managed[i]
		lifecycle := lifecycleOf(resource.Address)
		for _, entry := range lifecycle.Entries {
			if warned[lifecycle.Block] || isHandedOver(ignore, resource.Address, entry) {
				continue
			}
			if covered := accessUnder(resource, entry); covered != "" {
				warned[lifecycle.Block] = true
				warnings = append(warnings, blindSpotWarning(resource.Address, lifecycle.Block, entry, covered))
			}
		}
	}
	return warnings
}

func blindSpotWarning(address, block, entry, covered string) string {
	return "The `ignore_changes` of " + prose.Code(address) + " (" + prose.Code(block) + ") has " + prose.Code(entry) +
		", which also covers " + covered + ". The next apply would store an outside change to that access, and no later check would see it. " +
		"List only the attributes that something else owns."
}

func isHandedOver(ignore []config.Ignore, address, entry string) bool {
	whole, paths := ignoredIn(ignore, address)
	var names value.Path
	for name := range strings.SplitSeq(entry, ".") {
		names.Push(value.Key(name))
	}
	return whole || slices.ContainsFunc(paths, func(path value.Path) bool {
		isIndex := func(step value.Step) bool { return step.IsIndex }
		return names.IsWithin([]value.Path{slices.DeleteFunc(slices.Clone(path), isIndex)})
	})
}

// accessUnder words the access that an entry covers, or is "".
func accessUnder(resource *plan.Resource, entry string) string {
	for _, row := range broadEntries {
		if row.types.match(resource.Type) && (entry == "all" || row.entries.match(entry)) {
			return row.covers
		}
	}
	if entry != "all" {
		return ""
	}
	if isAccessType(resource.Type) {
		return "the access that it gives"
	}
	if name := accessAttributeIn(resource.Type, resource.Values(), nil); name != "" {
		return "its " + prose.Code(name)
	}
	return ""
}

// accessAttributeIn returns the first attribute that controls access in a resource or its blocks, or "".
func accessAttributeIn(resourceType string, block *value.Value, path value.Path) string {
	found := ""
	value.Members(nil, block, func(name string, _, member *value.Value) {
		below := append(slices.Clip(path), value.Key(name))
		if found == "" && controlsAccess(resourceType, diff.Leaf{Path: below, Node: &diff.Node{}}) {
			found = name
		}
		if found == "" && member.At(0).Is(value.Object) {
			found = accessAttributeIn(resourceType, member.At(0), below)
		}
	})
	return found
}
