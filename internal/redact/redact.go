// Package redact turns a plan into the redacted changes of a result. It is
// the one way from a plan's values to anything that is shown.
package redact

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/value"
)

// maxAttributes is how many changed places of one resource are given one by
// one. The diff has them all.
const maxAttributes = 50

// Redactor redacts with a set of secrets that must already hold the plan's own.
type Redactor struct{ Secrets *secret.Set }

// Plan fills in what the plan does.
func (r Redactor) Plan(p *plan.Plan, root *result.Root) {
	masked := true
	for i := range p.Changes {
		if c := &p.Changes[i]; c.Acts() {
			root.Changes = append(root.Changes, r.resource(c))
			masked = masked && c.Masked()
		}
	}
	for i := range p.Outputs {
		c := &p.Outputs[i]
		lines := r.Printer().Named(c.Address, diff.Visible(r.outputValues(c)))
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

// Values returns both sides of a change with every secret Hidden.
func (r Redactor) Values(c *plan.Change) (before, after *value.Value) {
	before, after = c.Values()
	r.Secrets.Hide(before)
	r.Secrets.Hide(after)
	return before, after
}

// Printer prints differences between what Values returns.
func (r Redactor) Printer() diff.Printer { return diff.Printer{Scrub: r.Secrets.ScrubValue} }

// Attributes lists the changed places under n with their old and new values.
func (r Redactor) Attributes(n *diff.Node) []result.Attribute {
	leaves := n.Leaves()
	attributes := make([]result.Attribute, min(len(leaves), maxAttributes))
	for i := range attributes {
		before, after := r.Printer().Brief(leaves[i].Node)
		attributes[i] = result.Attribute{Path: leaves[i].Path.String(), Old: before, New: after}
	}
	return attributes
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

func (r Redactor) resource(c *plan.Change) result.Change {
	out := result.Change{
		Address:   c.Address,
		Group:     address.Group(c.Address),
		Type:      c.Type,
		Action:    c.Action,
		Deposed:   c.Deposed,
		MovedFrom: c.PreviousAddress,
		Imported:  c.Imported,
	}
	before, after := r.Values(c)
	if c.Imported {
		out.ImportID = r.importID(c, before)
	}
	if c.Action == result.NoOp {
		return out
	}
	changed := diff.Visible(before, after)
	printer := r.Printer()
	printer.Forces = c.ReplacePaths[:min(len(c.ReplacePaths), maxAttributes)]
	printer.Replacing = c.Action == result.Replace
	out.Diff = printer.Attributes(changed)
	out.Attributes = changedNames(changed, printer.Replacing)
	if len(printer.Forces) > 0 {
		out.Forces = r.attributesAt(printer.Forces, changed)
		if len(out.Forces) == 0 { // even null against "" can force it
			out.Forces = r.attributesAt(printer.Forces, diff.Exact(before, after))
		}
	}
	out.Cause = r.cause(c, &out)
	if c.Action == result.Update {
		out.Removes = removedSafeguards(changed)
	}
	return out
}

// changedNames lists the attributes that change. In a replacement it is no news
// that some become unknown, unless nothing else changes.
func changedNames(changed *diff.Node, replacing bool) []string {
	known, unknown := Names(changed)
	if replacing && len(known) > 0 {
		return known
	}
	return slices.Concat(known, unknown)
}

// attributesAt is Attributes for the places that overlap one of the paths.
func (r Redactor) attributesAt(paths []value.Path, n *diff.Node) []result.Attribute {
	return r.Attributes(n.Filter(func(leaf diff.Leaf) bool {
		return len(leaf.Path) > 0 && slices.ContainsFunc(paths, leaf.Path.Overlaps)
	}))
}

// importID hides an id that is one of the resource's secrets, however short:
// a random_password is imported by the password itself.
func (r Redactor) importID(c *plan.Change, imported *value.Value) string {
	id := r.Secrets.ScrubValue(c.ImportID)
	imported.Walk(func(v *value.Value) bool {
		if v.Hidden && v.Text != "" && strings.Contains(c.ImportID, v.Text) {
			id = secret.Placeholder
		}
		return true
	})
	return id
}

func (r Redactor) outputValues(c *plan.Change) (before, after *value.Value) {
	before, after = r.Values(c)
	if secret.Named(c.Address) {
		before.Hidden = !before.IsNull()
		after.Hidden = !after.IsNull()
	}
	return before, after
}

func (r Redactor) invocation(c *plan.Change) result.Change {
	out := result.Change{Address: c.Address, Group: address.Group(c.Address), Type: c.Type, Action: c.Action}
	out.Diff = r.Printer().Attributes(diff.Visible(r.Values(c)))
	if c.Reason != "" {
		out.Cause = "triggered by " + prose.Code(c.Reason)
	}
	return out
}
