package flows

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// These stories are about saying "no changes" only of the change itself.

func TestACheckoutOfTheTargetNeverSpeaksForThePullRequest(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("db", "rows"), data("app", "x"))
	pr := w.open(w.main(data("app", "x")))
	pr.plan(nil).isDenied()
	posted := pr.comment()

	for name, payload := range inOrder(map[string]string{
		"issue_comment":       fmt.Sprintf(`{"issue":{"number":%d,"pull_request":{}}}`, pr.number),
		"pull_request_target": pr.event().payload,
	}) {
		e := w.on(name)
		e.payload = payload
		w.run(e, nil).fails("input").says("neither the head of pull request 1 nor its test merge", "ref: refs/pull/1/merge")
		if pr.comment().Body != posted.Body {
			t.Errorf("%s replaced the comment", name)
		}
		pr.wantLabels("tfwarden:denied")

		w.runIn(w.checkout(pr.event().sha), e, with{"comment": "never"}).isDenied()
		w.run(e, with{"plan-json": testkit.Plan("removed-destroy.tofu"), "comment": "never"}).isDenied()
	}
}

func TestWhichCheckoutsAreThePullRequests(t *testing.T) {
	w := withOneTool(t)
	w.commit(w.main(data("db", "rows")))
	pr := w.open(files{"notes.md": "text"})
	e := pr.event()

	formatted := w.checkout(e.sha)
	w.exec(formatted, "git", "commit", "-q", "--allow-empty", "-m", "format")
	w.runIn(formatted, e, nil).passes().says("won't be applied on merge")

	target := w.checkout(w.git("rev-parse", "main"))
	w.exec(target, "git", "remote", "add", "origin", "https://github.test/"+w.github.Env()["GITHUB_REPOSITORY"])
	w.exec(target, "git", "commit", "-q", "--allow-empty", "-m", "GitHub does not know this one")
	withTarget := w.workspaceOf(map[string]string{".": w.checkout(e.sha), "base": target})
	w.runIn(withTarget, e, with{"working-directory": "base"}).fails("input").says("The checkout in base")

	infra := newWorld(t, w.tool)
	infraCheckout := infra.checkout(infra.commit(infra.main(data("network", "x"))))
	w.exec(infraCheckout, "git", "remote", "add", "origin", "git@github.test:platform/network.git")
	w.runIn(infraCheckout, e, nil).fails("input").says("is of platform/network", "Check the pull request out first")
	withInfra := w.workspaceOf(map[string]string{".": w.checkout(e.sha), "infra": infraCheckout})
	w.runIn(withInfra, e, with{"working-directory": "infra"}).passes("to-add=1")

	w.github.Close(pr.number) // its teardown has only the target to check out
	w.runIn(w.checkout(w.git("rev-parse", "main")), e, nil).passes()
}

func TestDeletingARootThatTheListLacksIsNamed(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{
		configFile:  "roots: [{name: a, path: a}]",
		"a/main.tf": w.root("a"), "billing/main.tf": w.root("billing"), "unused/main.tf": "# a module",
	})
	s := w.open(files{"billing/main.tf": "", "unused/main.tf": ""}).plan(changedRoots).passes().says("billing/main.tf")
	lacks(t, s.summary, "✅", "unused")
}

func TestWhatAJobGeneratesAffectsNoRoot(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"a/main.tf": w.root("a"), "b/main.tf": w.root("b")})
	landed := w.open(files{"a/data.tf": data("a", "a")}).merge()
	full := t.TempDir()
	w.git("clone", "-q", w.origin, full)
	w.write(full, files{"b/provider.tf": "# generated"})
	w.runIn(full, landed, plus(changedRoots, "command", "roots")).passes().wantRoots("a")
}

func TestAllRootsOfARepositoryWithNoneIsAnError(t *testing.T) {
	w := withOneTool(t)
	for _, command := range []string{"plan", "apply", "drift", "roots"} {
		w.run(w.on("schedule"), with{"command": command, "roots": "all"}).fails("input").says("finds no root")
	}
	w.commit(files{"live/vpc/terragrunt.hcl": `terraform { source = "../../m" }`})
	w.run(w.on("schedule"), with{"command": "drift", "roots": "all"}).fails("input").says("only Terragrunt units")
}

func TestCodeThatNoRootReadsIsNamed(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"a/main.tf": w.root("a"), configFile: "roots: [{name: a, path: a}]"})
	for file, text := range inOrder(files{"billing/main.tf": w.root("billing", data("x", "1")), "live/vpc/terragrunt.hcl": "inputs = {}"}) {
		for _, inputs := range []with{changedRoots, {"roots": "all"}, {"working-directory": "a"}} {
			pr := w.open(files{file: text})
			pr.plan(inputs).passes().says(file)
			lacks(t, pr.comment().Body, "✅")
			pr.wantLabels("")
		}
	}
	docs := w.open(files{"docs/notes.md": "text"})
	contains(t, docs.plan(changedRoots).passes().summary, "✅")
}

