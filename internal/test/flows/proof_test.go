package flows

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

// database is a resource that each new version replaces.
func database(version string) string {
	return fmt.Sprintf("resource \"terraform_data\" \"db\" {\n  triggers_replace = %q\n}", version)
}

// reviewed opens a pull request whose plan passes, and merges it.
func (w *world) reviewed(changes files, inputs with) event {
	w.Helper()
	pr := w.open(changes)
	pr.plan(inputs).passes()
	return pr.merge()
}

// revert opens the pull request that GitHub's Revert button makes of a merge.
func (w *world) revert(landed event) *pull {
	w.Helper()
	pr := w.open(nil)
	w.git("checkout", "-q", pr.branch)
	w.git("revert", "--no-edit", "-m", "1", landed.sha)
	w.git("checkout", "-q", "main")
	pr.push(nil)
	return pr
}

// inRun gives a push its workflow run, which has not ended.
func (w *world) inRun(e event, id int64) event {
	w.github.AddRun(fakegithub.Run{ID: id, HeadSHA: e.sha})
	e.env = map[string]string{"GITHUB_RUN_ID": fmt.Sprint(id)}
	return e
}

func TestAnOldJobCannotApplyWhatWasReverted(t *testing.T) {
	for name, inputs := range map[string]with{"by default": nil, "with a key and no comments": {"plan-key": planKey, "comment": "never"}} {
		t.Run(name, func(t *testing.T) {
			w := withOneTool(t)
			planInputs := with{"plan-key": inputs["plan-key"]}
			w.deploy(data("cidr", "10.0.0.0/8"))
			opened := w.reviewed(w.main(data("cidr", "0.0.0.0/0")), planInputs)
			w.apply(opened, inputs).passes("to-change=1")
			closing := w.revert(opened)
			closing.plan(planInputs).passes()
			w.apply(closing.merge(), inputs).passes("to-change=1")

			w.refuses(opened, inputs, "superseded", "take the root back")
		})
	}
}

func TestAnAppliedRecordProvesNoLaterUpdate(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("cidr", "10.0.0.0/8"))
	closed := w.backend.State("main")
	opened := w.reviewed(w.main(data("cidr", "0.0.0.0/0")), nil)
	w.apply(opened, nil).passes()

	w.backend.SetState("main", closed) // someone closes it in a hurry, outside the code
	w.refuses(opened, nil, "plan-changed", "A review counts once")
}

func TestAnOldJobCannotApplyAnEntryThatWasReverted(t *testing.T) {
	w := withOneTool(t)
	listing := func(varFile string) files {
		return files{configFile: "roots: [{name: prod, path: ., var-file: " + varFile + "}]"}
	}
	w.commit(files{"closed.tfvars": `cidr = "10.0.0.0/8"`, "open.tfvars": `cidr = "0.0.0.0/0"`})
	w.commit(w.main(`variable "cidr" {}`, `resource "terraform_data" "rule" { input = var.cidr }`))
	w.commit(listing("closed.tfvars"))
	w.byHand(".", "apply", "-auto-approve", "-var-file=closed.tfvars")
	opened := w.inRun(w.reviewed(listing("open.tfvars"), nil), 11) // and its run is dropped
	w.inRun(w.revert(opened).merge(), 12)
	w.github.FinishRun(12, "success")

	w.refuses(opened, nil, "superseded")
}

func TestATargetedApplyUsesOnlyItsPartOfARecord(t *testing.T) {
	w := withOneTool(t)
	w.deploy()
	landed := w.reviewed(w.main(data("first", "x"), data("second", "x")), nil)
	empty := w.backend.State("main")
	targeted := with{"target": "terraform_data.first"}
	w.apply(landed, targeted).passes("to-add=1")
	half := w.backend.State("main")

	w.backend.SetState("main", empty)
	w.refuses(landed, targeted, "plan-changed", "A review counts once")
	w.backend.SetState("main", half)
	w.apply(landed, nil).passes("to-add=1")
}

func TestAnApplyBeforeTheMergeUsesNoLaterRecord(t *testing.T) {
	w := withOneTool(t)
	pr := w.open(w.main(data("a", "1")))
	e := pr.event()
	w.apply(e, plus(w.seal(e, nil), "trusted-branches", "refs/pull/*")).passes("to-add=1")
	withKey := with{"plan-key": planKey}
	pr.push(w.main(data("a", "2")))
	pr.plan(withKey).passes()
	w.apply(pr.merge(), withKey).passes("to-change=1")
}

func TestADestroyThatWasPlannedBeforeAnEarlierMergeWasAppliedGoesAhead(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("old", "x"))
	first := w.reviewed(files{"new.tf": data("new", "x")}, nil)
	second := w.open(w.main())
	second.plan(with{"allow-destroy": "terraform_data.old"}).passes("to-add=1", "to-destroy=1")
	w.apply(first, nil).passes("to-add=1")
	w.apply(second.merge(), nil).passes("to-add=0", "to-destroy=1")
}

func TestTwoQuickMergesBothGoGreen(t *testing.T) {
	for name, firstRunsFirst := range map[string]bool{"in their order": true, "the second first": false} {
		t.Run(name, func(t *testing.T) {
			w := withOneTool(t)
			w.deploy(data("a", "0"))
			w.github.AddRun(fakegithub.Run{ID: 10, HeadSHA: w.git("rev-parse", "main"), Conclusion: "success"})
			one := w.open(w.main(data("a", "1")))
			two := w.open(files{"b.tf": data("b", "1")})
			one.plan(nil).passes()
			two.plan(nil).passes()
			first := w.inRun(one.merge(), 11)
			second := w.inRun(two.merge(), 12)

			if firstRunsFirst {
				w.apply(first, nil).passes("to-change=1", "to-add=0")
				w.github.FinishRun(11, "success")
				w.apply(second, nil).passes("to-change=0", "to-add=1")
				return
			}
			w.apply(second, nil).passes("to-change=1", "to-add=1")
			w.github.FinishRun(12, "success")
			w.refuses(first, nil, "superseded", "a newer commit on main affects the root")
		})
	}
}

