package access

import (
	"cmp"
	"regexp"
	"strings"
)

// home says where a grant or a switch stands. Only those of one home cover each other.
type home struct {
	slot  string // what kind of grant it is on its owner
	owner owner
	scope scope
}

// owner is the group, role, bucket or project that something belongs to. The zero owner is the resource itself.
type owner struct {
	name    string // its id or name; "" if that is not known
	unknown bool
	ownerKind
}

func (o owner) isItself() bool { return o.types == "" }

// scope tells apart owners of one name. What a resource leaves unsaid, or its provider computes, is "".
type scope struct {
	container owner
	location  string
	parent    string // the dataset of a table, and the like
	provider  Provider
}

const (
	containerPaths = "project org_id resource_group_name vpc_id metadata.namespace manifest.metadata.namespace"
	locationPaths  = "location region zone"
	parentPaths    = "dataset_id instance bucket"
)

// homeOf takes the attributes that may name the owner.
func homeOf(slot string, resource place, ownerPaths string) home {
	h := home{slot: slot, owner: ownerOf(resource, ownerPaths)}
	h.owner.name, h.scope = splitName(h.owner.name)
	h.scope = h.scope.or(scopeOf(resource))
	h.scope.provider = h.scope.provider.forName(h.owner.name)
	return h
}

// ownerOf takes the first of the attributes that is known, or else the first that is unknown.
func ownerOf(resource place, paths string) owner {
	var unknown owner
	for path := range strings.FieldsSeq(paths) {
		for _, t := range resource.terms(path) {
			if !t.unknown {
				return owner{name: t.text, ownerKind: kindOf(path)}
			}
			unknown = cmp.Or(unknown, owner{unknown: true, ownerKind: kindOf(path)})
		}
	}
	return unknown
}

func scopeOf(resource place) scope {
	container := ownerOf(resource, containerPaths)
	container.name = strings.ToLower(shortName(container.name))
	within := scope{
		container: container,
		location:  strings.ToLower(strings.ReplaceAll(resource.first(strings.Fields(locationPaths)...), " ", "")),
		parent:    shortName(resource.first(strings.Fields(parentPaths)...)),
	}
	if resource.provider != nil {
		within.provider = *resource.provider
	}
	return within
}

// or fills in what s leaves unsaid.
func (s scope) or(other scope) scope {
	return scope{
		container: cmp.Or(s.container, other.container),
		location:  cmp.Or(s.location, other.location),
		parent:    cmp.Or(s.parent, other.parent),
		provider:  cmp.Or(s.provider, other.provider),
	}
}

var (
	// googlePath has a project, perhaps a location and a parent, and a name.
	googlePath = regexp.MustCompile(`^(?:https://.*?/|v\d\w*/)?projects/([^/]+)(?:/global|/(?:locations|regions|zones)/([^/]+))?(?:/\w+/([^/]+))?/\w+/([^/]+)$`)
	// longName is a Google bucket or project, a Lambda function or an Azure storage account.
	longName = regexp.MustCompile(`^(?:b/|projects/|arn:[^/]*:function:|/subscriptions/.*/storageAccounts/)([^/]+)$`)
)

// splitName undoes the long spellings of a name. A state often has one where the code has the short one.
func splitName(text string) (name string, within scope) {
	if !strings.ContainsAny(text, separators) {
		return text, scope{}
	}
	if m := longName.FindStringSubmatch(text); m != nil {
		return m[1], scope{}
	}
	m := googlePath.FindStringSubmatch(text)
	if m == nil {
		return text, scope{}
	}
	within = scope{location: strings.ToLower(m[2]), parent: m[3]}
	if project := m[1]; project != "-" && project != "_" { // those stand for any
		within.container = owner{name: project, ownerKind: kindOf("project")}
	}
	return m[4], within
}

func shortName(text string) string {
	name, _ := splitName(text)
	return name
}

// mayBe reports whether nothing that is known tells two homes apart.
func (h home) mayBe(other home) bool {
	isSameOwner := mayEqual(h.owner.name, other.owner.name) && mayEqual(h.owner.types, other.owner.types)
	return h.slot == other.slot && isSameOwner && h.scope.mayBe(other.scope)
}

func (s scope) mayBe(other scope) bool {
	ours := s.container.name
	theirs := other.container.name
	isSameContainer := mayEqual(ours, theirs) || isNumber(ours) != isNumber(theirs) // a Google project has an id and a number
	return isSameContainer && mayEqual(s.location, other.location) && mayEqual(s.parent, other.parent) && s.mayHaveProviderOf(other)
}

func mayEqual(a, b string) bool { return a == b || a == "" || b == "" }

func isNumber(text string) bool { return strings.TrimLeft(text, "0123456789") == "" }

// isInDoubt reports whether only the apply will tell which home it is.
func (h home) isInDoubt() bool { return h.owner.unknown || h.scope.container.unknown }
