package flows

import (
	"fmt"
	"maps"
	"testing"
)

// These stories are about a job with working-directory, whose root takes the place of one in another directory.

func callOf(dir string) string { return fmt.Sprintf("module \"m\" {\n  source = \"../%s\"\n}", dir) }

// planWith plans after a step of the job has written files.
func (p *pull) planWith(generated files, inputs with) *step {
	p.Helper()
	e := p.event()
	workspace := p.checkout(e.sha)
	p.write(workspace, generated)
	return p.runIn(workspace, e, inputs)
}

func TestARootThatAnotherTakesInAsAModuleLeavesItsStateBehind(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("infra", data("db", "rows"))
	w.commit(files{"core/main.tf": w.root("core", data("db", "rows"))})
	w.deployIn("prod", data("app", "a"))
	inputs := with{"working-directory": "prod"}
	edited := w.open(files{"core/main.tf": data("db", "rows"), "prod/core.tf": callOf("core")})
	edited.plan(inputs).isDenied().says("core: deleting the root is blocked")

	pr := w.open(files{"infra/backend.tf": "", "prod/infra.tf": callOf("infra")})
	pr.plan(inputs).isDenied().says("infra: deleting the root is blocked")
	w.apply(pr.merge(), inputs).isDenied()
}

func TestAModuleThatBecomesTheRootMustHaveItsState(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"app/main.tf": data("db", "rows")})
	w.deployIn("prod", callOf("app"))
	const moved = "moved {\n  from = module.m.terraform_data.db\n  to = terraform_data.db\n}"
	withState := func(state string) *pull {
		return w.open(files{"prod/backend.tf": "", "prod/main.tf": "", "app/main.tf": w.root(state, data("db", "rows"), moved)})
	}
	for _, inputs := range []with{{"working-directory": "app"}, changedRoots} {
		withState("app").plan(inputs).isDenied().says("prod: deleting the root is blocked")
		withState("prod").plan(inputs).passes("to-add=0")
	}
}

func TestAGeneratedFileMakesNoDirectoryOld(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("prod", data("db", "rows"))
	provider := files{"envs/prod/provider.tf": "# generated"}
	inputs := with{"working-directory": "envs/prod"}
	w.open(w.moving("prod", "envs/prod", "envs-prod")).planWith(provider, inputs).isDenied().says("prod: deleting the root is blocked")
	w.open(w.moving("prod", "envs/prod", "prod")).planWith(provider, inputs).passes("exitcode=0")

	fresh := w.open(files{"qa/main.tf": data("db", "rows")})
	s := fresh.planWith(files{"qa/backend.tf": w.backend.Block("qa")}, with{"working-directory": "qa"})
	lacks(t, s.passes("to-add=1").summary, "state is empty")
}

func TestARootWithAGeneratedBackendIsOnlyWarnedOf(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"prod/main.tf": data("db", "rows")})
	backend := files{"live/backend.tf": w.backend.Block("live")}
	for _, change := range []files{{"prod/main.tf": "", "live/main.tf": data("db", "rows")}, {"live/main.tf": callOf("prod")}} {
		s := w.open(change).planWith(backend, with{"working-directory": "live"})
		s.passes("to-add=1").says("The state is empty", "whether this root was prod before")
	}
}

func TestTheNameInputIsNoOtherRootsName(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("prod", data("db", "rows"))
	w.deployIn("test", data("db", "rows"))
	both := w.moving("prod", "envs/prod", "prod")
	maps.Copy(both, w.moving("test", "envs/test", "test"))
	pr := w.open(both)
	for _, name := range []string{"prod", "test"} {
		pr.plan(with{"working-directory": "envs/" + name, "name": name}).passes("exitcode=0")
	}
}

func TestThePrintedConsentWorksForARenamedRootWithAName(t *testing.T) {
	for _, name := range []string{"prod", "live"} {
		t.Run(name, func(t *testing.T) {
			w := withOneTool(t)
			w.deployIn("prod", data("db", "rows"))
			inputs := with{"working-directory": "envs/prod", "name": name}
			pr := w.open(w.moving("prod", "envs/prod", "envs-prod"))
			pr.push(files{configFile: snippet(t, pr.plan(inputs).isDenied().summary, "yaml")})
			pr.plan(inputs).passes("to-add=1")
			w.apply(pr.merge(), inputs).passes("to-add=1")
		})
	}
}

func TestANewRootPassesBesideChangesToModulesAndExamples(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"lib/main.tf": data("a", "a"), "modules/x/main.tf": "# x", "examples/basic/main.tf": data("e", "e")})
	s := w.open(files{
		"qa/main.tf": w.root("qa", callOf("lib")), "lib/main.tf": data("a", "b"),
		"modules/x/main.tf": "", "modules/y/main.tf": "# y", "examples/basic/main.tf": "", "examples/two/main.tf": "# 2",
	}).plan(with{"working-directory": "qa"})
	lacks(t, s.passes("to-add=1").summary, "state is empty")
}
