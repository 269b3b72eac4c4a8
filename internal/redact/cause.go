package redact

import (
	"strings"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// reasons words the plan's action_reason.
var reasons = map[string]string{
	"replace_because_tainted":           "tainted by an earlier failed apply",
	"replace_by_request":                "replacement was requested",
	"replace_by_triggers":               "something in its `replace_triggered_by` changes",
	"replace_because_cannot_update":     "cannot be changed in place",
	"delete_because_no_resource_config": "no longer in the configuration",
	"delete_because_no_module":          "its module instance is no longer in the configuration",
	"delete_because_wrong_repetition":   "its `count` or `for_each` was added, removed or swapped",
	"delete_because_count_index":        "its index is beyond the new `count`",
	"delete_because_each_key":           "its key is no longer in `for_each`",
	"delete_because_no_move_target":     "moved to an address that is not in the configuration",
	"delete_because_enabled_false":      "its `enabled` is now false",
}

// cause says in words why a change destroys something. It also explains an
// update that shows no difference.
func (r Redactor) cause(c *plan.Change, described *result.Change) string {
	switch {
	case c.Action == result.Update && len(described.Diff) == 0:
		return "the plan shows no difference; a write-only argument or the provider's private data may change"
	case !c.Action.Destroys():
		return ""
	case c.Action == result.Unknown:
		return "tfwarden does not know the actions " + prose.Code(r.Secrets.Scrub(strings.Join(c.Actions, ", ")))
	case c.Action == result.Forget:
		return "leaves the state; the real object stays, unmanaged"
	case c.Action == result.ForgetCreate:
		return "a new object is created; the old one stays, unmanaged"
	case c.Deposed != "":
		return "left over from a replacement that did not finish"
	}
	reason, known := reasons[c.Reason]
	switch {
	case c.Reason != "" && !known:
		return prose.Code(r.Secrets.Scrub(c.Reason))
	case c.Reason == "" && len(c.ReplacePaths) > 0:
		reason = reasons["replace_because_cannot_update"]
	case c.Reason == "" && c.Action == result.Delete:
		return "removed from the configuration, or the plan destroys everything"
	case c.Reason == "":
		return "the plan gives no reason"
	}
	if len(described.Forces) == 0 && len(c.ReplacePaths) > 0 {
		reason += ", because of " + prose.Code(c.ReplacePaths[0][:1].String())
	}
	return reason
}
