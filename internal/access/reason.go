package access

import "slices"

// This file words what the conditions and denials have to do with a gap.

// plainCondition is the attribute in which Google, Azure and EventBridge have a binding's one condition.
const plainCondition = "condition"

func (w wording) reason(g gap) string {
	changed := sharingKeys(g.lost, g.conditions)
	dropped := filter(g.lost, func(c condition) bool { return !c.hasKeyOf(g.conditions) })
	switch {
	case g.denies && len(dropped) > 0:
		return " in every case: the denial now depends on " + w.keys(dropped)
	case g.denies && len(changed) > 0:
		return " in as many cases: the condition on " + w.keys(changed) + " changes" + after(" to ", w.values(changed))
	case len(dropped) == 1 && dropped[0].name.key == plainCondition:
		return " without its condition"
	case len(dropped) > 0:
		return " without the condition " + w.keys(dropped)
	case len(changed) == 1 && changed[0].name.key == plainCondition:
		return " under another condition" + after(", now ", w.values(g.conditions))
	case len(changed) > 0:
		return " under a wider condition on " + w.keys(changed) + after(", now ", w.values(sharingKeys(g.conditions, changed)))
	}
	return after(", depending on ", w.keys(g.conditions))
}

func exception(g gap) string {
	if g.isTamedByDenials() {
		return ", except where its `Deny` applies"
	}
	return ""
}

func (c condition) hasKeyOf(others []condition) bool {
	return slices.ContainsFunc(others, func(other condition) bool { return other.name.key == c.name.key })
}

func sharingKeys(conditions, others []condition) []condition {
	return filter(conditions, func(c condition) bool { return c.hasKeyOf(others) })
}

func (w wording) keys(conditions []condition) string {
	var names []term
	for _, c := range conditions {
		names = append(names, c.name)
	}
	return w.terms(names, "a condition")
}

func (w wording) values(conditions []condition) string {
	var values []term
	for _, c := range conditions {
		values = append(values, c.values...)
	}
	return w.terms(values, "a value")
}
