package drift

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/access"
	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// finding turns differences with real values into what may be shown. Any of them may be nil.
func (c checker) finding(s subject, class result.Class, differences ...*diff.Node) *result.Finding {
	entry := s.entry()
	f := &result.Finding{Address: entry.Address, Provider: entry.Provider, Class: class}
	if s.planned != nil {
		f.Action = s.planned.Action
	}
	differences = slices.DeleteFunc(differences, func(n *diff.Node) bool { return n == nil })
	var (
		leaves     []diff.Leaf
		shownPaths []value.Path
	)
	for _, n := range differences {
		leaves = append(leaves, n.Places()...)
		shown := c.redactor.Show(entry.Address, n)
		f.Attributes = append(f.Attributes, shown.Attributes...)
		f.Diff = append(f.Diff, shown.Lines...)
		shownPaths = append(shownPaths, shown.Paths...)
	}
	if class == result.Tolerated {
		return f
	}
	f.Widenings = c.widenings(s, class, differences)
	f.Severity, f.Access = severity(entry.Type, f, leaves)
	if class == result.UndeclaredAccess {
		f.Policies = c.policyDigests(entry.Address, differences)
	}
	if c.Place.Root != "" {
		f.WaysOut = c.Place.waysOut(f, shownPaths, c.code(entry, class, differences))
	}
	return f
}

// widenings says what the outside change lets whom do. Code that was never applied has let nobody do anything.
func (c checker) widenings(s subject, class result.Class, differences []*diff.Node) []result.Widening {
	entry := s.entry()
	switch class {
	case result.Unapplied:
		return nil
	case result.DeletedOutside:
		before, _ := c.redactor.Values(s.outside)
		return c.redactor.Widenings(entry.Address, access.Change{Type: entry.Type, Before: before})
	}
	var all []result.Widening
	for _, n := range differences {
		change := changeOf(entry.Type, n)
		c.state.addManagedParts(change.Before, entry.Type, n)
		all = append(all, c.redactor.Widenings(entry.Address, change)...)
	}
	slices.SortStableFunc(all, func(a, b result.Widening) int { return b.Level.Rank() - a.Level.Rank() })
	return slices.Compact(all)
}

// code is what the resource's block would need to keep an outside change.
func (c checker) code(entry *plan.Change, class result.Class, differences []*diff.Node) []string {
	if class == result.Unapplied {
		return nil
	}
	var items []string
	for _, n := range differences {
		items = append(items, c.redactor.Code(entry.Address, n)...)
	}
	for i, item := range items {
		if rest, isObject := strings.CutPrefix(item, "object = "); isObject && entry.Type == "kubernetes_manifest" {
			items[i] = "manifest = " + rest // object is how the cluster has it
		}
	}
	return items
}
