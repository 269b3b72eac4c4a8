// Package redact turns a plan into the redacted changes of a result. It is
// the one way from a plan's values to anything that is shown.
package redact

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/access"
	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Redactor redacts with a set of secrets that must already hold the plan's own.
type Redactor struct {
	Secrets *secret.Set
	Reasons *Reasons // nil if nobody asks why
}

// Plan fills in what the plan does.
func (r Redactor) Plan(p *plan.Plan, root *result.Root) {
	var entries []*access.Entry
	survey := planSurvey{providers: p.Providers()}
	masked := true
	root.Changes = slices.Grow(root.Changes, p.CountActing())
	for i := range p.Changes {
		if c := &p.Changes[i]; c.Acts() {
			before, after := r.Values(c)
			root.Changes = append(root.Changes, r.resource(c, before, after))
			entries = append(entries, survey.add(c, before, after))
			masked = masked && c.Masked()
		}
	}
	survey.settleDoubts(p.Changes)
	for i, entry := range entries {
		if entry != nil {
			root.Changes[i].Access = entry.Widenings(r.printer(root.Changes[i].Address).Scrub)
		}
	}
	for i := range p.Outputs {
		c := &p.Outputs[i]
		lines := r.printer(c.Address).Named(c.Address, diff.Visible(r.Values(c)))
		root.Outputs = append(root.Outputs, result.Change{Address: c.Address, Action: c.Action, Diff: lines})
	}
	for i := range p.Invocations {
		root.Invocations = append(root.Invocations, r.invocation(&p.Invocations[i]))
	}
	root.Reads = p.Reads
	root.Deferred = p.Deferred
	if !masked {
		root.Notes = append(root.Notes, "This plan does not say which values are sensitive, so none is shown. "+
			"Terraform 0.15 and later do.")
	}
	for _, check := range p.Checks {
		root.Warnings = append(root.Warnings, r.failedCheck(check))
	}
}

func (r Redactor) failedCheck(check plan.Check) string {
	warning := "Check " + prose.Code(check.Address) + " failed"
	if len(check.Messages) > 0 {
		warning += ": " + r.Secrets.Scrub(strings.Join(check.Messages, "; "))
	}
	return warning
}

// Values returns both sides of a change, real but with every secret flagged.
func (r Redactor) Values(c *plan.Change) (before, after *value.Value) {
	before, after = c.Values()
	r.Flag(c, before, after)
	return before, after
}

// Flag flags the secrets in the sides of a change that the plan does not mark.
func (r Redactor) Flag(c *plan.Change, sides ...*value.Value) {
	owner := secret.Owner{Type: c.Type}
	if c.Type == "" {
		owner.Name = c.Address
	}
	for _, side := range sides {
		r.Secrets.Hide(side, owner)
	}
}

// Shown is a difference between flagged values, as it may be shown.
type Shown struct {
	Lines      []string
	Attributes []result.Attribute // the changed places, with their old and new values
	Paths      []value.Path       // of all those places, unindexed
}

// Show takes a difference of the resource at the address, which may be a diff.Real one.
func (r Redactor) Show(address string, n *diff.Node) Shown {
	printer := r.printer(address)
	n = n.Concealed(printer.Scrub)
	shown := Shown{Lines: printer.Attributes(n), Attributes: attributes(printer, n)}
	for _, leaf := range n.Places() {
		shown.Paths = append(shown.Paths, leaf.Path)
	}
	return shown
}

// Code takes what Show does, and writes its new side as HCL.
func (r Redactor) Code(address string, n *diff.Node) []string {
	printer := r.printer(address)
	return printer.Code(n.Concealed(printer.Scrub))
}

// Widenings words what a change of flagged values lets whom do.
func (r Redactor) Widenings(address string, c access.Change) []result.Widening {
	return access.Widenings(c, r.printer(address).Scrub)
}

