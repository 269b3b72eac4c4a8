package flows

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestDriftIsFoundAndNothingIsWritten(t *testing.T) {
	withBothTools(t, func(w *world) {
		file := filepath.Join(w.TempDir(), "managed.txt")
		w.deploy(localProvider, localFile("f", file, "hello"), data("a", "a"))
		state := w.backend.State("main")
		check := func(inputs with) *step {
			inputs["command"] = "drift"
			return w.run(w.on("schedule"), inputs)
		}
		check(with{"fail-on-drift": "true"}).passes("exitcode=0", "drift-count=0", "drift-ratio=0").says("No drift in 2 resources")

		w.commit(w.main(localProvider, localFile("f", file, "hello"), data("a", "b")))
		check(with{}).passes("exitcode=2", "drift-count=1").says("code never applied: would update")
		check(with{"refresh-only": "true"}).passes("exitcode=0")

		if err := os.Remove(file); err != nil {
			w.Fatal(err)
		}
		check(with{"refresh-only": "true", "fail-on-drift": "true"}).want(2, "exitcode=2", "drift-count=1", "drift-ratio=0.5").
			says("local_file.f", "deleted outside the code", "triggered by schedule")
		if _, err := os.Stat(file); err == nil || !bytes.Equal(state, w.backend.State("main")) {
			w.Error("the drift check changed something")
		}
	})
}

func TestIgnoringAllChangesOfWhatControlsAccessGivesAWarning(t *testing.T) {
	w := newWorld(t, "terraform")
	planJSON := filepath.Join(w.TempDir(), "plan.json")
	group := `{"id":"sg-1","ingress":[]}`
	testkit.Write(t, planJSON, testkit.PlanOf([]testkit.Change{{Address: "aws_security_group.app", Actions: "no-op", Before: group, After: group}}))
	w.commit(w.main(`resource "aws_security_group" "app" {
  lifecycle { ignore_changes = all }
}`))
	w.run(w.on("schedule"), with{"command": "drift", "plan-json": planJSON, "fail-on-drift": "true"}).
		passes("drift-count=0").says("aws_security_group.app (main.tf:", "has all, which also covers the access that it gives")
}

func TestADataSourceInACheckBlockIsNoDrift(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.deploy(localProvider, data("a", "a"), `check "readme" {
  data "local_file" "readme" { filename = "README.md" }
  assert {
    condition     = data.local_file.readme.content != ""
    error_message = "empty"
  }
}`)
		for _, refreshOnly := range []string{"false", "true"} {
			w.run(w.on("schedule"), with{"command": "drift", "refresh-only": refreshOnly}).passes("exitcode=0", "drift-count=0")
		}
	})
}
