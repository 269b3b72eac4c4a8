package flows

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// killsTheTool is a provisioner's command that does what the kernel does when memory runs out, until the file exists.
// A provisioner's shell is a child of the tool itself.
func killsTheTool(fixed string) string { return "test -e " + fixed + " || kill -9 $PPID" }

func TestAnApplyThatIsKilledSaysWhatIsLostAndHowToUnlock(t *testing.T) {
	withBothTools(t, func(w *world) {
		fixed := filepath.Join(w.TempDir(), "fixed")
		pr := w.open(w.main(provisioned("first", "true"), provisioned("second", killsTheTool(fixed), "terraform_data.first"),
			provisioned("third", "true", "terraform_data.second")))
		pr.plan(nil).passes()
		landed := pr.merge()
		s := w.apply(landed, nil).fails("apply").says("was killed", "the state may lack what was done", "The state lock is still held", "import those")
		contains(w, strings.Join(strings.Fields(w.github.Comments(pr.number)[1].Body), " "),
			"perhaps done: - `terraform_data.second`", "Done: - `terraform_data.first`", "Not done: - `terraform_data.third`")
		lacks(w, s.summary, "expect-fingerprint")
		testkit.Equal(w, s.wayOn(), with{"command": "unlock", "working-directory": ".", "lock-id": w.backend.LockID("main")})

		w.run(w.on("workflow_dispatch"), s.wayOn()).passes().says("The lock is released", "for apply")
		testkit.Write(w, fixed, "")
		// The state lacks the first, and its review is used up: nothing makes it again unseen.
		again := w.apply(landed, nil).want(3)
		w.apply(w.on("workflow_dispatch"), again.wayOn()).passes("to-add=3")
	})
}

func TestALockThatEndsWithTheToolIsNotCalledHeld(t *testing.T) {
	withBothTools(t, func(w *world) {
		pr := w.open(files{"main.tf": provisioned("only", killsTheTool("/nonexistent"))})
		pr.plan(nil).passes()
		s := w.apply(pr.merge(), nil).fails("apply").says("the state may lack", "The state is not locked")
		lacks(w, s.summary, "still held", "command: unlock")
	})
}

func TestAPlanThatIsKilledSaysHowToUnlock(t *testing.T) {
	w := withOneTool(t)
	// This stand-in dies where the tool would have the lock.
	script := filepath.Join(t.TempDir(), "tofu")
	writeExecutable(t, script, "#!/bin/sh\n[ \"$1\" != plan ] || kill -9 $$\nexec "+testkit.Tool(t, "tofu")+" \"$@\"\n")
	w.commit(w.main(data("a", "a")))
	w.backend.HoldLock("main")
	inputs := with{"tool-path": script}
	s := w.run(w.on("workflow_dispatch"), inputs).fails("plan").says("tofu plan was killed", "The state lock is still held")
	lacks(t, s.summary, "may lack")
	maps.Copy(inputs, s.wayOn())
	w.run(w.on("workflow_dispatch"), inputs).passes().says("The lock is released")
}

func writeExecutable(t testing.TB, path, text string) {
	t.Helper()
	testkit.NoError(t, os.WriteFile(path, []byte(text), 0o755))
}
