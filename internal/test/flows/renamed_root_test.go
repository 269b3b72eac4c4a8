package flows

import (
	"fmt"
	"strings"
	"testing"
)

// These stories are about a renamed root whose settings look the same, and whose state follows its name.

const emptyStateWarning = "The state is empty, though the base has this root"

// renameProd commits a backend for the deployed root in prod, and opens the change that renames it to production.
func (w *world) renameProd(backend string) *pull {
	w.Helper()
	w.deployIn("prod", data("db", "rows"))
	w.commit(files{"prod/backend.tf": backend})
	change := w.moving("prod", "production", "")
	change["production/backend.tf"] = backend
	return w.open(change)
}

func (w *world) withKey(inputs with, state string) with {
	return plus(inputs, "backend-config", "address="+w.backend.Address(state))
}

func TestARenamedDirectoryWhoseKeyIsAnInputIsDeniedUntilItHasItsState(t *testing.T) {
	w := withOneTool(t)
	pr := w.renameProd(partialBackend)
	directory := with{"working-directory": "production"}
	pr.plan(w.withKey(directory, "prod")).passes("exitcode=0")

	inputs := w.withKey(directory, "production")
	pr.plan(inputs).isDenied().says("renames the root from prod", "init -migrate-state")
	w.backend.SetState("production", w.backend.State("prod"))
	pr.plan(inputs).passes("exitcode=0")
	w.apply(pr.merge(), inputs).passes()
}

func TestARenamedDirectoryMayStartAfreshWithConsent(t *testing.T) {
	w := withOneTool(t)
	pr := w.renameProd(partialBackend)
	inputs := w.withKey(with{"working-directory": "production", "name": "live"}, "production")
	pr.push(files{configFile: snippet(t, pr.plan(inputs).isDenied().summary, "yaml")})
	pr.plan(inputs).passes("to-add=1").says("It has consent")
	w.apply(pr.merge(), inputs).passes("to-add=1")
}

func TestARenamedDirectoryWhoseKeyIsItsPathIsDenied(t *testing.T) {
	w := withOneTool(t)
	pr := w.renameProd(strings.Replace(w.backend.Block("KEY"), "KEY", "${basename(abspath(path.root))}", 3))
	for _, inputs := range []with{changedRoots, {"roots": "production"}} {
		pr.plan(inputs).isDenied().says("renames the root from prod")
	}
	w.apply(pr.merge(), changedRoots).isDenied()
	if w.backend.Writes("production") > 0 {
		t.Error("a second database was made")
	}
}

func TestARenamedEntryWhoseKeyIsAnInputIsDenied(t *testing.T) {
	w := withOneTool(t)
	listing := func(name string) string { return fmt.Sprintf("roots: [{name: %s, path: app}]", name) }
	w.deployIn("app", data("db", "rows"))
	w.commit(files{"app/backend.tf": partialBackend, configFile: listing("app")})
	pr := w.open(files{configFile: listing("live")})
	pr.plan(w.withKey(with{"roots": "live"}, "live")).isDenied().says("renames the root from app")
}

func TestARootThatWasNeverAppliedMayMoveWithItsOwnKey(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"prod/backend.tf": w.backend.Block("prod"), "prod/main.tf": data("db", "rows")})
	w.open(w.moving("prod", "envs/prod", "prod")).plan(changedRoots).passes("to-add=1").says(emptyStateWarning)
}
