package access

import "strings"

// turnover has the postures that a plan deletes and creates. An object in both only moves.
type turnover struct {
	deleted map[objectName]reading
	created map[objectName]bool
}

func (t *turnover) note(e *Entry) {
	if t.deleted == nil {
		*t = turnover{deleted: map[objectName]reading{}, created: map[objectName]bool{}}
	}
	for _, p := range e.postures {
		switch {
		case p.object.name == "":
		case e.delete:
			t.deleted[p.object] = p.reading
		case e.create:
			t.created[p.object] = true
		}
	}
}

// objectName stays the same when an object gets another address or another version of its type.
type objectName struct {
	kind, name, provider string
	namespace            owner
	backend              string // the auth method of a Vault role
	row                  int
}

// typeSpellings make one of the types for the same kind of object.
var typeSpellings = strings.NewReplacer("_v1", "", "daemonset", "daemon_set")

func (c Change) objectName(row int) objectName {
	side := c.After
	if c.isDelete() {
		side = c.Before
	}
	return objectName{
		kind:      typeSpellings.Replace(c.Type),
		name:      ownName(c.Type, side),
		provider:  c.provider().Key,
		namespace: ownerOf(placeOf(side), "metadata.namespace namespace"),
		backend:   placeOf(side).first("backend"),
		row:       row,
	}
}
