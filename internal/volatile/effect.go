package volatile

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Effect is what the rules make of one change.
type Effect struct {
	RuleIDs []string
	Paths   []value.Path
	// Waives says that the change is a replacement which needs no consent.
	Waives bool
	// Recurs says that nothing else changes, but for values that become unknown. Every plan may hold such a change.
	Recurs bool
	// IsAll says that it is an update of nothing else at all. One plan may hold it, and the next not.
	IsAll bool
}

// Effects is what the rules of a root make of a plan.
type Effects struct {
	RuleIDs []string          // of them all, whether or not the plan needs them
	ByKey   map[string]Effect // by plan.Change.Key
}

// Apply finds the rules' effects. isPrecious says which resources are never replaced without consent.
func (r Rules) Apply(p *plan.Plan, isPrecious func(*plan.Change) bool) Effects {
	effects := Effects{RuleIDs: r.IDs(), ByKey: map[string]Effect{}}
	if len(r) == 0 {
		return effects
	}
	for c := range p.Acting() {
		setsValues := c.Action == result.Create || c.Action == result.Update || c.Action == result.Replace
		if matching := r.of(c); setsValues && len(matching) > 0 {
			effects.ByKey[c.Key()] = matching.effectOn(c, isPrecious(c))
		}
	}
	return effects
}

func (r Rules) effectOn(c *plan.Change, isPrecious bool) Effect {
	e := Effect{RuleIDs: r.IDs(), Paths: r.paths()}
	before, after := c.Values()
	whole := diff.Real(before, after)
	if c.Action == result.Create || whole == nil {
		return e
	}
	before, after = c.Values()
	e.Strip(before)
	e.Strip(after)
	rest := diff.Real(before, after)
	e.Waives = !isPrecious && c.Reason == cannotUpdate && ForcedOnlyBy(c, e.Paths, rest)

	staysInPlace := c.PreviousAddress == "" && !c.Imported
	isTouched := slices.ContainsFunc(whole.Places(), func(leaf diff.Leaf) bool { return overlapsAny(e.Paths, leaf.Path) })
	setsMore := rest.Filter(func(leaf diff.Leaf) bool { return !leaf.BecomesUnknown() }) != nil
	e.Recurs = staysInPlace && isTouched && !setsMore && (c.Action == result.Update || e.Waives)
	e.IsAll = e.Recurs && rest == nil && c.Action == result.Update
	return e
}

// cannotUpdate is the reason of a replacement that attributes force, and no taint, flag or trigger.
const cannotUpdate = "replace_because_cannot_update"

// Strip takes the volatile attributes out of one side of the change.
func (e Effect) Strip(side *value.Value) {
	for _, path := range e.Paths {
		if len(path) == 0 && side != nil {
			*side = value.Value{Kind: value.String}
		}
		side.Remove(path)
	}
}

// ForcedOnlyBy reports whether the paths alone force a replacement. rest is the difference without them:
// a provider names all of triggers, though only triggers.timestamp has changed.
func ForcedOnlyBy(c *plan.Change, paths []value.Path, rest *diff.Node) bool {
	var others []value.Path
	for _, leaf := range rest.Places() {
		others = append(others, leaf.Path)
	}
	hasOtherCause := func(forcing value.Path) bool { return !overlapsAny(paths, forcing) || overlapsAny(others, forcing) }
	return c.Action == result.Replace && len(c.ReplacePaths) > 0 && !slices.ContainsFunc(c.ReplacePaths, hasOtherCause)
}

func overlapsAny(paths []value.Path, path value.Path) bool {
	return slices.ContainsFunc(paths, path.Overlaps)
}
