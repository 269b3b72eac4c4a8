package access

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
)

// condition is one key under one operator. A permission holds only if all of its conditions do.
type condition struct {
	operator string // in lower case
	name     term
	values   []term
}

// followsFrom reports whether whatever meets all the others meets c too.
func (c condition) followsFrom(others []condition) bool {
	return slices.ContainsFunc(others, func(other condition) bool {
		if other.name.key != c.name.key || other.family() != c.family() || other.mayBeAbsent() && !c.mayBeAbsent() {
			return false
		}
		if c.isNegated() {
			return other.hasValuesOf(c)
		}
		return c.hasValuesOf(other)
	})
}

// opposite returns a condition that no request meets together with c. It has no operator if none is known.
func (c condition) opposite() condition {
	switch {
	case c.operator == "bool" && len(c.values) == 1:
		c.values = []term{{key: strconv.FormatBool(!strings.EqualFold(c.values[0].key, "true"))}}
	case c.isNegated() && !strings.HasPrefix(c.operator, "foranyvalue:"):
		c.operator = negations.Replace(c.operator)
	default:
		return condition{}
	}
	return c
}

var negations = strings.NewReplacer("not", "", "ifexists", "", "forallvalues:", "foranyvalue:")

var operatorSpellings = strings.NewReplacer("ifexists", "", "like", "equals", "arn", "string")

// family is the same for operators that differ only in how they match a value.
func (c condition) family() string { return operatorSpellings.Replace(c.operator) }

func (c condition) isNegated() bool { return strings.Contains(c.operator, "not") }

// mayBeAbsent reports whether a request without the key meets the condition.
func (c condition) mayBeAbsent() bool {
	return strings.HasSuffix(c.operator, "ifexists") || strings.HasPrefix(c.operator, "forallvalues:")
}

// withDemandedKeys drops ForAllValues and IfExists from each condition whose key another demands with Null.
func withDemandedKeys(conditions []condition) []condition {
	demands := filter(conditions, condition.demandsItsKey)
	if len(demands) == 0 {
		return conditions
	}
	conditions = slices.Clone(conditions)
	for i, c := range conditions {
		if c.hasKeyOf(demands) {
			conditions[i].operator = qualifiers.Replace(c.operator)
		}
	}
	return conditions
}

func (c condition) demandsItsKey() bool {
	return c.operator == "null" && len(c.values) == 1 && strings.EqualFold(c.values[0].key, "false")
}

func (c condition) hasWildcards() bool {
	return strings.Contains(c.operator, "like") || strings.Contains(c.operator, "arn")
}

func (c condition) hasValuesOf(other condition) bool {
	return !slices.ContainsFunc(other.values, func(wanted term) bool {
		return !slices.ContainsFunc(c.values, func(own term) bool { return c.matches(own, wanted, other.hasWildcards()) })
	})
}

func (c condition) matches(own, wanted term, wantedIsPattern bool) bool {
	switch {
	case own.unknown || wanted.unknown:
		return false
	case strings.Contains(c.operator, "ipaddress"):
		return peerOf(own).contains(peerOf(wanted))
	case strings.Contains(c.operator, "numeric") || strings.Contains(c.operator, "date"):
		return isWithinBound(c.operator, own.key, wanted.key)
	case c.hasWildcards():
		return address.Glob(own.key, wanted.key)
	case wantedIsPattern && strings.Contains(wanted.key, "*"):
		return false
	}
	return own.key == wanted.key || c.operator == "bool" && strings.EqualFold(own.key, wanted.key)
}

// isWithinBound compares numbers by their value, and dates as ISO 8601 sorts them.
func isWithinBound(operator, own, wanted string) bool {
	order := strings.Compare(wanted, own)
	ownNumber, ownErr := strconv.ParseFloat(own, 64)
	wantedNumber, wantedErr := strconv.ParseFloat(wanted, 64)
	if ownErr == nil && wantedErr == nil {
		order = cmp.Compare(wantedNumber, ownNumber)
	}
	return order == 0 || order < 0 && strings.Contains(operator, "lessthan") || order > 0 && strings.Contains(operator, "greaterthan")
}

// demandsAValue reports whether only a request with one of the values meets the condition.
func (c condition) demandsAValue() bool {
	return c.operator != "" && c.operator != "null" && !c.isNegated() && !c.mayBeAbsent()
}

// limits reports whether the condition demands a value, and each of its patterns is narrow.
func (c condition) limits(isNarrow func(pattern string) bool) bool {
	isOpen := func(t term) bool {
		isPattern := c.hasWildcards() && hasWildcard(t.key)
		return isPattern && !isNarrow(t.key) || t.key != "*" && peerOf(t).isPublic()
	}
	return c.demandsAValue() && !slices.ContainsFunc(c.values, isOpen)
}

func hasWildcard(pattern string) bool { return strings.ContainsAny(pattern, "*?") }

func hasLiteral(pattern string) bool { return strings.Trim(pattern, "*?") != "" }
