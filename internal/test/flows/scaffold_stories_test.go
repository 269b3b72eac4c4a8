package flows

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// These stories reach the corners of the flows, for the comparison of two
// versions. Each step must end with its outputs; the transcripts say the rest.

func scaffoldWorld(t *testing.T) *world {
	w := withOneTool(t)
	if *transcriptDir == "" {
		w.run(w.on("schedule"), with{"command": "roots"}).passes()
		return nil
	}
	return w
}

func (w *world) deep(sha string) string {
	dir := w.checkout(sha)
	w.exec(dir, "git", "fetch", "-q", "--unshallow", "file://"+w.origin, "+refs/heads/*:refs/remotes/origin/*")
	return dir
}

func (w *world) unpacked(sha string) string {
	dir := w.checkout(sha)
	if err := os.RemoveAll(filepath.Join(dir, ".git")); err != nil {
		w.Fatal(err)
	}
	return dir
}

func TestScaffoldEveryEventAndCheckout(t *testing.T) {
	w := scaffoldWorld(t)
	if w == nil {
		return
	}
	w.commit(files{configFile: "guard: {protect: '*'}\n", "a/main.tf": w.root("a"), "b/main.tf": w.root("b"), "c/main.tf": w.root("c")})
	before := w.git("rev-parse", "main")
	pr := w.open(files{configFile: allow("terraform_data.gone"), "a/x.tf": "# x", "c/main.tf": ""})
	w.commit(files{"b/y.tf": "# y"})
	head, opened := w.git("rev-parse", pr.branch), pr.event()
	const repository = `"repository":{"default_branch":"main"}`
	onBranch := func(name, payload string) event {
		return event{name: name, sha: head, ref: "refs/heads/" + pr.branch, payload: payload}
	}
	onMain := func(name, payload string) event {
		e := w.on(name)
		e.payload = payload
		return e
	}
	merged, target := opened, opened
	merged.payload = strings.Replace(opened.payload, `"head"`, `"merged":true,"head"`, 1)
	target.name, target.sha = "pull_request_target", w.git("rev-parse", "main")
	events := []event{
		opened, merged, target, w.on("schedule"), w.on("workflow_dispatch"), w.on("push"), w.pushed(before), w.pushed(head), w.pushed(w.git("rev-parse", "main")),
		onMain("schedule", `{"schedule":"0 * * * *"}`), onMain("workflow_dispatch", `{}`), onMain("push", `{}`),
		onMain("issue_comment", `{"issue":{"number":1,"pull_request":{}},`+repository+`}`),
		onBranch("push", `{`+repository+`}`), onBranch("push", fmt.Sprintf(`{"before":%q}`, before)), onBranch("workflow_run", `{`+repository+`}`),
		onBranch("merge_group", fmt.Sprintf(`{"merge_group":{"head_ref":"q/pr-1-ab","base_ref":"refs/heads/main","base_sha":%q}}`, before)),
	}
	w.github.AddRun(fakegithub.Run{ID: 5, HeadSHA: before, Conclusion: "success"})
	w.github.AddRun(fakegithub.Run{ID: 7})
	destroys := testkit.Plan("removed-destroy.tofu")
	for _, e := range events {
		for _, dir := range []string{w.checkout(e.sha), w.deep(e.sha), w.unpacked(e.sha)} {
			for _, more := range []with{{}, {"github-token": ""}, {"base": "main"}, {"base": "origin/main", "github-token": ""}, {"trusted-branches": "change-*"}, {"pr-number": "1"}} {
				for _, inputs := range []with{{"plan-json": destroys}, {"command": "roots", "roots": "changed"}, {"command": "drift", "plan-json": destroys}} {
					maps.Copy(inputs, more)
					w.runIn(dir, e, inputs)
				}
			}
		}
	}
	for _, e := range events {
		dir := w.checkout(e.sha)
		for _, path := range []string{"/pulls/", "/git/ref", "/compare/", "/contents/", "/actions/", "/repos/", "/graphql"} {
			for _, status := range []int{http.StatusNotFound, http.StatusInternalServerError} {
				w.github.Faults.Inject(faults.Rule{Path: path, Always: true, Reply: faults.Respond(status, "{}")})
				w.runIn(dir, e, with{"plan-json": destroys})
				w.runIn(dir, e, with{"command": "roots", "roots": "changed"})
				w.github.Faults.Clear()
			}
		}
	}
}

