package redact

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/value"
)

// safeguard is a setting that stands between a resource and the loss of its data.
type safeguard struct {
	removing string
	paths    []string // the last keys of the setting's path
	unsafe   []string // its values without the safeguard; "" is unset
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
		"backup_configuration.enabled", "versioning.enabled", "versioning_enabled", "versioning_configuration.status",
		"backup_policy.status",
	}, []string{"", "false", "0", "Suspended", "DISABLED"}},
	{"lets a destroy take the contents with it", []string{
		"force_destroy", "force_delete", "delete_contents_on_destroy",
	}, []string{"true"}},
	{"lets a destroy skip the recovery window", []string{"recovery_window_in_days"}, []string{"0"}},
}

// removedSafeguards words each safeguard that an update removes. It goes by the real
// values, marked ones too: its words are our own, and tell no more than that.
func removedSafeguards(before, after *value.Value) []string {
	var removed []string
	value.Members(before, after, func(key string, a, b *value.Value) {
		if !strings.HasPrefix(key, "tags") && !value.Alike(a, b) {
			removed = appendRemoved(removed, "."+key, a, b)
		}
	})
	return removed
}

// appendRemoved adds the safeguards that are removed at path or below it. A list
// is taken for a block, so only its first element counts.
func appendRemoved(removed []string, path string, before, after *value.Value) []string {
	switch {
	case after.Is(value.Unknown):
		return removed
	case before.Is(value.List) || after.Is(value.List):
		return appendRemoved(removed, path, before.At(0), after.At(0))
	case before.Is(value.Object) || after.Is(value.Object):
		value.Members(before, after, func(key string, a, b *value.Value) {
			removed = appendRemoved(removed, path+"."+key, a, b)
		})
		return removed
	}
	for _, s := range safeguards {
		becomesUnsafe := slices.Contains(s.unsafe, after.Str()) && !slices.Contains(s.unsafe, before.Str())
		if !becomesUnsafe {
			continue
		}
		if i := slices.IndexFunc(s.paths, func(p string) bool { return strings.HasSuffix(path, "."+p) }); i >= 0 {
			removed = append(removed, s.removing+" ("+prose.Code(s.paths[i])+")")
		}
	}
	return removed
}
