package access

import "slices"

// This file says what the denials of a document take from an Allow with single terms. Only those of its own document
// count: another resource may overwrite the policy, or show a stale copy. One that covers only a part takes nothing.

// isFenced reports whether a denial keeps all but some callers from what is otherwise public.
func (p permission) isFenced() bool {
	isWayIn := func(c condition) bool { return !c.isNegated() || p.dialect.isPublic(p.who, []condition{c.opposite()}) }
	return slices.ContainsFunc(p.denials, func(denial permission) bool {
		sparesOnlySome := denial.who.except && !slices.ContainsFunc(denial.who.terms, isPublicTerm)
		reachesCallers := sparesOnlySome || denial.who.covers(p.who, nil)
		// A request gets past a denial by failing any one of its conditions.
		return reachesCallers && denial.coversRequests(p) && !slices.ContainsFunc(denial.conditions, isWayIn)
	})
}

func isPublicTerm(principal term) bool { return isPublicPrincipal(setOf([]term{principal}), nil) }

// neverAllows reports whether a denial without conditions takes an action away, wherever p allows it.
func (p permission) neverAllows(action string) bool {
	p.what = setOf([]term{{key: action}})
	return slices.ContainsFunc(p.denials, func(denial permission) bool {
		return len(denial.conditions) == 0 && denial.who.covers(p.who, nil) && denial.coversRequests(p)
	})
}

// demandedByDenials returns the conditions that a request must meet so as not to be denied.
func (p permission) demandedByDenials() []condition {
	var demanded []condition
	for _, denial := range p.denials {
		hasOneException := len(denial.conditions) == 1 && denial.conditions[0].isNegated()
		if hasOneException && denial.who.covers(p.who, nil) && denial.coversRequests(p) {
			demanded = append(demanded, denial.conditions[0].opposite())
		}
	}
	return demanded
}

// coversRequests compares actions and resources.
func (p permission) coversRequests(single permission) bool {
	return p.what.covers(single.what, nil) && p.on.covers(single.on, nil)
}

// isTamedByDenials reports whether it would be public or administrator access without them.
func (p permission) isTamedByDenials() bool {
	alone := p
	alone.denials = nil
	return len(p.denials) > 0 && alone.level().IsBroad() && !p.level().IsBroad()
}
