package histories

import (
	"fmt"
	"strings"
)

type action string

const (
	noAction      action = "no-op"
	createAction  action = "create"
	updateAction  action = "update"
	replaceAction action = "replace"
	deleteAction  action = "delete"
)

func actionFor(before, after spec) action {
	switch {
	case before == after:
		return noAction
	case before == spec{}:
		return createAction
	case after == spec{}:
		return deleteAction
	case before.trigger != after.trigger:
		return replaceAction
	}
	return updateAction
}

// change is what a reader of a plan learns about one resource: the values that change, and which object is destroyed.
type change struct {
	state, name string
	action      action
	destroyed   string // the object's id
	from, to    spec
}

// changesBetween returns what makes a state hold the wanted resources.
func changesBetween(stateName string, before state, wanted map[string]spec) []change {
	var changes []change
	for _, name := range namesIn(before, wanted) {
		old := before.objects[name]
		c := change{state: stateName, name: name, action: actionFor(old.spec, wanted[name])}
		if c.action == noAction {
			continue
		}
		if c.destroys() {
			c.destroyed = old.id
		}
		if c.action != deleteAction {
			c.from = without(old.spec, wanted[name])
			c.to = without(wanted[name], old.spec)
		}
		changes = append(changes, c)
	}
	return changes
}

// without blanks the attributes that the other has too.
func without(s, other spec) spec {
	if s.input == other.input {
		s.input = ""
	}
	if s.trigger == other.trigger {
		s.trigger = ""
	}
	return s
}

func (c change) destroys() bool { return c.action == replaceAction || c.action == deleteAction }

func (c change) destroysSameID(other change) bool {
	return c.destroys() && c.state == other.state && c.name == other.name && c.destroyed == other.destroyed
}

func (c change) String() string {
	what := fmt.Sprintf("%s %s/%s", c.action, c.state, c.name)
	switch c.action {
	case deleteAction:
		return what
	case createAction:
		return fmt.Sprintf("%s (%s)", what, c.to)
	}
	return fmt.Sprintf("%s (%s -> %s)", what, c.from, c.to)
}

func (s spec) String() string {
	return strings.TrimSpace(strings.TrimPrefix(s.input, connectionPrefix) + " " + s.trigger)
}
