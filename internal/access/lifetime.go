package access

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// This file knows what a plan creates, replaces and deletes. A grant on what is new is ordinary, and a denial may go with what it guarded.

// nameType says where a resource has the name that grants call it by. The last row that matches counts.
type nameType struct{ types, paths string }

var nameTypes = newTable(func(t nameType) string { return t.types }, []nameType{
	{types: "*", paths: "name"},
	{types: "aws_s3_bucket", paths: "bucket"},
	{types: "aws_lambda_function", paths: "function_name"},
	{types: "aws_*_domain", paths: "domain_name domain"},
	{types: "google_project", paths: "project_id"},
	{types: "google_service_account", paths: "member"},
	{types: "google_bigquery_dataset", paths: "dataset_id"},
	{types: "google_secret_manager_secret", paths: "secret_id"},
	{types: "kubernetes_*", paths: "metadata.name"},
	{types: "aws_iam_*policy aws_iam_*_attachment aws_iam_*_membership *_security_rule kubernetes_*role*"}, // often named after their owner
})

// fate is what a plan does to the resources of one name and type.
type fate uint8

const (
	created  fate = 1 << iota
	replaced      // another takes its place, and what refers to it follows
	gone          // nothing has its name afterwards
)

// fates has them by id or name. Under "" is every type of which something is created.
type fates map[string]map[namesake]fate

// namesake tells apart the resources of one name.
type namesake struct {
	resourceType string
	within       scope
}

func (f fates) note(c Change) {
	switch {
	case c.isCreate():
		f.add(namesake{resourceType: c.Type, within: scope{provider: c.provider()}}, created, "", ownName(c.Type, c.After))
	case c.isDelete():
		f.add(namesakeOf(c.Type, c.place(c.Before)), gone, namesOf(c.Type, c.Before)...)
	case c.Replaced:
		f.add(namesakeOf(c.Type, c.place(c.Before)), fateOfReplaced(c), namesOf(c.Type, c.Before)...)
	}
}

// namesakeOf leaves out the parent, whose attribute is the name itself on a bucket or a dataset.
func namesakeOf(resourceType string, resource place) namesake {
	within := scopeOf(resource)
	within.parent = ""
	return namesake{resourceType: resourceType, within: within}
}

// fateOfReplaced does not take a resource in another project, network or region for the old one's successor.
func fateOfReplaced(c Change) fate {
	switch {
	case !namesakeOf(c.Type, c.place(c.Before)).within.mayBe(scopeOf(placeOf(c.After))):
		return gone
	case !mayEqual(ownName(c.Type, c.Before), ownName(c.Type, c.After)):
		return replaced | gone
	}
	return replaced
}

func (f fates) add(resource namesake, what fate, names ...string) {
	for _, name := range names {
		if f[name] == nil {
			f[name] = map[namesake]fate{}
		}
		f[name][resource] |= what
	}
}

// ownName is "" if the resource has none, or it is not known.
func ownName(resourceType string, resource *value.Value) string {
	rows := nameTypes.rowsFor(resourceType)
	return shortName(placeOf(resource).first(strings.Fields(rows[len(rows)-1].paths)...))
}

func namesOf(resourceType string, resource *value.Value) []string {
	names := []string{ownName(resourceType, resource)}
	for _, key := range []string{"id", "arn", "name", "self_link"} {
		names = append(names, shortName(resource.Get(key).Str()))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// befalls goes by type as well as by name: a bucket's policy has the bucket's name for its id, and must not speak for it.
func (f fates) befalls(what fate, o owner, within scope) bool {
	for resource, found := range f[o.name] {
		if found&what != 0 && address.GlobAny(o.types, resource.resourceType) && resource.within.mayBe(within) {
			return true
		}
	}
	return false
}

// befallsAny is for a name that may be that of any type.
func (f fates) befallsAny(what fate, name string, under Provider) bool {
	return name != "" && f.befalls(what, owner{name: shortName(name), ownerKind: ownerKind{types: "*"}}, scope{provider: under.forName(name)})
}

// isNew is for the owner of a new resource. It takes one that is not known for one that the plan creates.
func (f fates) isNew(o owner, under Provider) bool {
	return o.name == "" || o.isItself() || f.befalls(created, o, scope{provider: under.forName(o.name)})
}

func (f fates) hasNew(terms []term, under Provider) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return t.unknown || f.befallsAny(created, t.text, under) })
}

// isSameHome is mayBe, but it takes an unknown owner or provider for the old one only where the plan shows that.
func (f fates) isSameHome(a, b home) bool {
	return a.mayBe(b) && a.scope.hasProviderOf(b.scope) && f.follows(a, b) && f.follows(b, a)
}

func (f fates) follows(now, old home) bool {
	return f.ownerFollows(now.owner, old.owner, old.scope) && f.ownerFollows(now.scope.container, old.scope.container, scope{provider: old.scope.provider})
}

// ownerFollows reports whether an owner is known, or unknown for a reason that leaves it what it was.
func (f fates) ownerFollows(now, old owner, within scope) bool {
	if !now.unknown || now.isItself() || old.name == "" {
		return true
	}
	isFilledIn := now.computed && !f.befalls(created, now, scope{})
	return isFilledIn || f.befalls(replaced, owner{name: old.name, ownerKind: now.ownerKind}, within)
}

func (e *Entry) isOrdinaryRule(r rule) bool {
	return e.create && !r.level().IsBroad() && (e.survey.fates.isNew(r.owner, e.provider) || r.peer.isNewGroup)
}

func (e *Entry) isOrdinaryPermission(p permission) bool {
	if !e.create || p.level().IsBroad() || p.trustsAnAccount() {
		return false
	}
	if p.owner == anyOwner {
		isInNewContainer := p.scope.container.name != "" && e.survey.fates.isNew(p.scope.container, e.provider)
		return isInNewContainer || e.survey.fates.hasNew(p.who.terms, e.provider) || e.survey.fates.hasNew(p.on.terms, e.provider)
	}
	return e.survey.fates.isNew(p.owner, e.provider)
}

// followsReplacement reports whether a binding is unknown only because what it binds is replaced. That resource
// answers for its own change. Public and administrator access is never excused: the binding may name something else now.
func (e *Entry) followsReplacement(p permission) bool {
	follows := func(now, old set) bool {
		if !now.isUnknown() {
			return old.covers(now, nil)
		}
		return len(old.terms) == 1 && e.survey.fates.befallsAny(replaced, old.terms[0].text, e.provider)
	}
	return p.level() == result.AccessUnknown && p.owner == anyOwner && slices.ContainsFunc(e.before.permissions, func(old permission) bool {
		return len(old.conditions) == 0 && follows(p.who, old.who) && follows(p.what, old.what) && follows(p.on, old.on)
	})
}

// outlives reports whether what a denial guarded stays or has a successor, so that the denial's going matters.
func (e *Entry) outlives(h home) bool {
	if h.owner.isItself() {
		return !e.delete
	}
	return !e.survey.fates.befalls(gone, h.owner, h.scope) || slices.ContainsFunc(e.after.homes, h.mayBe)
}
