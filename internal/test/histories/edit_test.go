package histories

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

var (
	rootIDs       = []string{"app", "dns", "net"}
	resourceNames = []string{"db", "web", "job"}
)

// The input of db has a secret within a value that matters: each root's sensitive variable has the password too.
const (
	password         = "correct-horse-battery"
	connectionPrefix = "postgres://app:" + password + "@"
)

type editKind int

const (
	setInput editKind = iota // or create the resource
	setTrigger
	deleteResource
	toggleProtect
	toggleDisposable
	moveBackend
	migrateBackend // copy the state first
	moveDirectory
	deleteRoot
)

// These lists repeat a kind to give it weight.
var (
	resourceEdits = []editKind{setInput, setInput, setInput, setInput, setTrigger, setTrigger, deleteResource}
	oneRootEdits  = slices.Concat(resourceEdits, resourceEdits, []editKind{toggleProtect, toggleDisposable, moveBackend, migrateBackend})
	monorepoEdits = slices.Concat(oneRootEdits, []editKind{moveDirectory, deleteRoot})
)

// editsFor keeps the directory of a single root where its workflow names it.
func editsFor(l layout) []editKind {
	if l == singleRoot {
		return oneRootEdits
	}
	return monorepoEdits
}

// edit is one change to the code. Its numbers choose among whatever the code has.
type edit struct {
	kind                    editKind
	root, resource, variant int
}

func (e edit) target(c code) resourceID {
	roots := c.roots()
	return resourceID{root: roots[e.root%len(roots)], name: resourceNames[e.resource]}
}

// another returns one of three values that is not the current one.
func another(current, prefix string, variant int) string {
	values := []string{prefix + "1", prefix + "2", prefix + "3"}
	return slices.DeleteFunc(values, func(value string) bool { return value == current })[variant]
}

func inputPrefix(name string) string {
	if name == "db" {
		return connectionPrefix + "v"
	}
	return "v"
}

func firstSpec(name string) spec { return spec{input: inputPrefix(name) + "1", trigger: "t1"} }

// edited returns the code after the edits, and what they were in words.
func (w *world) edited(c code, edits []edit) (code, string) {
	c = c.clone()
	var words []string
	for _, e := range edits {
		words = append(words, w.edit(c, e))
	}
	return c, strings.Join(words, " and ")
}

func (w *world) edit(c code, e edit) string {
	id := e.target(c)
	switch e.kind {
	case toggleProtect:
		return toggle(c, rule{list: protect, name: id.name})
	case toggleDisposable:
		return toggle(c, rule{list: disposable, name: id.name})
	case moveBackend, migrateBackend:
		return w.repoint(c, id.root, e)
	case moveDirectory:
		c.dirs[id.root] = another(c.dirs[id.root], "envs/"+id.root, e.variant)
		return fmt.Sprintf("moves %s to the directory %s", id.root, c.dirs[id.root])
	case deleteRoot:
		return removeLastRoot(c)
	}
	return editResource(c, id, e)
}

func editResource(c code, id resourceID, e edit) string {
	resource, exists := c.resources[id]
	switch {
	case !exists:
		resource = firstSpec(id.name)
	case e.kind == deleteResource:
		delete(c.resources, id)
		return fmt.Sprintf("deletes %s/%s", id.root, id.name)
	case e.kind == setTrigger:
		resource.trigger = another(resource.trigger, "t", e.variant)
	default:
		resource.input = another(resource.input, inputPrefix(id.name), e.variant)
	}
	differing := without(resource, c.resources[id])
	c.resources[id] = resource
	return fmt.Sprintf("sets %s/%s to %s", id.root, id.name, differing)
}

func toggle(c code, r rule) string {
	if c.rules[r] {
		delete(c.rules, r)
		return fmt.Sprintf("takes %s off `%s`", r.name, r.list)
	}
	c.rules[r] = true
	return fmt.Sprintf("adds %s to `%s`", r.name, r.list)
}

// repoint copies the state only where the tool would without -force: over none.
func (w *world) repoint(c code, root string, e edit) string {
	from := c.states[root]
	to := another(from, root, e.variant)
	c.states[root] = to
	if e.kind != migrateBackend || w.machine.state(to).serial > 0 {
		return fmt.Sprintf("points %s at the state %s", root, to)
	}
	copied := w.machine.state(from)
	copied.lineage = cmp.Or(copied.lineage, from)
	if !w.setting.copiesFiles {
		copied.lineage = to
	}
	w.machine.setState(to, copied)
	w.books.appliedFrom[to] = w.books.appliedFrom[from]
	return fmt.Sprintf("points %s at the state %s (copied from %s)", root, to, from)
}

// removeLastRoot spares the first root, so that every commit has one.
func removeLastRoot(c code) string {
	root := slices.Max(c.roots())
	if root == rootIDs[0] {
		return "changes nothing"
	}
	delete(c.dirs, root)
	delete(c.states, root)
	maps.DeleteFunc(c.resources, func(id resourceID, _ spec) bool { return id.root == root })
	return "deletes the root " + root
}

// stateNames lists every state that a history can point a root at.
func stateNames(s setting) []string {
	var names []string
	for _, root := range rootIDs[:s.roots] {
		names = append(names, root+"1", root+"2", root+"3")
	}
	return names
}
