// Package drift decides from a plan's JSON what has really drifted. The tool's
// exit code cannot say: straight after a clean apply most resources of a real
// provider read back differently.
package drift

import (
	"cmp"
	"slices"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/redact"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
	"github.com/tfwarden/tfwarden/internal/volatile"
)

// Rules are the settings of a check.
type Rules struct {
	RefreshOnly bool            // pending code is ignored, and every outside change counts
	Ignore      []config.Ignore // those that concern this root
	Place       Place
}

// subject is one resource instance with its entries in the plan. Either may be nil.
type subject struct{ outside, planned *plan.Change }

func (s subject) entry() *plan.Change { return cmp.Or(s.planned, s.outside) }

type checker struct {
	Rules
	redactor redact.Redactor
	state    *priorState
}

// Check classifies everything that the plan found changed or wants to change.
// A resource is at most one finding; the most severe come first.
func Check(p *plan.Plan, rules Rules, redactor redact.Redactor) *result.Drift {
	c := checker{Rules: rules, redactor: redactor, state: &priorState{resources: p.Managed}}
	out := &result.Drift{RefreshOnly: rules.RefreshOnly}
	managed := map[string]bool{}
	for i := range p.Managed {
		managed[p.Managed[i].Address] = true
	}
	for _, s := range subjects(p, rules.RefreshOnly) {
		managed[s.entry().Address] = true
		finding, tolerated := c.judge(s)
		if finding != nil {
			out.Findings = append(out.Findings, *finding)
		} else if f := c.absorbed(s); f != nil {
			out.Absorbed = append(out.Absorbed, *f)
		}
		if tolerated != nil {
			out.Tolerated = append(out.Tolerated, *tolerated)
		}
	}
	out.Managed = len(managed)
	slices.SortStableFunc(out.Findings, func(a, b result.Finding) int {
		return slices.Index(severities, b.Severity) - slices.Index(severities, a.Severity)
	})
	return out
}

// Undone lists the outside changes that applying the plan would undo.
func Undone(p *plan.Plan, redactor redact.Redactor) []result.Finding {
	c := checker{redactor: redactor}
	var undone []result.Finding
	for _, s := range subjects(p, false) {
		if s.outside == nil || s.planned == nil || s.planned.Action == result.NoOp {
			continue
		}
		if s.outside.Action == result.Delete && s.planned.Action == result.Create {
			undone = append(undone, *c.finding(s, result.DeletedOutside, nil))
			continue
		}
		outside := c.difference(s.outside, nil)
		if outside == nil {
			continue
		}
		if n := overlapping(outside, c.plannedDifference(s.planned, nil)); n != nil {
			undone = append(undone, *c.finding(s, result.ChangedOutside, n))
		}
	}
	return undone
}

func subjects(p *plan.Plan, outsideOnly bool) []subject {
	type key struct{ address, deposed string }
	var all []subject
	index := map[key]int{}
	if !outsideOnly {
		for i := range p.Changes {
			c := &p.Changes[i]
			index[key{c.Address, c.Deposed}] = len(all)
			all = append(all, subject{planned: c})
		}
	}
	for i := range p.Drift {
		c := &p.Drift[i]
		if c.Action == result.NoOp {
			continue
		}
		if at, ok := index[key{c.Address, c.Deposed}]; ok {
			all[at].outside = c
		} else {
			all = append(all, subject{outside: c})
		}
	}
	return all
}

