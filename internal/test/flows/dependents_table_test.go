package flows

import "testing"

func TestTheTableOfRootsHasWhatEachReads(t *testing.T) {
	w := withOneTool(t)
	w.commit(w.rootIn("net", network("one")...))
	w.commit(w.rootIn("app", w.reads("net")))
	s := w.run(w.on("workflow_dispatch"), with{"command": "roots", "roots": "all"}).passes()
	contains(t, s.summary, "| 1 | `app` | `net` |")
}
