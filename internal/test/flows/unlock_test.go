package flows

import (
	"maps"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakebackend"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const nextLockID = "99999999-2222-3333-4444-555555555555"

func unlocking(id string) with { return with{"command": "unlock", "lock-id": id} }

func TestUnlockReleasesExactlyThatLock(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.deploy(data("a", "a"))
		writes := w.backend.Writes("main")
		pr := w.open(w.main(data("a", "b")))
		w.backend.HoldLock("main")
		locked := pr.plan(with{"lock-timeout": "0s"}).fails("state-locked").
			says("was taken by "+fakebackend.OtherLockWho+" for apply 5 d 9 h ago, at 2025-01-01 00:00 UTC", "command: unlock")
		lacks(w, locked.summary, "withheld")
		inputs := locked.wayOn()
		w.commit(files{"unapplied.tf": "variable \"required\" {}\n" + data("b", "b")})
		manual := w.on("workflow_dispatch")

		pr.plan(inputs).isDenied().says("Nothing was released", "trusted branch")
		w.run(manual, unlocking(nextLockID)).fails("state-locked").says("the state has another lock", fakebackend.OtherLockWho)
		testkit.Equal(w, w.backend.LockID("main"), fakebackend.OtherLockID)

		w.backend.WaitForLock("main", fakebackend.LockInfo(nextLockID, "next@runner"))
		w.run(manual, inputs).passes("exitcode=0").says("The lock is released", fakebackend.OtherLockWho, "locked again since", "next@runner")
		w.run(manual, inputs).fails("state-locked").says("the state has another lock", "next@runner")
		testkit.Equal(w, w.backend.LockID("main"), nextLockID)

		w.run(manual, unlocking(nextLockID)).passes().says("The lock is released", "next@runner")
		w.run(manual, unlocking(nextLockID)).passes().says("The state was not locked")
		testkit.Equal(w, w.backend.Locked("main"), false)
		testkit.Equal(w, w.backend.Writes("main"), writes)
	})
}

func TestThePrintedInputsUnlockOneRootOfMany(t *testing.T) {
	w := withOneTool(t)
	backend := func(state string) string {
		address := w.backend.Address(state)
		return "[address=" + address + ", lock_address=" + address + ", unlock_address=" + address + "]"
	}
	w.commit(files{
		configFile: "roots:\n  - {name: prod, path: app, backend-config: " + backend("prod") + "}\n" +
			"  - {name: test, path: app, backend-config: " + backend("test") + "}\n",
		"app/main.tf":      "terraform {\n  backend \"http\" {}\n}\n",
		"unlisted/main.tf": w.root("unlisted"),
	})
	manual := w.on("workflow_dispatch")
	w.backend.HoldLock("prod")
	w.run(manual, plus(unlocking(fakebackend.OtherLockID), "roots", "all")).fails("input").says("is for one root, and this run has prod, test")
	w.backend.ReleaseLock("prod")

	for _, c := range []struct {
		state string
		step  with
	}{
		{"test", with{"command": "drift", "roots": "all"}},
		{"prod", with{"working-directory": "app"}},
		{"unlisted", with{"command": "apply", "working-directory": "unlisted, app"}},
	} {
		w.backend.HoldLock(c.state)
		locked := w.run(manual, plus(c.step, "lock-timeout", "0s")).fails("state-locked")
		w.run(manual, locked.wayOn()).passes().says(c.state + ": the lock is released")
		testkit.Equal(t, w.backend.Locked(c.state), false)
	}
}

func TestUnlockClaimsNothingThatItDoesNotKnow(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.commit(w.main())
		manual := w.on("workflow_dispatch")
		inputs := unlocking(fakebackend.OtherLockID)
		w.run(manual, with{"command": "unlock"}).fails("input").says("needs lock-id")
		w.run(manual, inputs).passes().says("The state was not locked") // nor is there one yet

		w.backend.HoldLockAs("main", []byte("locked"))
		s := w.run(manual, inputs).fails("state-locked").says("Nothing was released", "gave no ID", "force-unlock")
		lacks(w, s.summary, "lock-id")
		testkit.Equal(w, w.backend.Locked("main"), true)

		w.backend.HoldLock("main")
		w.run(manual, plus(inputs, "backend-config", "lock_method=PATCH")).fails("state-locked").says("did not say who holds the lock", "405")
		w.commit(files{"main.tf": strings.Replace(w.root("main"), "unlock_address", "# unlock_address", 1)})
		w.run(w.on("workflow_dispatch"), inputs).fails("state-locked").says("unlock_address")
		testkit.Equal(w, w.backend.Writes("main"), 0)
	})
}

func TestUnlockGivesABackendItsVariables(t *testing.T) {
	w := withOneTool(t)
	address := w.backend.Address("main")
	w.commit(files{"main.tf": "variable \"address\" {}\n" + strings.ReplaceAll(w.root("main"), `"`+address+`"`, "var.address")})
	w.backend.HoldLockAs("main", fakebackend.LockInfo(nextLockID, "a-masked-name@runner"))
	inputs := with{"var": "address=" + address, "mask": "a-masked-name"}
	maps.Copy(inputs, unlocking(nextLockID))
	s := w.run(w.on("workflow_dispatch"), inputs).passes().says("The lock is released")
	lacks(t, s.shown(), "a-masked-name")
}

func TestAConstVariableReachesEveryCommandOfTerraform(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "terraform")
	w.commit(files{
		"main.tf":   w.root("main", "variable \"from\" {\n  type  = string\n  const = true\n}", `module "m" { source = "./${var.from}" }`),
		"m/main.tf": data("a", "a"),
		"out.tf":    `output "from" { value = var.from }`,
	})
	e := w.on("workflow_dispatch")
	w.backend.HoldLock("main")
	w.run(e, plus(unlocking(fakebackend.OtherLockID), "var", "from=m")).passes().says("The lock is released")
	w.apply(e, w.seal(e, with{"var": "from=m"})).passes("to-add=1", `outputs={"from":"m"}`)
}
