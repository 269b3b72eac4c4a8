package drift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// This file holds one element of a list, such as a rule, against the resources that may have put it there.

// explains reports whether the referrers hold what after adds to before. A
// provider merges rules that differ only in a list, such as their sources, so
// each list item may come from another referrer; but each of those must hold
// all of the remaining values, or two harmless rules would explain a third.
func (a account) explains(before, after *value.Value) bool {
	fixed, items := tokensOfElement(after)
	if !a.isAccess {
		fixed = a.withoutLinkedDetails(fixed, after)
	}
	agrees := func(r *referrer) bool { return !r.isGone && a.agrees(r, after) }
	if len(fixed)+len(items) == 0 {
		return false
	}
	if after.Get("self").Str() == "true" && !a.has(fixed, func(r *referrer) bool { return agrees(r) && a.allowsSelf(r) }) {
		return false
	}
	if sameScalars(before, after) {
		old := tokensIn(before)
		items = slices.DeleteFunc(items, func(t token) bool { return old[t] })
	}
	if len(items) == 0 {
		return a.has(fixed, agrees)
	}
	return !slices.ContainsFunc(items, func(item token) bool { return !a.has(append(slices.Clip(fixed), item), agrees) })
}

// explainedPart returns an element with only those items in its lists that the referrers hold, or nil if they hold none.
func (a account) explainedPart(element *value.Value) *value.Value {
	if !element.Is(value.Object) {
		return nil
	}
	fixed, _ := tokensOfElement(element)
	agrees := func(r *referrer) bool { return !r.isGone && a.agrees(r, element) }
	isUnexplained := func(item value.Value) bool { return !a.has(appendTokens(slices.Clip(fixed), &item), agrees) }
	part := *element
	part.Items = slices.Clone(element.Items)
	hasItems := false
	for i := range part.Items {
		if member := &part.Items[i]; member.Kind == value.List {
			member.Items = slices.DeleteFunc(slices.Clone(member.Items), isUnexplained)
			hasItems = hasItems || len(member.Items) > 0
		}
	}
	if !hasItems || element.Get("self").Str() == "true" { // that may be what was added
		return nil
	}
	return &part
}

// explainsLoss reports whether an element went with a resource that was deleted outside, which is a finding itself.
func (a account) explainsLoss(element *value.Value) bool {
	tokens := slices.Concat(tokensOfElement(element))
	return len(tokens) > 0 && a.has(tokens, func(r *referrer) bool { return r.isGone && a.agrees(r, element) })
}

// tokensOfElement returns those of an element's lists apart from the others.
func tokensOfElement(element *value.Value) (fixed, items []token) {
	if !element.Is(value.Object) {
		return appendTokens(nil, element), nil
	}
	for i := range element.Items {
		if member := &element.Items[i]; member.Kind == value.List {
			items = appendTokens(items, member)
		} else {
			fixed = appendTokens(fixed, member)
		}
	}
	return fixed, items
}

// appendTokens adds the tokens of all that is in v, but for descriptions.
func appendTokens(tokens []token, v *value.Value) []token {
	v.Walk(func(v *value.Value) bool {
		if t := tokenOf(v); t != 0 && v.Key != "description" {
			tokens = append(tokens, t)
		}
		return true
	})
	return tokens
}

// withoutLinkedDetails drops what an element repeats of a managed resource that it names: an attached volume's size is the volume's.
func (a account) withoutLinkedDetails(tokens []token, element *value.Value) []token {
	value.Members(nil, element, func(_ string, _, member *value.Value) {
		linked := a.state.byID[member.Text]
		if linked == nil || slices.Contains(namesOf(a.values), member.Text) {
			return
		}
		id := tokenOf(member)
		tokens = slices.DeleteFunc(tokens, func(t token) bool { return t != id && linked.tokens[t] })
	})
	return tokens
}

func (a account) allowsSelf(r *referrer) bool {
	source := cmp.Or(groupID(r.values.Get("referenced_security_group_id")), groupID(r.values.Get("source_security_group_id")))
	return r.values.Get("self").Str() == "true" || source == a.values.Get("id").Str()
}

// agrees reports whether the resource contradicts none of the element's numbers, nor its direction.
// Ports 0 to 443 are not ports 443 to 443, and the usual "all traffic out" is no "all traffic in".
func (a account) agrees(r *referrer, element *value.Value) bool {
	agrees := !r.opposes(a.attribute)
	value.Members(element, r.values, func(key string, ours, theirs *value.Value) {
		if strings.HasSuffix(key, "_port") && hasNoPorts(element) {
			return
		}
		areNumbers := ours.Is(value.Number) && theirs.Is(value.Number)
		if areNumbers && ours.Text != theirs.Text && (!meansAny(ours) || !meansAny(theirs)) {
			agrees = false
		}
	})
	return agrees
}

// opposes reports whether the resource is a rule for the other direction.
func (r *referrer) opposes(attribute string) bool {
	if attribute != "ingress" && attribute != "egress" {
		return false
	}
	egress := strings.Contains(r.resourceType, "egress") || r.values.Get("type").Str() == "egress" || r.values.Get("egress").Str() == "true"
	return egress != (attribute == "egress")
}

// sameScalars reports whether two objects differ only in their lists.
func sameScalars(before, after *value.Value) bool {
	same := before.Is(value.Object)
	value.Members(before, after, func(_ string, a, b *value.Value) {
		isList := a.Is(value.List) || b.Is(value.List)
		if same && !isList {
			same = value.Alike(a, b)
		}
	})
	return same
}
