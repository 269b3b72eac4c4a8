package flows

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

var listChanged = with{"command": "roots", "roots": "changed"}

func TestAFileThatARootReadsFromElsewhereAffectsIt(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.commit(files{
			"envs/prod/main.tf": w.root("prod", `resource "terraform_data" "a" { input = yamldecode(file("${path.module}/../../common/sizes.yaml")) }`),
			"envs/test/main.tf": w.root("test", `module "m" { source = "../../lib/deep/m" }`),
			"lib/deep/m/main.tf": "locals {\n  folder = \"../../common\"\n}\n" +
				`resource "terraform_data" "b" { input = file("${local.folder}/${terraform.workspace}.txt") }`,
			"common/sizes.yaml": "n: 1\n", "common/default.txt": "old", "common/notes.md": "unread",
		})
		sizes := w.open(files{"common/sizes.yaml": "n: 2\n"})
		sizes.plan(changedRoots).passes("to-add=1").says("terraform_data.a")
		sizes.plan(listChanged).wantRoots("envs/prod").says("Affected by", "common/sizes.yaml (read by it)")
		w.open(files{"common/default.txt": "brand new"}).plan(changedRoots).passes("to-add=1").says("terraform_data.b", "brand new")
		w.open(files{"common/notes.md": "still unread"}).plan(listChanged).wantRoots("")
	})
}

func TestTemplatesExamplesAndTestSetUpsAreNoRoots(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.commit(files{
			"live/main.tf": w.root("live", `module "net" { source = "../lib/net" }`), "live/files/größe eins.json": "{}",
			"lib/net/main.tf": data("a", "a"), "lib/net/examples/basic/main.tf": `module "n" { source = "../.." }`,
			".templates/new-root/main.tf": "{{ cookie }}\n",
			"live/tests/setup/main.tf":    data("s", "s"), "live/helper/main.tf": data("h", "h"),
			"live/tests/a.tftest.hcl": "run \"s\" {\n module { source = \"./tests/setup\" }\n}\nrun \"h\" {\n module { source = \"./helper\" }\n}\n",
		})
		w.run(w.on("schedule"), with{"command": "roots"}).passes().wantRoots("live")
		w.run(w.on("schedule"), with{"command": "roots", "working-directory": "**"}).passes().wantRoots("live")
		w.open(files{"live/files/größe eins.json": "[]"}).plan(changedRoots).passes("to-add=1")

		edited := w.open(files{"lib/net/examples/basic/more.tf": "# more"})
		edited.plan(listChanged).passes().wantRoots("").says("No root of this run reads lib/net/examples/basic/more.tf")
		w.open(files{
			"lib/net/examples/basic/main.tf": "", ".templates/new-root/main.tf": "",
			"live/tests/setup/main.tf": "", "live/helper/main.tf": "", "live/tests/a.tftest.hcl": "",
		}).plan(listChanged).passes()
	})
}

func TestAnExampleIsARootWithABackendOrWhenAskedFor(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"examples/live/main.tf": w.root("live"), "examples/bare/main.tf": data("a", "a")})
	inFolder := with{"command": "roots", "working-directory": "examples/*"}
	w.run(w.on("schedule"), with{"command": "roots"}).wantRoots("examples/live")
	w.run(w.on("schedule"), with{"roots": "examples/bare"}).passes("to-add=1")
	w.run(w.on("schedule"), inFolder).wantRoots("examples/bare examples/live")

	w.open(files{"examples/live/main.tf": data("b", "b")}).plan(listChanged).isDenied().says("examples/live: deleting the root is blocked")
	w.open(files{"examples/bare/main.tf": ""}).plan(inFolder).isDenied().says("examples/bare: deleting the root is blocked")

	w.commit(files{configFile: "roots: [{path: examples/bare}]"})
	w.run(w.on("schedule"), with{"command": "roots", "working-directory": "*/bare"}).wantRoots("examples/bare")
}

