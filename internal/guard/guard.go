// Package guard decides which destroys may go ahead, and says what the others
// still need.
package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// Case is everything that the guard judges a root by, apart from its changes.
// The maps are by result.Change.Key.
type Case struct {
	Rules
	Standing []string          // the addresses in allow-destroy
	Reviewed map[string]string // where a destroy passed the guard before, and so has consent
	Approved map[string]string // who approved a destroy
	Why      string            // why the others have no approval

	ConfigName    string // for the lines to paste
	DefaultReason string // for a pasted entry, which it makes new: "intended in pull request 12"
}

// Judge rules on every destroy of the root, and adds the help for what it blocks.
func Judge(root *result.Root, c Case) {
	consent := c.consent(root.Name)
	var lacking []*result.Change // the destroys without consent
	needsApproval := false
	allApproved := true
	for i := range root.Changes {
		change := &root.Changes[i]
		if !change.Action.Destroys() {
			continue
		}
		change.HoldsData = holdsData(change.Type)
		protected := c.protects(change)
		approver := c.Approved[change.Key()]
		if approver == "" {
			allApproved = false
		}

		ruling := cmp.Or(consent[change.Address], c.Reviewed[change.Key()])
		if ruling == "" && !protected && c.isDisposable(change) {
			ruling = "disposable"
		}
		if ruling == "" {
			change.Blocked = true
			lacking = append(lacking, change)
		}
		switch {
		case protected && approver == "":
			change.Blocked = true
			needsApproval = true
			ruling = addLine(ruling, "protected: needs an approver too")
		case protected:
			ruling = addLine(ruling, "protected; approved by "+prose.Code(approver))
		}
		change.Ruling = ruling
	}
	for _, limit := range c.exceededLimits(root) {
		if allApproved {
			root.Notes = append(root.Notes, limit+" It is approved.")
		} else {
			needsApproval = true
			root.Guard.Denials = append(root.Guard.Denials, limit+" That needs an approver.")
		}
	}
	c.advise(root, lacking, needsApproval)
}

// NeedsApproval reports whether approvals can change the verdict.
func (r Rules) NeedsApproval(root *result.Root) bool {
	return len(r.exceededLimits(root)) > 0 || slices.ContainsFunc(root.Changes, func(c result.Change) bool {
		return c.Action.Destroys() && r.protects(&c)
	})
}

// consent says, by exact address, where its consent comes from.
func (c Case) consent(root string) map[string]string {
	rulings := map[string]string{}
	for _, address := range c.Standing {
		rulings[address] = "standing consent in `allow-destroy`"
	}
	for _, entry := range entriesOf(c.Fresh, root) {
		ruling := "allowed"
		if entry.Reason != "" {
			ruling += ": " + strings.Join(strings.Fields(entry.Reason), " ")
		}
		rulings[entry.Address] = ruling
	}
	return rulings
}

// entriesOf returns the entries that name an address in the root.
func entriesOf(entries []config.Allow, root string) []config.Allow {
	name := config.RootName(root)
	return slices.DeleteFunc(slices.Clone(entries), func(e config.Allow) bool { return e.Removed || e.Root != name })
}

// protects looks at the previous address too: a resource that is moved and
// destroyed in one plan is destroyed under its new name.
func (r Rules) protects(c *result.Change) bool {
	if r.ProtectStateful && holdsData(c.Type) {
		return true
	}
	return address.Match(r.Protect, c.Address) || address.Match(r.Protect, c.MovedFrom)
}

// isDisposable needs both addresses to match, so that nothing can be moved into a pattern.
func (r Rules) isDisposable(c *result.Change) bool {
	if c.Action == result.Unknown || !address.Match(r.Disposable, c.Address) {
		return false
	}
	return c.MovedFrom == "" || address.Match(r.Disposable, c.MovedFrom)
}

func (r Rules) exceededLimits(root *result.Root) []string {
	var limits []string
	check := func(n int, noun, key string, limit *int) {
		if limit != nil && n > *limit {
			limits = append(limits, fmt.Sprintf("The plan has %s, and `%s` is %d.", prose.Plural(n, noun), key, *limit))
		}
	}
	check(result.Count(root.Changes).Replace, "replacement", "max-replace", r.MaxReplace)
	check(root.Destroys(), "destroy", "max-destroy", r.MaxDestroy)
	return limits
}

func addLine(text, line string) string { return strings.TrimPrefix(text+"\n"+line, "\n") }

// JudgeRemoval rules on a root that the change deletes.
func JudgeRemoval(root *result.Root, c Case) {
	const what = "Deleting a root destroys nothing: whatever its state still holds lives on, unmanaged and unseen."
	if slices.ContainsFunc(c.Fresh, func(e config.Allow) bool { return e.Removed && e.Root == config.RootName(root.Name) }) {
		root.Notes = append(root.Notes, what+" It has consent.")
		return
	}
	root.Guard.Denials = append(root.Guard.Denials, what+" Destroy or move its resources in an earlier change.")
	help := c.allowListHelp()
	help.Items = []string{c.allowEntry(root.Name, "removed: true")}
	root.Guard.Help = append(root.Guard.Help, help)
}