func (c checker) judge(s subject) (finding, tolerated *result.Finding) {
	whole, ignored := ignoredIn(c.Ignore, s.entry())
	if whole {
		return nil, nil
	}
	if s.outside != nil && s.outside.Action == result.Delete {
		createdAgain := s.planned != nil && s.planned.Action == result.Create
		if c.RefreshOnly || createdAgain {
			return c.finding(s, result.DeletedOutside, nil), nil
		}
		return nil, c.finding(s, result.Tolerated, nil) // it is gone from the code too
	}
	outside := c.difference(s.outside, ignored)
	if c.RefreshOnly {
		if n := c.state.unaccounted(s.outside, outside, true); n != nil {
			return c.finding(s, result.ChangedOutside, n), nil
		}
		return nil, nil
	}

	planned := c.plannedDifference(s.planned, ignored)
	undone := overlapping(outside, planned)
	left := c.state.unaccounted(s.outside, apartFrom(outside, planned), false)
	access := left.Filter(func(leaf diff.Leaf) bool {
		return controlsAccess(s.entry().Type, leaf.Path) && !leaf.Reordered && !leaf.After.IsEmpty()
	})
	if n := apartFrom(left, access); n != nil {
		tolerated = c.finding(s, result.Tolerated, n)
	}

	switch {
	case undone != nil || access != nil:
		class := result.ChangedOutside
		if undone == nil {
			class = result.UndeclaredAccess
		}
		finding = c.finding(s, class, undone, access)
		if finding.Action == result.Update {
			finding.Pending, _ = redact.Names(apartFrom(planned, outside))
		}
	case c.isUnapplied(s.planned, planned, ignored):
		finding = c.finding(s, result.Unapplied, planned)
	}
	return finding, tolerated
}

func (c checker) isUnapplied(entry *plan.Change, difference *diff.Node, ignored []value.Path) bool {
	switch {
	case entry == nil || entry.Action == result.NoOp:
		return false
	case entry.Action == result.Update:
		return difference != nil
	case entry.Action == result.Replace && len(ignored) > 0:
		return !volatile.ForcedOnlyBy(entry, ignored, c.difference(entry, ignored)) || difference != nil
	}
	return true
}

// difference compares the two sides of an entry, less what is ignored. It has the real values: only finding may show it.
func (c checker) difference(entry *plan.Change, ignored []value.Path) *diff.Node {
	if entry == nil {
		return nil
	}
	before, after := entry.Values()
	if value.Alike(before, after) {
		return nil
	}
	c.redactor.Flag(entry, before, after) // while the names that say what is secret are still there
	for _, path := range ignored {
		before.Remove(path)
		after.Remove(path)
	}
	// Against an empty collection, unlike null, each element is a difference of its own.
	value.Members(before, after, func(_ string, a, b *value.Value) {
		isCollection := b.Is(value.List) || b.Is(value.Object)
		if a.Is(value.Null) && isCollection {
			a.Kind = b.Kind
		}
	})
	return diff.Real(before, after)
}

// plannedDifference is what the plan sets on a resource that stays. An
// attribute that only becomes unknown follows from some other change.
func (c checker) plannedDifference(entry *plan.Change, ignored []value.Path) *diff.Node {
	if entry == nil {
		return nil
	}
	if entry.Action != result.Update && entry.Action != result.Replace {
		return nil
	}
	return c.difference(entry, ignored).Filter(func(leaf diff.Leaf) bool { return !leaf.BecomesUnknown() })
}

// overlapping keeps the leaves of n that touch a leaf of other.
func overlapping(n, other *diff.Node) *diff.Node { return n.Filter(touches(other)) }

// apartFrom keeps the leaves of n that touch no leaf of other.
func apartFrom(n, other *diff.Node) *diff.Node {
	touchesOther := touches(other)
	return n.Filter(func(leaf diff.Leaf) bool { return !touchesOther(leaf) })
}

// touches returns a test of whether a leaf's path overlaps that of a leaf of n.
func touches(n *diff.Node) func(diff.Leaf) bool {
	var places []value.Path
	seen := map[string]bool{}
	for _, place := range n.Places() {
		places = append(places, place.Path)
		seen[place.Path.String()] = true
	}
	return func(leaf diff.Leaf) bool {
		return seen[leaf.Path.Unindexed().String()] || slices.ContainsFunc(places, leaf.Path.Overlaps)
	}
}

func (c checker) finding(s subject, class result.Class, differences ...*diff.Node) *result.Finding {
	entry := s.entry()
	f := &result.Finding{Address: entry.Address, Provider: entry.Provider, Class: class}
	if s.planned != nil {
		f.Action = s.planned.Action
	}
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
	f.Severity, f.Access = severity(entry.Type, f, leaves)
	if c.Place.Root != "" {
		f.WaysOut = c.Place.waysOut(f, shownPaths)
	}
	return f
}