// monorepo has two roots with a backend, one whose job generates it, and a module among them.
func (w *world) monorepo(config string) {
	w.Helper()
	w.commit(files{
		"envs/a/main.tf": w.root("a"), "envs/b/main.tf": w.root("b", `module "m" { source = "../lib" }`),
		"envs/bare/main.tf": data("a", "a"), "envs/lib/main.tf": "# a module", "sandbox/x/main.tf": w.root("x"), configFile: config,
	})
}

const withWorkspaces = "discover: {exclude: sandbox/**}\nroots:\n  - {path: envs/*, workspaces: [dev, prod]}\n"

func TestOneRootGetsAWatchWithoutAListOfAll(t *testing.T) {
	w := withOneTool(t)
	w.monorepo("version: 1")
	pr := w.open(files{configFile: "discover:\nroots:\n  - {path: envs/a, watch: docs/**}\n"})
	pr.plan(listChanged).passes().wantRoots("envs/a").says("its settings in .tfwarden.yml")
	pr.merge()
	w.run(w.on("schedule"), with{"command": "roots"}).wantRoots("envs/a envs/b envs/bare sandbox/x")
	w.open(files{"docs/x.md": "x", "envs/lib/main.tf": "# edited"}).plan(listChanged).passes().wantRoots("envs/a envs/b").
		says("docs/x.md (watched)", "envs/lib/main.tf (in a module that it calls)")
}

func TestAGlobWithWorkspacesFromPlanToApply(t *testing.T) {
	withBothTools(t, func(w *world) {
		code := "terraform {\n  backend \"local\" {\n    workspace_dir = \"" + w.TempDir() + "\"\n  }\n}\n"
		w.commit(files{configFile: withWorkspaces, "envs/a/main.tf": code, "sandbox/x/main.tf": "resource {"})
		w.byHand("envs/a", "workspace", "new", "dev")
		w.byHand("envs/a", "workspace", "new", "prod")
		pr := w.open(files{"envs/a/data.tf": data("a", "in-${terraform.workspace}")})
		pr.plan(with{"working-directory": "envs/a", "comment": "never"}).passes("to-add=2")
		pr.plan(changedRoots).passes("to-add=2").says("envs/a:dev", "in-dev", "in-prod")
		w.apply(pr.merge(), changedRoots).passes("to-add=2")
		w.run(w.on("schedule"), with{"command": "drift", "roots": "all"}).passes("exitcode=0").says("2 roots: 2 clean")
	})
}

