package flows

import "testing"

// These stories follow what the denial of a deleted root prints.

// moving is the change that takes a root of deployIn, with one database, to another directory and a state.
func (w *world) moving(from, to, state string) files {
	return files{
		from + "/backend.tf": "", to + "/backend.tf": w.backend.Block(state),
		from + "/main.tf": "", to + "/main.tf": data("db", "rows"),
	}
}

func TestAJobThatCannotSeeACopiedStateAsksForTheEntry(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("prod", data("db", "rows"))
	pr := w.open(w.moving("prod", "envs/prod", "envs-prod"))
	pr.plan(changedRoots).isDenied().says("do not add that entry")

	listing := plus(changedRoots, "command", "roots")
	denied := pr.plan(listing).isDenied().says("first copy the state", "Then add that entry")
	lacks(t, denied.summary, "do not add", "declared no backend")

	w.backend.SetState("envs-prod", w.backend.State("prod"))
	pr.push(files{configFile: snippet(t, denied.summary, "yaml")})
	pr.plan(listing).passes().wantRoots("envs/prod")
	pr.plan(with{"roots": "envs/prod"}).passes("exitcode=0")
}

func TestADeletedDirectoryWithoutABackendIsSaidToHaveNone(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"prod/main.tf": w.root("prod"), "samples/basic/main.tf": data("e", "e")})
	pr := w.open(files{"samples/basic/main.tf": "", "samples/simple/main.tf": data("e", "e")})
	denied := pr.plan(changedRoots).isDenied().says("declared no backend", "that entry is all it needs")
	lacks(t, denied.summary, "do not add")

	pr.push(files{configFile: snippet(t, denied.summary, "yaml")})
	pr.plan(changedRoots).passes()
}
