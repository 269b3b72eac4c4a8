// Package guard decides which destroys may go ahead.
package guard

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Judge blocks every destroy of the root whose exact address is not allowed.
func Judge(root *result.Root, allowed []string) {
	var blocked []string
	for i := range root.Changes {
		switch c := &root.Changes[i]; {
		case !c.Action.Destroys():
		case slices.Contains(allowed, c.Address):
			c.Ruling = "standing consent in `allow-destroy`"
		default:
			c.Blocked, blocked = true, append(blocked, c.Address)
		}
	}
	if len(blocked) > 0 {
		root.Guard.Help = []result.Help{{Text: "If this is intended, add to `allow-destroy`:", Items: slices.Compact(blocked)}}
	}
}
