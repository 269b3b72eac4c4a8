// Package drift decides from a plan's JSON what has really drifted. The tool's
// exit code cannot say: straight after a clean apply most resources of a real
// provider read back differently.
package drift

import (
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
	// OfOthers has, by address, the parts of a resource that other roots manage.
	OfOthers map[string][]plan.Part
	Place    Place
}

type checker struct {
	Rules
	redactor redact.Redactor
	state    *priorState
}

// Check classifies everything that the plan found changed or wants to change.
// A resource is at most one finding; the most severe come first.
func Check(p *plan.Plan, rules Rules, redactor redact.Redactor) *result.Drift {
	c := checker{Rules: rules, redactor: redactor, state: &priorState{plan: p}}
	out := &result.Drift{RefreshOnly: rules.RefreshOnly}
	managed := map[string]bool{}
	for i := range p.Managed {
		managed[p.Managed[i].Address] = true
	}
	var findings []result.Finding
	for _, s := range subjects(p, rules.RefreshOnly) {
		managed[s.entry().Address] = true
		finding, tolerated := c.judge(s)
		if finding != nil {
			findings = append(findings, *finding)
		} else if f := c.absorbed(s); f != nil {
			out.Absorbed = append(out.Absorbed, *f)
		}
		if tolerated != nil {
			out.Tolerated = append(out.Tolerated, *tolerated)
		}
	}
	out.Managed = len(managed)
	out.AddFindings(findings)
	return out
}

// Undone lists the outside changes that applying the plan would undo.
func Undone(p *plan.Plan, redactor redact.Redactor) []result.Finding {
	if len(p.Drift) == 0 {
		return nil
	}
	c := checker{redactor: redactor, state: &priorState{plan: p}}
	var undone []result.Finding
	for _, s := range subjects(p, false) {
		if s.outside == nil || s.planned == nil || s.planned.Action == result.NoOp {
			continue
		}
		if s.isDeleted() && s.planned.Action == result.Create {
			undone = append(undone, *c.finding(s, result.DeletedOutside, nil))
			continue
		}
		if !setsAttributes(s.planned) {
			continue
		}
		outside := c.outsideDifference(s.outside, nil)
		if outside == nil {
			continue
		}
		if n := overlapping(outside, c.plannedDifference(s.planned, nil)); n != nil {
			undone = append(undone, *c.finding(s, result.ChangedOutside, n))
		}
	}
	return undone
}

func (c checker) judge(s subject) (finding, tolerated *result.Finding) {
	whole, ignored := ignoredIn(c.Ignore, s.entry().Address)
	switch {
	case whole:
		return nil, nil
	case s.isDeleted():
		return c.judgeDeleted(s)
	case c.RefreshOnly:
		return c.judgeRefreshed(s, ignored), nil
	}
	return c.judgePlanned(s, ignored)
}

func (c checker) judgeDeleted(s subject) (finding, tolerated *result.Finding) {
	createdAgain := s.planned != nil && s.planned.Action == result.Create
	if c.RefreshOnly || createdAgain {
		return c.finding(s, result.DeletedOutside, nil), nil
	}
	return nil, c.finding(s, result.Tolerated, nil) // it is gone from the code too
}

func (c checker) judgeRefreshed(s subject, ignored []value.Path) *result.Finding {
	outside := c.outsideDifference(s.outside, ignored).Without(isReadBack)
	if n := c.state.unaccounted(s.outside, outside, true); n != nil {
		return c.finding(s, result.ChangedOutside, n)
	}
	return nil
}

func (c checker) judgePlanned(s subject, ignored []value.Path) (finding, tolerated *result.Finding) {
	outside := c.outsideDifference(s.outside, ignored)
	planned := c.plannedDifference(s.planned, ignored)
	undone := overlapping(outside, planned)
	left := c.state.unaccounted(s.outside, apartFrom(outside, planned).Without(isReadBack), false)
	granted := grantsIn(s.entry().Type, left)
	if n := excluding(left, granted); n != nil {
		tolerated = c.finding(s, result.Tolerated, n)
	}

	switch {
	case undone != nil || granted != nil:
		class := result.ChangedOutside
		if undone == nil {
			class = result.UndeclaredAccess
		}
		finding = c.finding(s, class, union(outside, undone, granted))
		finding.Grants = c.grantDigests(finding.Address, granted)
		if finding.Action == result.Update {
			finding.Pending, _ = redact.Names(apartFrom(planned, outside).Without(isReadBack))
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
	case entry.Action == result.Update && len(ignored) > 0: // to set an ignored member of an element, the plan respells the others
		return difference.Without(isReadBack) != nil
	case entry.Action == result.Update:
		return difference != nil
	case entry.Action == result.Replace && len(ignored) > 0:
		return !volatile.ForcedOnlyBy(entry, ignored, c.difference(entry, ignored)) || difference != nil
	}
	return true
}