func TestAForcedPushBackAffectsTheRootInEveryKindOfClone(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("prod", data("cidr", "10.0.0.0/8"))
	good := w.git("rev-parse", "main")
	lost := w.reviewed(files{"prod/main.tf": data("cidr", "0.0.0.0/0")}, changedRoots)
	w.apply(lost, changedRoots).passes("to-change=1")
	reused := t.TempDir()
	w.git("clone", "-q", w.origin, reused)
	w.exec(reused, "git", "checkout", "-q", good)
	w.git("reset", "-q", "--hard", good)

	for _, workspace := range []string{w.checkout(good), reused} {
		s := w.runIn(workspace, w.pushed(lost.sha), plus(changedRoots, "command", "apply"))
		s.want(3, "failure-reason=not-reviewed", "to-change=1")
	}
}

func TestAnEditToARootThatTheTargetHasMovedAffectsIt(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"app/backend.tf": w.backend.Block("app"), "app/main.tf": data("db", "rows")})
	pr := w.open(files{"app/main.tf": data("db", "more rows")})
	w.git("mv", "app", "prod")
	w.commit(nil)
	pr.plan(plus(changedRoots, "command", "roots")).passes().wantRoots("prod")
}

func TestChangedFilesAreRightFromASubfolderAndWithUntrackedOnes(t *testing.T) {
	w := withOneTool(t)
	base := w.commit(files{
		"infra/prod/main.tf": w.root("prod", `module "db" { source = "../../modules/db" }`),
		"modules/db/main.tf": data("db", "x"),
	})
	path, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	affectedFrom := func(dir string) string {
		return w.exec(filepath.Join(w.origin, dir), path, "roots", "--roots", "changed", "--base", base)
	}
	lacks(t, affectedFrom("infra"), "prod")

	w.write(w.origin, files{"infra/prod/new.tf": data("new", "x")})
	contains(t, affectedFrom("."), "infra/prod")
	contains(t, affectedFrom("infra"), "prod")

	w.commit(files{"infra/prod/new.tf": "", "modules/db/main.tf": "# emptied"})
	contains(t, affectedFrom("infra"), "prod")
}

func TestAnEmptyPolicyDataFileIsAnError(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{
		"banned.rego": "package main\n\ndeny contains \"banned\" if input.resource_changes[_].type in data.banned\n",
		"full.yaml":   "banned: [a_b]",
		"plan.json":   testkit.PlanOf([]testkit.Change{{Address: "a_b.c", Actions: "create", After: "{}"}}),
	})
	e := w.on("workflow_dispatch")
	workspace := w.checkout(e.sha)
	inputs := with{"plan-json": "plan.json", "policy": "banned.rego"}
	w.runIn(workspace, e, plus(inputs, "policy-data", "full.yaml")).isDenied()
	for _, name := range []string{"empty.yaml", "empty.json"} {
		testkit.Write(t, filepath.Join(workspace, name), "")
		w.runIn(workspace, e, plus(inputs, "policy-data", name)).fails("input").says(name, "empty")
	}
}

func TestAPlanWhoseDriftHasNoAddressesIsJudged(t *testing.T) {
	w := withOneTool(t)
	const drift = `"resource_drift":[{"mode":"managed","type":"a_b","name":"seen","change":{"actions":["update"],"before":{"n":1},"after":{"n":2}}}]`
	planJSON := testkit.PlanOf([]testkit.Change{{Address: "a_b.gone", Actions: "delete", Before: `{"id":"1"}`}})
	w.commit(files{"plan.json": strings.Replace(planJSON, `"resource_drift":[]`, drift, 1)})
	w.run(w.on("workflow_dispatch"), with{"plan-json": "plan.json"}).isDenied(`blocked=["a_b.gone"]`)
}

func TestAReportNamesOnlyTheVarFilesThatNoJobRead(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"app/main.tf": w.root("app", `variable "env" {}`, data("a", "1"))})
	e := w.open(files{"envs/prod.tfvars": `env = "prod"`, "envs/forgotten.tfvars": `env = "forgotten"`}).event()
	leg := w.run(e, with{"working-directory": "app", "var-file": "../envs/prod.tfvars", "comment": "never"}).passes("to-add=1")

	merged := w.run(e, with{"command": "report", "reports": filepath.Join(leg.workspace, leg.outputs["report-path"])})
	lacks(t, merged.passes().says("envs/forgotten.tfvars").summary, "envs/prod.tfvars")
}