func TestARootThatDiscoveryNoLongerGivesLeavesItsState(t *testing.T) {
	w := withOneTool(t)
	w.monorepo(withWorkspaces)
	const (
		exclude = "discover: {exclude: sandbox/**}\n"
		glob    = "roots: {path: envs/*, workspaces: [dev, prod]}"
	)
	for name, c := range inOrder(map[string]struct {
		change files
		gone   []string
	}{
		"deleted":                 {files{"envs/a/main.tf": ""}, []string{"envs/a:dev", "envs/a:prod"}},
		"deleted, with no block":  {files{"envs/bare/main.tf": ""}, []string{"envs/bare:dev", "envs/bare:prod"}},
		"deleted with its glob":   {files{"envs/a/main.tf": "", configFile: exclude + "roots: {path: envs/b*, workspaces: [dev, prod]}"}, []string{"envs/a:dev", "envs/a:prod"}},
		"excluded":                {files{configFile: "discover: {exclude: [sandbox, envs/a]}\n" + glob}, []string{"envs/a:dev", "envs/a:prod"}},
		"excluded, with no block": {files{configFile: "discover: {exclude: [sandbox, envs/bare]}\n" + glob}, []string{"envs/bare:dev", "envs/bare:prod"}},
		"out of the glob":         {files{configFile: exclude + "roots: {path: envs/b*, workspaces: [dev, prod]}"}, []string{"envs/a:dev", "envs/a:prod"}},
		"a workspace less":        {files{configFile: exclude + "roots: {path: envs/*, workspaces: [dev]}"}, []string{"envs/a:prod", "envs/b:prod", "envs/bare:prod"}},
		"a list in its place": {
			files{configFile: "roots: [{path: envs/a, workspaces: [dev, prod]}, {path: envs/b, workspaces: [dev, prod]}]"},
			[]string{"envs/bare:dev", "envs/bare:prod"},
		},
		"a workspace more":         {files{configFile: exclude + "roots: {path: envs/*, workspaces: [dev, qa, prod]}"}, nil},
		"a new root in the glob":   {files{"envs/c/main.tf": w.root("c")}, nil},
		"a module in the glob":     {files{"envs/lib/main.tf": "", "envs/b/main.tf": w.root("b")}, nil},
		"no longer excluded":       {files{configFile: "discover:\n" + glob}, nil},
		"an excluded one, deleted": {files{"sandbox/x/main.tf": ""}, nil},
		"an unused module, excluded": {
			files{"envs/b/main.tf": w.root("b"), configFile: "discover: {exclude: [sandbox, envs/lib]}\n" + glob}, nil,
		},
	}) {
		t.Log(name)
		s := w.open(c.change).plan(listChanged)
		if c.gone == nil {
			s.passes()
			continue
		}
		s.isDenied()
		testkit.Equal(t, s.removedRoots(), c.gone)
	}
	fewer := w.open(files{configFile: exclude + "roots: {path: envs/*, workspaces: [dev]}"})
	testkit.Equal(t, fewer.plan(with{"command": "roots", "working-directory": "envs/bare"}).isDenied().removedRoots(), []string{"envs/bare:prod"})
}

func (s *step) removedRoots() []string {
	s.Helper()
	run, err := result.Decode([]byte(testkit.Read(s, filepath.Join(s.workspace, s.outputs["report-path"]))))
	testkit.NoError(s, err)
	var names []string
	for _, root := range run.Roots {
		names = append(names, root.Name)
	}
	slices.Sort(names)
	return names
}

func TestARootIsExcludedWithThePrintedConsent(t *testing.T) {
	w := withOneTool(t)
	w.monorepo("version: 1")
	const exclude = "discover: {exclude: sandbox}\n"
	pr := w.open(files{configFile: exclude})
	denied := pr.plan(changedRoots).isDenied()
	pr.push(files{configFile: exclude + snippet(t, denied.summary, "yaml")})
	pr.plan(changedRoots).passes()
	w.apply(pr.merge(), changedRoots).passes()
	w.open(files{"sandbox/x/main.tf": ""}).plan(listChanged).passes().says("No root of this run reads sandbox/x/main.tf")
}

func TestAGlobThatDoesNothingIsNamed(t *testing.T) {
	w := withOneTool(t)
	w.monorepo("discover:\nroots: {path: env/*, workspaces: dev}")
	w.run(w.on("schedule"), with{"command": "roots"}).passes().says("env/* in .tfwarden.yml matches no root")
	w.commit(files{configFile: "roots: {path: envs/*}"})
	w.run(w.on("schedule"), with{"command": "roots"}).wantRoots("envs/*").says("To make it a glob, add discover: true")
	w.commit(files{configFile: "discover: {exclude: '**'}"})
	w.run(w.on("schedule"), with{"roots": "all"}).fails("input").says("finds no root, only envs/a")
}

func TestARootThatANewTestSetsAsideIsNamed(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"test/eu/main.tf": data("a", "1"), "test/fixtures/a/main.tf": data("a", "1"), "prod/main.tf": w.root("prod")})
	pr := w.open(files{"test/eu_test.go": "package test", "test/new/main.tf": data("b", "1")})
	pr.plan(with{"command": "roots", "roots": "changed"}).passes().says("tests, test/eu counts as a test's set-up")
}
