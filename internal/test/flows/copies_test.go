package flows

import (
	"path/filepath"
	"strings"
	"testing"
)

// These stories are about a state that is a copy of one that a push leaves, or only looks like it.

// entryIn returns the consent that a step printed after its inputs.
func (s *step) entryIn() files {
	s.Helper()
	_, afterInputs, _ := strings.Cut(s.summary, "```yaml")
	return files{configFile: snippet(s, afterInputs, "yaml")}
}

// role is an object with only a name: the id of a local_file is a digest of its content.
func role(t *testing.T) string {
	return localProvider + "\n" + localFile("role", filepath.Join(t.TempDir(), "role"), "reader")
}

const onlyTheSameNames = "a name does not show that they are the same objects"

func TestAStateThatAnApplyFilledWithTheSameNamesIsNoCopy(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("old", role(t))
	w.goGreen()
	pr := w.open(files{"old/backend.tf": "", "old/main.tf": "", "new/backend.tf": w.backend.Block("new"), "new/main.tf": role(t)})
	pr.plan(changedRoots).isDenied()
	merged := pr.merge()
	landed := w.inRun(merged, 11)
	w.apply(landed, changedRoots).isDenied("to-add=1").says("applied 1 change")
	again := w.apply(landed, changedRoots).isDenied("to-add=0").says("The state of new has resources of the same names", onlyTheSameNames)
	lacks(t, again.summary, "this is a migration", "do not add that entry")
	w.revert(merged).plan(changedRoots).isDenied().says("The state of old has resources of the same names")

	pasted := w.pushDirectly(files{configFile: snippet(t, again.summary, "yaml")})
	w.apply(w.inRun(pasted, 12), changedRoots).passes().says("It has consent")
}

func TestAnotherEnvironmentsStateWithTheSameNamesIsNoCopy(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("prod", role(t))
	w.deployIn("staging", role(t))
	w.goGreen()
	pr := w.open(files{"prod/backend.tf": w.backend.Block("staging")})
	pr.plan(changedRoots).isDenied().says(onlyTheSameNames, "removed: true")
}

func TestACopyOfTheFileIsAMigrationEvenWithOnlyNames(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("prod", role(t))
	w.goGreen()
	w.backend.SetState("production", w.backend.State("prod"))
	w.open(files{"prod/backend.tf": w.backend.Block("production")}).plan(changedRoots).passes().says("this is a migration")
}

func TestTheRefusalOfADirectPushPrintsTheEntryThatItsRecoveryWillNeed(t *testing.T) {
	for name, dir := range map[string]string{"to another state": "prod", "to another directory too": "envs/prod"} {
		t.Run(name, func(t *testing.T) {
			w := withOneTool(t)
			w.deployIn("prod", database("v0"))
			w.goGreen()
			w.backend.SetState("production", w.backend.State("prod"))
			change := files{"prod/backend.tf": "", "prod/main.tf": ""}
			change[dir+"/backend.tf"] = w.backend.Block("production")
			change[dir+"/main.tf"] = database("v1")
			pushed := w.inRun(w.pushDirectly(change), 11)
			refused := w.apply(pushed, changedRoots).want(3, "failure-reason=not-reviewed").says("no longer a copy")

			w.run(w.on("workflow_dispatch"), refused.wayOn()).passes("to-replace=1")
			w.apply(pushed, changedRoots).isDenied()
			w.apply(w.inRun(w.pushDirectly(refused.entryIn()), 12), changedRoots).passes().says("It has consent")
		})
	}
}

func TestARefusalThatKeepsTheCopyAsksForNoEntry(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("prod", data("db", "rows"))
	w.goGreen()
	w.backend.SetState("production", w.backend.State("prod"))
	change := files{"prod/backend.tf": w.backend.Block("production"), "prod/cache.tf": data("cache", "rows")}
	pushed := w.inRun(w.pushDirectly(change), 11)
	refused := w.apply(pushed, changedRoots).want(3, "failure-reason=not-reviewed")
	lacks(t, refused.summary, "removed: true")

	w.run(w.on("workflow_dispatch"), refused.wayOn()).passes("to-add=1")
	w.apply(pushed, changedRoots).passes().says("this is a migration")
}

func TestALockedRootSaysThatItLeavesAStateToo(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("prod", data("db", "rows"))
	w.goGreen()
	w.backend.HoldLock("fresh")
	pushed := w.inRun(w.pushDirectly(files{"prod/backend.tf": w.backend.Block("fresh")}), 11)
	locked := w.apply(pushed, plus(changedRoots, "lock-timeout", "0s")).fails("state-locked").says("The new state is empty")

	w.run(w.on("workflow_dispatch"), locked.wayOn()).passes()
	pasted := w.inRun(w.pushDirectly(locked.entryIn()), 12)
	w.apply(pasted, changedRoots).want(3, "failure-reason=not-reviewed").says("It has consent")
}

func TestALockedRootSaysThatItsNewNameHasAnEmptyState(t *testing.T) {
	w := withOneTool(t)
	byName := strings.ReplaceAll(w.backend.Block("KEY"), "KEY", "${basename(abspath(path.root))}")
	w.deployIn("prod", data("db", "rows"))
	w.commit(files{"prod/backend.tf": byName})
	w.goGreen()
	change := w.moving("prod", "production", "")
	change["production/backend.tf"] = byName
	w.backend.HoldLock("production")
	pushed := w.inRun(w.pushDirectly(change), 11)
	w.apply(pushed, plus(changedRoots, "lock-timeout", "0s")).fails("state-locked").says("its state is now empty", "removed: true")
}
