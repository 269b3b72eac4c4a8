package redact

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestCauses(t *testing.T) {
	const (
		replace = "delete,create"
		old     = `{"size":1,"zone":"a"}`
		resized = `{"size":2,"zone":"a"}`
	)
	for _, c := range []struct{ actions, after, reason, deposed, forcedBy, want string }{
		{actions: "update", after: resized, want: ""},
		{
			actions: "update", after: old,
			want: "the plan shows no difference; a write-only argument or the provider's private data may change",
		},
		{actions: "delete", want: "removed from the configuration, or the plan destroys everything"},
		{actions: "delete", reason: "delete_because_each_key", want: "its key is no longer in `for_each`"},
		{actions: "delete", reason: "a_later_reason", want: "`a_later_reason`"},
		{actions: "delete", reason: knownSecret, want: "`(sensitive)`"},
		{actions: "delete", deposed: "ab12", want: "left over from a replacement that did not finish"},
		{actions: "forget", want: "leaves the state; the real object stays, unmanaged"},
		{actions: "create,forget", after: resized, want: "a new object is created; the old one stays, unmanaged"},
		{actions: "melt," + knownSecret, want: "tfwarden does not know the actions `melt, (sensitive)`"},
		{actions: replace, after: resized, want: "the plan gives no reason"},
		{actions: replace, after: old, reason: "replace_because_tainted", want: "tainted by an earlier failed apply"},
		{actions: replace, after: resized, forcedBy: "size", want: "cannot be changed in place"},
		{actions: replace, after: resized, forcedBy: "zone", want: "cannot be changed in place, because of `zone`"},
	} {
		change := testkit.Change{Actions: c.actions, Before: old, After: c.after}
		if c.reason != "" {
			change.Extra += `"action_reason":"` + c.reason + `",`
		}
		if c.deposed != "" {
			change.Extra += `"deposed":"` + c.deposed + `",`
		}
		if c.forcedBy != "" {
			change.ExtraChange = `"replace_paths":[["` + c.forcedBy + `"]],`
		}
		if got := redactChange(t, change).Cause; got != c.want {
			t.Errorf("%s: got %q, want %q", c.actions, got, c.want)
		}
	}
}