func TestARetargetedPullRequestIsNotJudgedByItsOldTarget(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("db", "rows"), data("app", "x"))
	w.git("checkout", "-q", "-b", "develop")
	w.commit(files{configFile: "guard: {disposable: '*'}"})
	w.git("checkout", "-q", "main")
	pr := w.open(w.main(data("app", "x")))
	w.github.Retarget(pr.number, "develop")
	intoDevelop := pr.event()
	intoDevelop.payload = strings.Replace(intoDevelop.payload, `"ref":"main"`, `"ref":"develop"`, 1)
	w.run(intoDevelop, nil).passes("to-destroy=1")

	w.github.Retarget(pr.number, "main")
	w.run(intoDevelop, nil).fails("input").says("the pull request now goes into main")
	w.refuses(pr.merge(), nil, "not-reviewed", "planned for another target branch")
}

func TestARevertRevivesNoSpentConsent(t *testing.T) {
	for name, entry := range map[string]string{
		"with its pull request":      "allow: [{address: terraform_data.db, pull-request: %d, reason: intended}]",
		"as version 1 would give it": "allow: [{address: terraform_data.db, reason: intended in pull request %d}]",
	} {
		t.Run(name, func(t *testing.T) {
			w := withOneTool(t)
			w.deploy(database("v0"))
			var landed event
			for number := 1; number <= 2; number++ {
				change := w.main(database(fmt.Sprint("v", number)))
				change[configFile] = fmt.Sprintf(entry, number)
				landed = w.reviewed(change, nil)
				w.apply(landed, nil).passes("to-destroy=1")
			}
			pr := w.revert(landed)
			pr.plan(nil).isDenied().says("pull-request: 3")
			w.refuses(pr.merge(), nil, "denied")
		})
	}
}

func TestConsentForOneEnvironmentDoesNotCoverAnotherOfTheSameName(t *testing.T) {
	w := withOneTool(t)
	code := func(version string) string { return partialBackend + "variable \"env\" {}\n" + database(version) }
	leg := func(env string) with {
		return with{"working-directory": "app", "var-file": env + "/eu.tfvars", "backend-config": "address=" + w.backend.Address(env)}
	}
	first := w.open(files{"app/main.tf": code("v0"), "app/staging/eu.tfvars": `env = "staging"`, "app/prod/eu.tfvars": `env = "prod"`})
	first.plan(leg("staging")).passes()
	first.plan(leg("prod")).passes()
	landed := first.merge()
	w.apply(landed, leg("staging")).passes("to-add=1")
	w.apply(landed, leg("prod")).passes("to-add=1")

	pr := w.open(files{"app/main.tf": code("v1")})
	pr.push(files{configFile: snippet(t, pr.plan(leg("staging")).isDenied().says("state: ").summary, "yaml")})
	pr.plan(leg("staging")).passes()
	pr.plan(leg("prod")).isDenied()
}

func TestConsentNamesTheStateOfAGeneratedBackend(t *testing.T) {
	w := withOneTool(t)
	w.deploy(database("v0"))
	w.backend.SetState("staging", w.backend.State("main"))
	w.commit(files{"main.tf": database("v0")})
	pr := w.open(files{"main.tf": database("v1")})
	planAgainst := func(state string) *step {
		e := pr.event()
		workspace := w.checkout(e.sha)
		w.write(workspace, files{"backend.tf": w.backend.Block(state)})
		return w.runIn(workspace, e, nil)
	}
	pr.push(files{configFile: snippet(t, planAgainst("staging").isDenied().summary, "yaml")})
	planAgainst("staging").passes()
	planAgainst("main").isDenied()
}

// trustPolicy has a secret inside a string that is not marked.
func trustPolicy(role string) string {
	return "variable \"account\" {\n  default   = \"111122223333\"\n  sensitive = true\n}\n" + data("trust", "arn:aws:iam::111122223333:role/"+role)
}

func TestWithoutAKeyTheTextAroundASecretIsStillReviewed(t *testing.T) {
	w := withOneTool(t)
	w.deploy(trustPolicy("none"))
	w.github.AddRun(fakegithub.Run{ID: 10, HeadSHA: w.git("rev-parse", "main"), Conclusion: "success"})
	merged := w.reviewed(w.main(trustPolicy("reader")), nil) // and its run is dropped
	w.commit(w.main(trustPolicy("admin")))
	w.refuses(w.inRun(w.pushed(merged.sha), 12), nil, "plan-changed")
	lacks(t, w.sent(), "111122223333")
}

func TestAFingerprintDoesNotDependOnHowManyRootsRun(t *testing.T) {
	w := withOneTool(t)
	modules := newWorld(t, w.tool)
	modules.commit(files{"main.tf": `resource "terraform_data" "at" { input = path.module }`})
	call := fmt.Sprintf(`module "m" { source = "git::file://%s" }`, modules.origin)
	pr := w.open(files{"a/main.tf": w.root("a", call), "b/main.tf": w.root("b", call)})
	w.env["TF_DATA_DIR"] = filepath.Join(t.TempDir(), "data")

	pr.plan(with{"roots": "all"}).passes("to-add=2")
	w.apply(pr.merge(), with{"roots": "a"}).passes("to-add=1")
}