func TestScaffoldBadInputs(t *testing.T) {
	w := scaffoldWorld(t)
	if w == nil {
		return
	}
	w.commit(files{
		"a/main.tf": w.root("a", data("a", "hide-me-123")), "b/main.tf": w.root("b"), "a/x.auto.tfvars": "# none", "file": "x", "bad.json": "{",
		"both/.tfwarden.yml": "mask: ['hide-.*']\n", "cycle.yml": "roots: [{path: a, depends-on: a}]",
		"ignore.yml":    "drift: {ignore: [{address: 'lab_thing.a'}, {address: '*', root: other}]}",
		"except/p.rego": "package main\ndeny_x contains 1 if true\nexception contains [\"x\"] if true",
		"fails/p.rego":  "package main\nx := 1\nx := 2 if input.format_version\ndeny contains x if true",
	})
	pr := w.open(files{"x": "x"})
	e, plan := pr.event(), testkit.Plan("drift-update.tofu")
	for _, inputs := range []with{
		{"roots": "all", "name": "x"}, {"roots": "all", "allow-destroy": "a.b"}, {"roots": "all", "plan-json-out": "x"},
		{"config": "missing.yml"}, {"config": "cycle.yml"}, {"config": "both/.tfwarden.yml", "working-directory": "a"},
		{"config": "../outside.yml"}, {"command": "drift", "config": "ignore.yml", "plan-json": plan, "workspace": "blue", "var": "a=b"},
		{"command": "drift", "plan-json": plan, "issue": "false", "workspace": "blue", "var-file": "p.tfvars", "working-directory": "a"},
		{"plan-json": plan, "plan-json-out": "file/x"}, {"plan-json": plan, "policy": "except"}, {"plan-json": plan, "policy": "fails"},
		{"command": "report", "reports": "none/*.json"}, {"command": "report", "reports": "bad.json"}, {"command": "report", "reports": "["},
		{"working-directory": "a", "plan-key": planKey, "plan-file": "file/x", "backend-config": "password=made-up-1"},
		{"working-directory": "a", "expect-identity": "aws:12"},
	} {
		w.run(e, inputs)
	}
	main := w.on("workflow_dispatch")
	for _, inputs := range []with{
		{"policy": "missing"}, {"roots": "nowhere"}, {"plan-key": planKey, "plan-file": "missing"}, {"roots": "all", "target": "terraform_data.a", "replace": "terraform_data.a"},
		{"working-directory": "a", "github-token": ""},
	} {
		w.apply(main, inputs)
	}
	w.runIn(w.TempDir(), main, with{"roots": "all"})

	both := w.checkout(e.sha)
	w.write(both, files{configFile: "# a", ".tfwarden.yaml": "# b", "tfwarden-reports": "in the way"})
	w.runIn(both, e, nil)

	for _, env := range []map[string]string{
		{"TF_PLUGIN_CACHE_DIR": "file/x"}, {"TF_DATA_DIR": w.TempDir()}, {"TMPDIR": "/nowhere/at/all"}, {"GITHUB_REPOSITORY": "no"},
		{"GITHUB_STEP_SUMMARY": "/nowhere/summary"}, {"RUNNER_TEMP": ""},
	} {
		e.env = env
		w.run(e, with{"roots": "all", "concurrency": "1"})
	}
}

func TestScaffoldReports(t *testing.T) {
	w := scaffoldWorld(t)
	if w == nil {
		return
	}
	w.commit(files{"a/main.tf": w.root("a"), "b/main.tf": w.root("b")})
	pr := w.open(files{"b/main.tf": "", "a/x.tf": data("x", "x")})
	for _, command := range []string{"plan", "drift", "apply"} {
		e := pr.event()
		if command != "plan" {
			e = w.on("schedule")
		}
		leg := w.run(e, with{"command": command, "roots": "a", "comment": "never"})
		inputs := with{"command": "report", "reports": filepath.Join(leg.workspace, "tfwarden-reports")}
		w.run(e, inputs)
		w.runIn(w.TempDir(), e, inputs)
		w.run(e, plus(inputs, "expect-roots", "a, b"))
	}
	w.commit(files{configFile: "roots: [{path: a}, {path: b, workspace: blue}]"})
	w.open(files{configFile: "# discovered"}).plan(with{"command": "roots", "roots": "changed"})
}

func TestScaffoldApplies(t *testing.T) {
	w := scaffoldWorld(t)
	if w == nil {
		return
	}
	w.commit(files{configFile: "guard: {protect: '*'}"})
	w.deploy(data("old", "x"))
	state := w.backend.State("main")
	w.commit(w.main(data("new", "y")))
	e := w.on("workflow_dispatch")
	wayOn := w.apply(e, nil).wayOn()
	w.apply(e, wayOn)
	w.apply(e, plus(wayOn, "github-token", ""))
	e.env = map[string]string{"ACT": "true"}
	w.runIn(w.deep(e.sha), e, plus(wayOn, "github-token", ""))
	e.env, e.payload = nil, "{}"
	w.apply(e, with{"pre-run": "echo hello"})
	w.apply(e, with{"github-token": ""})
	w.github.Faults.Inject(faults.Rule{Always: true, Kind: faults.ErrorBefore})
	w.apply(e, with{"pre-run": "echo hello"})
	w.apply(e, nil)
	w.github.Faults.Clear()

	w.commit(files{configFile: ""})
	e = w.on("workflow_dispatch")
	wayOn = w.apply(e, nil).wayOn()
	w.backend.RefuseWrites(true)
	w.apply(e, wayOn)
	w.backend.RefuseWrites(false)
	w.backend.SetState("main", state)

	// The plan after the failure fails too, and so does the reading of the state.
	w.commit(w.main(data("old", "x"), provisioned("breaks", "echo '{' > broken.tf; false")))
	e = w.on("workflow_dispatch")
	w.apply(e, w.apply(e, nil).wayOn())
	w.commit(w.main(data("old", "x"), provisioned("breaks", "rm -r .terraform; false")))
	e = w.on("workflow_dispatch")
	w.apply(e, w.apply(e, nil).wayOn())

	w.commit(files{"main.tf": "", "a/main.tf": w.root("a", data("a", "a")), "b/main.tf": w.root("b", data("b", "b"))})
	e = w.on("workflow_dispatch")
	sealed := w.seal(e, with{"roots": "all", "concurrency": "1"})
	w.apply(e, plus(sealed, "roots", "a"))
	for _, name := range slices.Sorted(maps.Keys(sealed)) {
		w.apply(e, plus(plus(sealed, name, ""), "expect-fingerprint", "0123456789abcdef"))
	}
}
