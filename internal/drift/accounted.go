package drift

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/value"
)

// A resource often reads back what other resources did to it: a security group
// lists the rules that separate rule resources added. Such a change is
// accounted for when a managed resource that refers to this one holds the
// values that were added.

// priorState finds the managed resources that refer to another.
type priorState struct {
	resources []plan.Resource
	holders   map[uint64][]*referrer // by the tokens they hold; built on first use
}

type referrer struct {
	*plan.Resource
	values *value.Value
	tokens map[uint64]bool
}

// protocols gives one name to each of the ways providers spell a protocol.
var protocols = map[string]string{"all": "-1", "1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}

// token identifies a scalar, or is 0 for one that says too little to compare.
func token(v *value.Value) uint64 {
	switch {
	case strings.HasSuffix(v.Key, "protocol") && protocols[v.Text] != "":
		return (&value.Value{Kind: value.String, Text: protocols[v.Text]}).Hash()
	case v.Is(value.String), v.Is(value.Number) && !meansAny(v):
		return v.Hash()
	}
	return 0
}

// meansAny reports whether a number is one of the spellings of "every port".
func meansAny(v *value.Value) bool { return v.IsNull() || v.Text == "0" || v.Text == "-1" }

// index notes which resources hold each token.
func (s *priorState) index() {
	s.holders = map[uint64][]*referrer{}
	for i := range s.resources {
		resource := &s.resources[i]
		r := &referrer{Resource: resource, values: resource.Values(), tokens: map[uint64]bool{}}
		r.values.Walk(func(v *value.Value) bool {
			if t := token(v); t != 0 && !r.tokens[t] {
				r.tokens[t] = true
				s.holders[t] = append(s.holders[t], r)
			}
			return true
		})
	}
}

// referrers returns the resources of other types that attach to c, whose values are own.
func (s *priorState) referrers(c *plan.Change, own *value.Value) []*referrer {
	if s.holders == nil {
		s.index()
	}
	var found []*referrer
	for _, key := range []string{"id", "arn", "name", "self_link", "url"} {
		id := own.Get(key)
		if id.Str() == "" {
			continue
		}
		for _, r := range s.holders[token(id)] {
			if r.Type != c.Type && r.attachesTo(id.Text) {
				found = append(found, r)
			}
		}
	}
	return found
}

// attachesTo reports whether the resource names id as what it belongs to. A
// rule also names groups as its source, and a resource may merely share a name.
func (r *referrer) attachesTo(id string) bool {
	return slices.ContainsFunc(r.values.Items, func(m value.Value) bool {
		if m.Key == "name" || strings.HasPrefix(m.Key, "source_") || strings.HasPrefix(m.Key, "referenced_") {
			return false
		}
		if m.Text == id {
			return true
		}
		return m.Kind == value.List && slices.ContainsFunc(m.Items, func(e value.Value) bool { return e.Text == id })
	})
}

// unaccounted returns what no other managed resource explains of the outside
// change n. With removalsCount, an element that is gone is explained only if
// the others of its list are.
func (s *priorState) unaccounted(c *plan.Change, n *diff.Node, removalsCount bool) *diff.Node {
	if n == nil || n.Shape != diff.Object {
		return n
	}
	referrers := s.referrers(c, n.After)
	var children []*diff.Node
	for _, attribute := range n.Children {
		name := attribute.Step.Key
		hasOwnResource := slices.ContainsFunc(referrers, func(r *referrer) bool { return r.Type == c.Type+"_"+name })
		if hasOwnResource && len(attribute.After.Elements()) <= 1 {
			continue // aws_s3_bucket_versioning owns the bucket's versioning, and drifts on its own
		}
		a := account{
			ownID:     n.After.Get("id").Str(),
			referrers: slices.DeleteFunc(slices.Clone(referrers), func(r *referrer) bool { return r.opposes(name) }),
		}
		if attribute.Shape != diff.List {
			if isCosmetic(c.Type, value.Path{attribute.Step}) || !a.explains(attribute.Before, attribute.After) {
				children = append(children, attribute)
			}
			continue
		}
		listOwned := !removalsCount || a.explainsAll(attribute.After.Items)
		if list := a.unexplained(attribute, listOwned && len(referrers) > 0); list != nil {
			children = append(children, list)
		}
	}
	if len(children) == 0 {
		return nil
	}
	return &diff.Node{Before: n.Before, After: n.After, Shape: diff.Object, Children: children}
}

// opposes reports whether the resource is a rule for the other direction: the
// usual "all traffic out" must not explain an "all traffic in".
func (r *referrer) opposes(attribute string) bool {
	if attribute != "ingress" && attribute != "egress" {
		return false
	}
	egress := strings.Contains(r.Type, "egress") || r.values.Get("type").Str() == "egress" || r.values.Get("egress").Str() == "true"
	return egress != (attribute == "egress")
}

// account is the referrers that may explain one attribute of a resource.
type account struct {
	ownID     string
	referrers []*referrer
}

// unexplained returns a list's difference less the elements that are explained, or nil.
func (a account) unexplained(list *diff.Node, removalsExplained bool) *diff.Node {
	rest := *list
	rest.Reordered = false
	rest.Children = slices.DeleteFunc(slices.Clone(list.Children), func(e *diff.Node) bool {
		if e.After == nil {
			return removalsExplained
		}
		return a.explains(e.Before, e.After)
	})
	if len(rest.Children) == 0 {
		return nil
	}
	return &rest
}

// explainsAll reports whether there are elements, and the referrers hold each.
func (a account) explainsAll(elements []value.Value) bool {
	for i := range elements {
		if !a.explains(nil, &elements[i]) {
			return false
		}
	}
	return len(elements) > 0
}

// explains reports whether the referrers hold what after adds to before. A
// provider merges rules that differ only in a list, such as their sources, so
// each list item may come from another referrer; but each of those must hold
// all of the remaining values, or two harmless rules would explain a third.
func (a account) explains(before, after *value.Value) bool {
	if after.IsEmpty() {
		return false
	}
	var fixed, items []uint64
	if after.Kind != value.Object {
		fixed = appendTokens(fixed, after)
	}
	value.Members(nil, after, func(_ string, _, m *value.Value) {
		if m.Kind == value.List {
			items = appendTokens(items, m)
		} else {
			fixed = appendTokens(fixed, m)
		}
	})
	holders := slices.DeleteFunc(slices.Clone(a.referrers), func(r *referrer) bool { return !r.holds(fixed, after) })
	if len(fixed)+len(items) == 0 || len(holders) == 0 {
		return false
	}
	if after.Get("self").Str() == "true" && !slices.ContainsFunc(holders, a.allowsSelf) {
		return false
	}
	if sameScalars(before, after) {
		old := appendTokens(nil, before)
		items = slices.DeleteFunc(items, func(t uint64) bool { return slices.Contains(old, t) })
	}
	for _, item := range items {
		if !slices.ContainsFunc(holders, func(r *referrer) bool { return r.tokens[item] }) {
			return false
		}
	}
	return true
}

// appendTokens adds the tokens of all that is in v, but for descriptions.
func appendTokens(tokens []uint64, v *value.Value) []uint64 {
	v.Walk(func(v *value.Value) bool {
		if t := token(v); t != 0 && v.Key != "description" {
			tokens = append(tokens, t)
		}
		return true
	})
	return tokens
}

func (a account) allowsSelf(r *referrer) bool {
	return r.values.Get("self").Str() == "true" || r.values.Get("referenced_security_group_id").Str() == a.ownID
}

// holds reports whether the resource has all the tokens, and contradicts none
// of the element's numbers: ports 0 to 443 are not ports 443 to 443.
func (r *referrer) holds(tokens []uint64, element *value.Value) bool {
	agrees := !slices.ContainsFunc(tokens, func(t uint64) bool { return !r.tokens[t] })
	value.Members(element, r.values, func(_ string, a, b *value.Value) {
		if !a.Is(value.Number) || !b.Is(value.Number) {
			return
		}
		bothMeanAny := meansAny(a) && meansAny(b)
		if a.Text != b.Text && !bothMeanAny {
			agrees = false
		}
	})
	return agrees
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
