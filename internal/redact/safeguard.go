package redact

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/value"
)

// safeguard is a setting that stands between a resource and the loss of its data.
type safeguard struct {
	removing string
	paths    []string // the last keys of the setting's path
	unsafe   []string // its values without the net; "" is unset
}

var safeguards = []safeguard{
	{"turns off deletion protection", []string{
		"deletion_protection", "deletion_protection_enabled", "enable_deletion_protection", "delete_protection",
		"disable_api_termination", "termination_protection", "purge_protection_enabled", "delete_protection_state",
	}, []string{"", "false", "INACTIVE", "DELETE_PROTECTION_DISABLED"}},
	{"turns off deletion protection", []string{"deletion_policy"}, []string{"DELETE"}},
	{"turns off the final snapshot", []string{"skip_final_snapshot"}, []string{"true"}},
	{"turns off the final snapshot", []string{"final_snapshot_identifier", "final_snapshot"}, []string{"", "false"}},
	{"turns off backups", []string{
		"backup_retention_period", "backup_retention_days", "snapshot_retention_limit", "automated_snapshot_retention_period",
		"automatic_backup_retention_days", "point_in_time_recovery.enabled", "point_in_time_recovery_enabled",
		"backup_configuration.enabled", "versioning.enabled", "versioning_enabled", "versioning_configuration.status", "backup_policy.status",
	}, []string{"", "false", "0", "Suspended", "DISABLED"}},
	{"lets a destroy take the contents with it", []string{"force_destroy", "force_delete", "delete_contents_on_destroy"}, []string{"true"}},
	{"lets a destroy skip the recovery window", []string{"recovery_window_in_days"}, []string{"0"}},
}

// removedSafeguards words each safety net that an update removes.
func removedSafeguards(changed *diff.Node) []string {
	var lost []string
	var compare func(path string, before, after *value.Value)
	compare = func(path string, before, after *value.Value) {
		switch {
		case before.IsHidden() || after.IsHidden() || after.Is(value.Unknown):
		case before.Is(value.List) || after.Is(value.List):
			compare(path, before.At(0), after.At(0))
		case before.Is(value.Object) || after.Is(value.Object):
			value.Members(before, after, func(key string, a, b *value.Value) { compare(path+"."+key, a, b) })
		default:
			for _, net := range safeguards {
				if slices.Contains(net.unsafe, after.Str()) && !slices.Contains(net.unsafe, before.Str()) {
					if i := slices.IndexFunc(net.paths, func(p string) bool { return strings.HasSuffix(path, "."+p) }); i >= 0 {
						lost = append(lost, net.removing+" ("+prose.Code(net.paths[i])+")")
					}
				}
			}
		}
	}
	for i := 0; changed != nil && i < len(changed.Children); i++ {
		if n := changed.Children[i]; !strings.HasPrefix(n.Step.Key, "tags") {
			compare("."+n.Step.Key, n.Before, n.After)
		}
	}
	return lost
}
