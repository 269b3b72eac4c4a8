package access

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// place is a value in a resource, with what is above it.
type place struct {
	value    *value.Value
	hidden   bool // it or something above it may not be shown
	parent   *place
	provider *Provider // of a whole resource that Change.place gave
}

func placeOf(resource *value.Value) place {
	return place{value: resource, hidden: resource.IsConcealed()}
}

func (p place) below(v *value.Value) place {
	return place{value: v, hidden: p.hidden || v.IsConcealed(), parent: &p}
}

// all returns what stands at a path of keys with dots between them. Lists and JSON strings on
// the way are opened, and what is unknown stands for all that is below it. "" is the place itself.
func (p place) all(path string) []place {
	switch {
	case p.value.IsNull():
		return nil
	case p.value.Is(value.List):
		var found []place
		for i := range p.value.Items {
			found = append(found, p.below(&p.value.Items[i]).all(path)...)
		}
		return found
	case path == "" || p.value.Is(value.Unknown):
		return []place{p}
	case p.value.Document() != nil:
		return p.below(p.value.Document()).all(path)
	}
	key, rest, _ := strings.Cut(path, ".")
	member := p.value.Get(key)
	if member.IsNull() {
		return nil
	}
	return p.below(member).all(rest)
}

// alone cuts a place off from the blocks around it.
func (p place) alone() place {
	p.parent = nil
	return p
}

// members returns those of the maps at a path. A map that is not known stands for its members.
func (p place) members(path string) []place {
	var members []place
	for _, found := range p.all(path) {
		if found.value.Is(value.Unknown) {
			members = append(members, found)
		}
		for i := range found.value.Items {
			if member := &found.value.Items[i]; !member.IsNull() {
				members = append(members, found.below(member))
			}
		}
	}
	return members
}

// name is the key of one of members.
func (p place) name() term {
	isInHiddenMap := p.parent != nil && p.parent.hidden
	return term{text: p.value.Key, key: p.value.Key, hidden: isInHiddenMap || p.value.SecretKey}
}

// terms returns the scalars at the paths, each looked for here and then in the blocks around.
func (p place) terms(paths ...string) []term {
	var terms []term
	for _, path := range paths {
		for _, found := range p.nearest(path).all(path) {
			if found.value.Is(value.Unknown) || found.value.Text != "" {
				terms = append(terms, found.term())
			}
		}
	}
	return terms
}

func (p place) nearest(path string) place {
	key, _, _ := strings.Cut(path, ".")
	for p.parent != nil && p.value.Get(key) == nil {
		p = *p.parent
	}
	return p
}

// first returns the first known text at the paths, or "".
func (p place) first(paths ...string) string {
	for _, t := range p.terms(paths...) {
		if !t.unknown {
			return t.text
		}
	}
	return ""
}

func (p place) term() term {
	return term{text: p.value.Text, key: p.value.Text, hidden: p.hidden, unknown: p.value.Is(value.Unknown)}
}

// term is a scalar that a widening may quote.
type term struct {
	text    string
	key     string // as it is compared; a * in it matches anything
	hidden  bool
	unknown bool
}

// everything is the term of what a resource leaves unsaid, and so does not limit.
var everything = term{key: "*"}

// literal is a term that no plan gave.
func literal(text string) term { return term{text: text, key: text} }

// joined makes one name of its parts. It is hidden or unknown if any of them is.
func joined(separator string, parts ...term) term {
	var whole term
	var texts, keys []string
	for _, part := range parts {
		texts = append(texts, part.text)
		keys = append(keys, part.key)
		whole.hidden = whole.hidden || part.hidden
		whole.unknown = whole.unknown || part.unknown
	}
	whole.text = strings.Join(texts, separator)
	whole.key = strings.Join(keys, separator)
	return whole
}

func (t term) isUnknown() bool { return t.unknown }

// knownOrUnknown drops the unknown terms if there are others. Providers compute the attributes that are not set.
func knownOrUnknown(terms []term) []term {
	known := slices.DeleteFunc(slices.Clone(terms), term.isUnknown)
	if len(known) > 0 {
		return known
	}
	return terms[:min(len(terms), 1)]
}

// test is a condition on an attribute. The zero test never holds.
type test struct {
	path   string
	values []string // in lower case
}

func is(path string, values ...string) test { return test{path: path, values: values} }

// always holds for any resource.
var always = test{values: []string{""}}

func (t test) holds(p place) bool {
	if t.path == "" {
		return len(t.values) > 0
	}
	return slices.Contains(t.values, strings.ToLower(p.first(t.path)))
}
