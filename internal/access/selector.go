package access

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// selector picks the pods or namespaces that meet all its requirements. Without any it picks all.
type selector []requirement

// requirement is on one label.
type requirement struct {
	label    term
	operator string // In, NotIn, Exists or DoesNotExist
	values   []term
}

func readSelector(block place, path string) selector {
	var s selector
	for _, label := range block.members(path + ".match_labels") {
		s = append(s, requirement{label: label.name(), operator: "In", values: []term{label.term()}})
	}
	for _, expression := range block.all(path + ".match_expressions") {
		expression = expression.alone()
		r := requirement{label: setOf(expression.terms("key")).terms[0], operator: expression.first("operator"), values: expression.terms("values")}
		r.label.unknown = r.label.unknown || expression.value.Is(value.Unknown) || r.operator == ""
		r.label.hidden = r.label.hidden || slices.ContainsFunc(expression.terms("operator"), func(t term) bool { return t.hidden })
		s = append(s, r)
	}
	return s
}

// covers reports whether s picks all that the other does.
func (s selector) covers(other selector) bool {
	return !slices.ContainsFunc(s, func(r requirement) bool { return !slices.ContainsFunc(other, r.followsFrom) })
}

func (r requirement) followsFrom(other requirement) bool {
	if r.label.key != other.label.key || r.term().unknown || other.term().unknown {
		return false
	}
	lacking := uncoveredTerms(other.values, r.values, nil)
	switch other.operator + " to " + r.operator {
	case "In to In":
		return len(lacking) == 0
	case "In to NotIn":
		return len(lacking) == len(other.values)
	case "NotIn to NotIn":
		return len(uncoveredTerms(r.values, other.values, nil)) == 0
	case "In to Exists", "Exists to Exists", "DoesNotExist to DoesNotExist", "DoesNotExist to NotIn":
		return true
	}
	return false
}

// term spells a requirement as kubectl does.
func (r requirement) term() term {
	values := joined(",", r.values...)
	switch {
	case r.operator == "Exists":
		return r.label
	case r.operator == "DoesNotExist":
		return joined("", literal("!"), r.label)
	case r.operator == "In" && len(r.values) == 1:
		return joined("=", r.label, values)
	}
	return joined("", r.label, literal(" "+strings.ToLower(r.operator)+" ("), values, literal(")"))
}

func (s selector) term() term {
	var parts []term
	for _, r := range s {
		parts = append(parts, r.term())
	}
	return joined(",", parts...)
}

// selected takes a noun like pod.
func (w wording) selected(s selector, noun string) string {
	if len(s) == 0 {
		return "every " + noun
	}
	return noun + "s with " + w.terms([]term{s.term()}, "a label")
}