func (r Redactor) printer(address string) diff.Printer {
	note := func(why value.Why) { r.Reasons.add(address, why) }
	scrub := func(text string) string {
		scrubbed, why := r.Secrets.ScrubValue(text)
		note(why)
		return scrubbed
	}
	return diff.Printer{Scrub: scrub, ScrubKnown: r.Secrets.ScrubKnown, IsMasked: r.Secrets.MatchesPattern, Withheld: note}
}

// attributes takes a tree that is concealed.
func attributes(printer diff.Printer, n *diff.Node) []result.Attribute {
	listed := []result.Attribute{}
	for i, leaf := range n.Leaves() {
		if i == result.MaxAttributes {
			break
		}
		before, after := printer.Brief(leaf.Node)
		listed = append(listed, result.Attribute{Path: leaf.Path.String(), Old: before, New: after})
	}
	return listed
}

// Names lists the attributes that get a known value, and those that become unknown.
func Names(n *diff.Node) (known, unknown []string) {
	if n == nil {
		return nil, nil
	}
	for _, child := range n.Children {
		if child.BecomesUnknown() {
			unknown = append(unknown, child.Step.Key)
		} else {
			known = append(known, child.Step.Key)
		}
	}
	return known, unknown
}

func (r Redactor) resource(c *plan.Change, before, after *value.Value) result.Change {
	out := result.Change{
		Address:   c.Address,
		Group:     address.Group(c.Address),
		Type:      c.Type,
		Action:    c.Action,
		Deposed:   c.Deposed,
		MovedFrom: c.PreviousAddress,
		Imported:  c.Imported,
		Module:    address.Module(c.Address, 1),
		Name:      r.ownName(c.Type, before, after),
	}
	if c.Imported {
		out.ImportID = r.importID(c, before)
	}
	if c.Action == result.NoOp {
		return out
	}
	changed := diff.Visible(before, after)
	printer := r.printer(c.Address)
	printer.Forces = c.ReplacePaths[:min(len(c.ReplacePaths), result.MaxAttributes)]
	printer.Replacing = c.Action == result.Replace
	out.Diff = printer.Attributes(changed)
	out.Attributes = changedNames(changed, printer.Replacing)
	if len(printer.Forces) > 0 {
		out.Forces = forcing(printer, changed)
		if len(out.Forces) == 0 { // even null against "" can force it
			out.Forces = forcing(printer, diff.Exact(before, after))
		}
	}
	out.Cause = r.cause(c, &out)
	if c.Action == result.Update {
		out.Removes = removedSafeguards(before, after)
	}
	return out
}

// changedNames lists the attributes that change. In a replacement it is no news
// that some become unknown, unless nothing else changes.
func changedNames(changed *diff.Node, replacing bool) []string {
	known, unknown := Names(changed.WithoutRepeats())
	if replacing && len(known) > 0 {
		return known
	}
	return slices.Concat(known, unknown)
}

// forcing lists the changed places that force a replacement.
func forcing(printer diff.Printer, n *diff.Node) []result.Attribute {
	n = n.Filter(func(leaf diff.Leaf) bool {
		return len(leaf.Path) > 0 && slices.ContainsFunc(printer.Forces, leaf.Path.Overlaps)
	})
	return attributes(printer, n.Concealed(printer.Scrub))
}

// importID hides an id that holds one of the resource's secrets, however short:
// a random_password is imported by the password itself.
func (r Redactor) importID(c *plan.Change, imported *value.Value) string {
	id := r.printer(c.Address).Scrub(c.ImportID)
	imported.Walk(func(v *value.Value) bool {
		if v.IsConcealed() && v.Text != "" && strings.Contains(c.ImportID, v.Text) {
			id = secret.Placeholder
		}
		return true
	})
	return id
}

func (r Redactor) invocation(c *plan.Change) result.Change {
	out := result.Change{Address: c.Address, Group: address.Group(c.Address), Type: c.Type, Action: c.Action}
	out.Diff = r.printer(c.Address).Attributes(diff.Visible(r.Values(c)))
	if c.Reason != "" {
		out.Cause = "triggered by " + prose.Code(c.Reason)
	}
	return out
}
