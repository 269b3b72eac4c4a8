package access

import (
	"slices"
	"strings"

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
	{types: "google_project", paths: "project_id"},
	{types: "google_service_account", paths: "member"},
	{types: "google_bigquery_dataset", paths: "dataset_id"},
	{types: "google_secret_manager_secret", paths: "secret_id"},
	{types: "kubernetes_*", paths: "metadata.name"},
	{types: "aws_iam_*policy aws_iam_*_attachment aws_iam_*_membership *_security_rule kubernetes_*role*"}, // often named after their owner
})

func (s *Survey) noteCreated(c Change) {
	if s.created == nil {
		s.created = map[string]bool{}
	}
	rows := nameTypes.rowsFor(c.Type)
	for _, name := range placeOf(c.After).terms(strings.Fields(rows[len(rows)-1].paths)...) {
		s.created[name.text] = true
	}
}

// isNew takes an owner that is not known for one that the plan creates.
func (s *Survey) isNew(owner string) bool { return owner == "" || s.created[owner] }

func (s *Survey) hasNew(terms []term) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return t.unknown || t.text != "" && s.created[t.text] })
}

func (e *Entry) isOrdinaryRule(r rule) bool {
	return e.create && !r.level().IsBroad() && (e.survey.isNew(r.owner) || r.peer.unknown)
}

func (e *Entry) isOrdinaryPermission(p permission) bool {
	if !e.create || p.level().IsBroad() || p.trustsAnAccount() {
		return false
	}
	if p.owner == anyOwner {
		return e.survey.hasNew(p.who.terms) || e.survey.hasNew(p.on.terms)
	}
	return e.survey.isNew(p.owner)
}

func (s *Survey) noteReplaced(names []string) {
	if s.replaced == nil {
		s.replaced = map[string]bool{}
	}
	for _, name := range names {
		s.replaced[name] = true
	}
}

// followsReplacement reports whether a binding is unknown only because what it binds is replaced. That resource
// answers for its own change. Public and administrator access is never excused: the binding may name something else now.
func (e *Entry) followsReplacement(p permission) bool {
	follows := func(now, old set) bool {
		if !now.isUnknown() {
			return old.covers(now, nil)
		}
		return len(old.terms) == 1 && e.survey.replaced[old.terms[0].text]
	}
	return p.level() == result.AccessUnknown && p.owner == anyOwner && slices.ContainsFunc(e.before.permissions, func(old permission) bool {
		return len(old.conditions) == 0 && follows(p.who, old.who) && follows(p.what, old.what) && follows(p.on, old.on)
	})
}

func (s *Survey) noteDeleted(names []string) {
	if s.deleted == nil {
		s.deleted = map[string]int{}
	}
	for _, name := range names {
		s.deleted[name]++
	}
}

func namesOf(resource *value.Value) []string {
	var names []string
	for _, key := range []string{"id", "arn", "name", "self_link"} {
		if name := resource.Get(key).Str(); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// outlives reports whether what a denial guarded stays, so that its going matters. owner is "" if that is not known.
func (e *Entry) outlives(owner string) bool {
	return !e.delete || owner != "" && !e.survey.isDeletedByAnother(owner, e)
}

// isDeletedByAnother allows for a policy or a setting whose id is that of what it belongs to.
func (s *Survey) isDeletedByAnother(name string, e *Entry) bool {
	own := 0
	if slices.Contains(e.names, name) {
		own = 1
	}
	return s.deleted[name] > own
}
