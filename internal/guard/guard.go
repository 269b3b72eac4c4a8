// Package guard decides which destroys may go ahead, and says what the others
// still need.
package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// Case is everything that the guard judges a root by, apart from its changes.
// The maps are by result.Change.Key.
type Case struct {
	Rules
	Standing []string          // the addresses in allow-destroy
	Reviewed map[string]string // where a destroy passed the guard before, and so has consent
	Approved map[string]string // who approved a destroy, or by AccessKey a change's access
	Waived   map[string]bool   // the replacements that only volatile attributes force
	// WaivedOnceMerged is Waived by the change's own rules.
	WaivedOnceMerged map[string]bool
	Why              string // why the others have no approval

	ConfigName    string
	ConsentFile   result.HelpFile // for the lines to paste
	PullRequest   int             // that a pasted entry is for; 0 if there is none
	Merged        bool            // the change is merged, so consent can only come in another
	NamesState    bool            // the root's name may be another environment's too, so a pasted entry names the state
	DefaultReason string          // for a pasted entry, which it makes new: "intended in pull request 12"
}

// Judge rules on every destroy of the root, and adds the help for what it blocks.
func Judge(root *result.Root, c Case) {
	consent := c.consent(root)
	counted := c.countedConsent(root, consent)
	var lacking []*result.Change // the destroys without consent
	needsApproval := false
	allApproved := true
	for i := range root.Changes {
		change := &root.Changes[i]
		if !change.Action.Destroys() {
			continue
		}
		change.HoldsData = holdsData(change.Type)
		change.IsRoutine = c.isRoutine(change)
		if change.WaitsIn != 0 {
			change.Ruling = fmt.Sprintf("passed the guard in pull request %d", change.WaitsIn)
			continue
		}
		protected := c.protects(change)
		approver := c.Approved[change.Key()]
		if approver == "" {
			allApproved = false
		}

		ruling := cmp.Or(consent[change.Address], counted.rulings[change.Key()], c.Reviewed[change.Key()])
		ruling = cmp.Or(ruling, c.exemption(change))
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
			root.Guard.UsesApproval = true
			ruling = addLine(ruling, "protected; approved by "+prose.Code(approver))
		}
		change.Ruling = ruling
	}
	for _, limit := range c.exceededLimits(root) {
		if allApproved {
			root.Guard.UsesApproval = true
			root.Notes = append(root.Notes, limit+" It is approved.")
		} else {
			needsApproval = true
			root.Guard.Denials = append(root.Guard.Denials, limit+" That needs an approver.")
		}
	}
	if c.judgeAccess(root) {
		needsApproval = true
	}
	c.advise(root, lacking, needsApproval)
	explainMiscounts(root, counted.miscounts, lacking)
}

// NeedsApproval reports whether approvals can change the verdict.
func (r Rules) NeedsApproval(root *result.Root) bool {
	return len(r.exceededLimits(root)) > 0 || slices.ContainsFunc(root.Own().Changes, func(c result.Change) bool {
		return r.ProtectAccess && c.HasBroadAccess() || c.Action.Destroys() && r.protects(&c)
	})
}

// exemption says why a destroy needs no consent, or is "".
func (c Case) exemption(change *result.Change) string {
	switch {
	case c.isDisposable(change):
		return "disposable"
	case c.isRoutine(change):
		return "only volatile attributes force it"
	}
	return ""
}

func (c Case) isRoutine(change *result.Change) bool {
	return c.Waived[change.Key()] && !c.IsPrecious(change)
}

// IsPrecious reports whether a resource is protected or holds data.
func (r Rules) IsPrecious(c *result.Change) bool { return holdsData(c.Type) || r.protects(c) }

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
	if c.Action == result.Unknown || r.protects(c) || !address.Match(r.Disposable, c.Address) {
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
	own := root.Own()
	check(result.Count(own.Changes).Replace, "replacement", "max-replace", r.MaxReplace)
	check(own.Destroys(), "destroy", "max-destroy", r.MaxDestroy)
	return limits
}

func addLine(text, line string) string { return strings.TrimPrefix(text+"\n"+line, "\n") }
