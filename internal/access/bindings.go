package access

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/value"
)

// bindingType says how a resource type gives roles or permissions. Its attributes are as in ruleType.
type bindingType struct {
	types   string
	at      string // the blocks that are bindings; "" is the resource itself
	only    test   // unless it is the zero test
	dialect *dialect

	who, what string
	flags     string // in place of what: attributes that each give what they are called, if they are true
	on        string // only the first of these attributes that is set
	// family is that of the types whose bindings these can replace, where bindingFamily does not tell.
	family string
	// isOwn says that the resource is itself what gets the permissions, so that they cannot move to another.
	isOwn bool
	// whatIsComputed says that the provider fills it in from other resources, so that an unknown one is no news on a new resource.
	whatIsComputed bool
	// limits are attributes that work as conditions.
	limits string
	// keys completes a binding's terms for comparison, where their text will not do.
	keys func(p *permission, block place)
}

// anyOwner is the owner of a binding whose who and on say whose it is.
var anyOwner = owner{name: "*"}

var bindingTypes = newTable(func(t bindingType) string { return t.types }, awsBindings, googleBindings, azureBindings, kubernetesBindings,
	vaultBindings, postgresBindings)

func readBindings(resourceType string, resource place) []permission {
	var permissions []permission
	for _, t := range bindingTypes.rowsFor(resourceType) {
		for _, block := range resource.all(t.at) {
			if !block.value.Is(value.Object) || t.only.path != "" && !t.only.holds(block) {
				continue
			}
			if p, ok := t.read(resourceType, resource, block); ok {
				permissions = append(permissions, p)
			}
		}
	}
	return permissions
}

func (t bindingType) read(resourceType string, resource, block place) (p permission, grantsAnything bool) {
	who := block.terms(strings.Fields(t.who)...)
	what := withoutComputed(block, t.what, block.terms(strings.Fields(t.what)...))
	what = append(what, raisedFlags(block, t.flags)...)
	if t.whatIsComputed && block.value.Get(t.what).Is(value.Unknown) {
		return permission{}, false
	}
	on := knownOrUnknown(block.terms(strings.Fields(t.on)...))
	p = permission{dialect: t.dialect, who: setOf(withoutComputed(block, t.who, who)), what: setOf(what), on: setOf(on[:min(len(on), 1)])}
	p.home = home{slot: t.dialect.allows, scope: scopeOf(resource)}
	if !t.isOwn {
		p.owner = anyOwner
		p.slot += cmp.Or(t.family, bindingFamily(resourceType, block))
	}
	for limit := range strings.FieldsSeq(t.limits) {
		if values := block.terms(limit); len(values) > 0 {
			name, _, _ := strings.Cut(limit, ".")
			p.conditions = append(p.conditions, condition{operator: "stringlike", name: literal(name), values: values})
		}
	}
	if t.keys != nil {
		t.keys(&p, block)
	}
	if len(on) > 0 && !t.isOwn {
		p.scope.provider = p.scope.provider.forName(on[0].text)
	}
	return p, len(what) > 0 && len(p.on.terms) > 0 && (len(who) > 0 || t.who == "")
}

// raisedFlags returns the names of the attributes that are true, and an unknown term for each that may be.
func raisedFlags(block place, flags string) []term {
	var raised []term
	for flag := range strings.FieldsSeq(flags) {
		for _, t := range block.terms(flag) {
			switch {
			case t.unknown:
				raised = append(raised, t)
			case t.key == "true":
				raised = append(raised, literal(flag))
			}
		}
	}
	return raised
}

// withoutComputed drops an attribute that is unknown as a whole beside others that are set: the provider
// computes it. An unknown element of a list was written by someone.
func withoutComputed(block place, paths string, terms []term) []term {
	hasUnknownElement := slices.ContainsFunc(strings.Fields(paths), func(path string) bool {
		return slices.ContainsFunc(block.nearest(path).value.Get(path).Elements(), func(v value.Value) bool { return v.Kind == value.Unknown })
	})
	if hasUnknownElement {
		return terms
	}
	return knownOrUnknown(terms)
}

// bindingFamily keeps apart things that may share a name: a Google topic and a bucket, an AWS user and a role.
func bindingFamily(resourceType string, block place) string {
	kind, rest, isOfIAM := strings.Cut(resourceType, "_iam_")
	switch {
	case isOfIAM && kind == "aws":
		principal, _, _ := strings.Cut(rest, "_")
		return principal
	case isOfIAM:
		return kind
	}
	return strings.TrimSuffix(resourceType, "_v1") + block.first("cluster_name")
}

// ranked returns an includes for lists of roles in which each has all of those after it.
func ranked(lists ...string) func(broad, narrow string) bool {
	return func(broad, narrow string) bool {
		return slices.ContainsFunc(lists, func(list string) bool {
			roles := strings.Split(list, " > ")
			at := slices.Index(roles, broad)
			return at >= 0 && slices.ContainsFunc(roles[at+1:], func(role string) bool { return role == narrow || role == "*" })
		})
	}
}

// roleAmong returns an isAdmin for roles by their names, with commas between them.
func roleAmong(names string) func(permission) bool {
	return func(p permission) bool { return slices.Contains(strings.Split(names, ", "), p.what.terms[0].key) }
}

// actionAmong returns an isAdmin for the definition of a role that has one of the actions, with spaces between them.
func actionAmong(actions string) func(permission) bool {
	return func(p permission) bool { return slices.ContainsFunc(strings.Fields(actions), p.what.has) }
}

// memberAmong returns an isPublic for members that match the patterns.
func memberAmong(patterns string) func(set, []condition) bool {
	return func(who set, _ []condition) bool { return address.GlobAny(patterns, who.terms[0].text) }
}

// byLastName compares and shows the policies of AWS itself by their names.
func byLastName(p *permission, _ place) {
	for i, t := range p.what.terms {
		if strings.Contains(t.text, "::aws:") {
			p.what.terms[i].text = path.Base(t.text)
			p.what.terms[i].key = path.Base(t.text)
		}
	}
}

// byShortName compares what a binding is on by its short name, and takes its project and location from the long one.
func byShortName(p *permission, _ place) {
	name, within := splitName(p.on.terms[0].key)
	p.on.terms[0].key = name
	p.scope = within.or(p.scope)
}
