package redact

import (
	"cmp"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestRemovedSafeguards(t *testing.T) {
	const (
		protected   = `{"deletion_protection":true}`
		unprotected = `{"deletion_protection":false}`
		versioned   = `{"versioning":[{"enabled":true}]}`
		exposed     = "turns off deletion protection (`deletion_protection`)"
		unversioned = "turns off backups (`versioning.enabled`)"
	)
	for name, c := range map[string]struct{ actions, before, after, unknown, mask, want string }{
		"turned off":       {before: protected, after: unprotected, want: exposed},
		"unset":            {before: protected, after: `{"deletion_protection":null}`, want: exposed},
		"in a block":       {before: versioned, after: `{"versioning":[{"enabled":false}]}`, want: unversioned},
		"its block goes":   {before: versioned, after: `{"versioning":[]}`, want: unversioned},
		"turned on":        {before: unprotected, after: protected},
		"off already":      {before: unprotected, after: `{"deletion_protection":null}`},
		"only shortened":   {before: `{"backup_retention_period":7}`, after: `{"backup_retention_period":1}`},
		"another switch":   {before: `{"logging":[{"enabled":true}]}`, after: `{"logging":[{"enabled":false}]}`},
		"a tag":            {before: `{"tags":` + protected + `}`, after: `{"tags":` + unprotected + `}`},
		"not known yet":    {before: protected, after: `{}`, unknown: protected},
		"a marked value":   {before: protected, after: unprotected, mask: protected, want: "turns off deletion protection (`deletion_protection`)"},
		"not in an update": {actions: "delete,create", before: protected, after: unprotected},
		"two at once": {
			before: `{"force_destroy":false,"skip_final_snapshot":false}`,
			after:  `{"force_destroy":true,"skip_final_snapshot":true}`,
			want:   "lets a destroy take the contents with it (`force_destroy`); turns off the final snapshot (`skip_final_snapshot`)",
		},
	} {
		change := redactChange(t, testkit.Change{
			Actions: cmp.Or(c.actions, "update"), Before: c.before, After: c.after, Unknown: c.unknown, AfterMask: c.mask,
		})
		if got := strings.Join(change.Removes, "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
