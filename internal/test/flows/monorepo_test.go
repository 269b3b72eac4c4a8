package flows

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func (s *step) wantRoots(want string) *step {
	s.Helper()
	names, err := roots.MatrixNames(s.outputs["matrix"])
	if got := strings.Join(names, " "); err != nil || got != want || s.outputs["count"] != fmt.Sprint(len(names)) {
		s.Fatalf("the roots are %q, want %q (%v)\n%s", got, want, err, s.log)
	}
	return s
}

func TestThreeRootsFromMatrixToApply(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.commit(files{
			configFile: `roots:
  - {name: prod, path: app, var-file: prod.tfvars, backend-config: "address=` + w.backend.Address("prod") + `", depends-on: network, matrix: {role: deploy}}
  - {name: test, path: app, var-file: test.tfvars, backend-config: "address=` + w.backend.Address("test") + `", depends-on: network}
  - {name: network, path: network}
  - {name: idle, path: idle}
`,
			"app/main.tf":     "terraform {\n  backend \"http\" {}\n}\nvariable \"env\" {}\nmodule \"m\" {\n  source = \"../modules/outer\"\n  text = var.env\n}\n",
			"app/prod.tfvars": `env = "prod"`, "app/test.tfvars": `env = "test"`,
			"network/main.tf":       w.root("network", "module \"m\" {\n  source = \"../modules/inner\"\n  text = \"net\"\n}"),
			"idle/main.tf":          w.root("idle"),
			"modules/outer/main.tf": "variable \"text\" {}\nmodule \"m\" {\n  source = \"../inner\"\n  text = var.text\n}\n",
			"modules/inner/main.tf": "variable \"text\" {}\n",
		})
		pr := w.open(files{"modules/inner/data.tf": `resource "terraform_data" "a" { input = "deep-${var.text}" }`})
		e := pr.event()
		listed := w.run(e, with{"command": "roots", "roots": "changed"}).passes().wantRoots("network prod test")
		contains(w, listed.outputs["matrix"], `{"layer":1,"name":"prod","path":"app","role":"deploy"}`)

		artifacts := w.TempDir()
		merge := with{"command": "report", "reports": filepath.Join(artifacts, "**/*.json"), "expect-roots": listed.outputs["matrix"], "tool": ""}
		for _, name := range []string{"network", "prod", "test"} {
			if name == "test" {
				w.run(e, merge).fails("input").says("No report has this root", "deep-prod")
			}
			leg := w.run(e, with{"roots": name, "comment": "never", "pr-labels": "false"}).passes("to-add=1")
			path := leg.outputs["report-path"]
			testkit.Write(w, filepath.Join(artifacts, path), testkit.Read(w, filepath.Join(leg.workspace, path)))
		}
		w.run(e, merge).passes("to-add=3", "exitcode=2")
		contains(w, pr.comment().Body, "3 roots: 3 with changes", "deep-net", "deep-test")
		pr.wantLabels("tfwarden:changes")

		landed := pr.merge()
		w.backend.HoldLock("network")
		s := w.apply(landed, with{"roots": "changed", "lock-timeout": "0s"}).fails("state-locked").
			says("Skipped, because it depends on network", "Once it is, run this job again")
		lacks(w, s.log, "Planning `prod`")
		w.backend.ReleaseLock("network")
		w.apply(landed, with{"roots": "changed"}).passes("to-add=3")
		for name, want := range map[string]string{"network": "deep-net", "prod": "deep-prod", "test": "deep-test"} {
			contains(w, string(w.backend.State(name)), want)
		}
		w.run(w.on("schedule"), with{"command": "drift", "roots": "all"}).passes("exitcode=0").says("4 roots: 4 clean")
	})
}

func TestWhichRootsAChangeAffects(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{
		"envs/a/main.tf": w.root("a"), "envs/a/moving.tf": data("moving", "a file long enough for git to call it a rename"),
		"envs/b/main.tf.json": `{"module":{"m":{"source":"../../lib"}}}`, "envs/c/main.tofu": w.root("c"), "lib/main.tf": "# empty",
	})
	changed := with{"command": "roots", "roots": "changed"}
	w.run(w.on("schedule"), with{"command": "roots"}).passes().wantRoots("envs/a envs/b envs/c")

	pr := w.open(files{"envs/a/moving.tf": "", "envs/c/moving.tf": data("moving", "a file long enough for git to call it a rename")})
	w.run(pr.event(), changed).wantRoots("envs/a envs/c")
	full := w.checkout(pr.event().sha)
	w.exec(full, "git", "fetch", "-q", "--unshallow", "file://"+w.origin, "main:refs/remotes/origin/main")
	w.runIn(full, pr.event(), plus(changed, "github-token", "")).wantRoots("envs/a envs/c")

	w.run(w.open(files{"docs/x.md": "x", configFile: allow("a.b")}).event(), changed).passes(`matrix={"include":[]}`, "count=0")
	w.run(w.open(files{".terraform-version": "1.5.7"}).event(), changed).wantRoots("envs/a envs/b envs/c")

	last := w.git("rev-parse", "main")
	dropped := w.commit(files{"lib/templates/x.tpl": "x"})
	w.commit(files{"envs/c/more.tofu": "# more"})
	w.run(w.pushed(dropped), changed).wantRoots("envs/c").says("actions: read")
	w.github.AddRun(fakegithub.Run{ID: 5, HeadSHA: last, Conclusion: "success"})
	w.github.AddRun(fakegithub.Run{ID: 6, HeadSHA: dropped, Conclusion: "cancelled"})
	w.github.AddRun(fakegithub.Run{ID: 7})
	w.run(w.pushed(dropped), changed).wantRoots("envs/b envs/c")

	w.run(w.on("schedule"), with{"roots": "envs/x"}).fails("input").says("no root named envs/x", "Did you mean")
	w.run(w.on("schedule"), with{"working-directory": "stacks/*"}).fails("input").says("matches no root")
}

func TestDeletingARootNeedsConsent(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"old/main.tf": w.root("old", `module "m" { source = "../lib" }`), "lib/main.tf": "# empty", "kept/main.tf": w.root("kept")})
	pr := w.open(files{"old/main.tf": "", "lib/main.tf": ""})
	pr.plan(with{"command": "roots", "roots": "changed"}).isDenied("count=0").says("old: deleting the root is blocked")
	pr.plan(with{"working-directory": "*", "comment": "never"}).isDenied()
	pr.plan(with{"roots": "changed"}).isDenied("exitcode=2")
	pr.push(files{configFile: snippet(t, pr.comment().Body, "yaml")})
	pr.plan(with{"roots": "changed"}).passes().says("the root is deleted, with consent")
	w.apply(pr.merge(), with{"roots": "changed"}).passes()

	w.commit(files{"example/main.tf": "# never run"})
	list := files{configFile: "roots: [{name: blue, path: kept, workspace: blue}, {name: plain, path: kept}]"}
	w.open(list).plan(with{"command": "roots", "roots": "changed"}).passes().wantRoots("blue plain").says("leaves out example")
	w.commit(list)
	w.open(files{"example/main.tf": ""}).plan(with{"command": "roots", "roots": "changed"}).passes().wantRoots("")
	w.open(files{configFile: "roots: [{name: renamed, path: kept}]"}).plan(with{"command": "roots", "roots": "changed"}).
		isDenied().wantRoots("renamed").says("blue: deleting the root is blocked")
}

func TestManyRootsShareOneProviderCache(t *testing.T) {
	withBothTools(t, func(w *world) {
		provider := func(name string) string { return w.root(name, localProvider, localFile("f", "f.txt", name)) }
		w.commit(files{"seed/main.tf": provider("seed")})
		seed := filepath.Join(w.checkout(w.git("rev-parse", "main")), "seed")
		w.exec(seed, testkit.Tool(w, w.tool), "init")
		all := files{"broken/main.tf": "resource {", "seed/main.tf": ""}
		for i := range 6 {
			name := fmt.Sprint("root", i)
			all[name+"/main.tf"] = provider(name)
			if i > 1 {
				all[name+"/.terraform.lock.hcl"] = testkit.Read(w, filepath.Join(seed, ".terraform.lock.hcl"))
			}
		}
		w.commit(all)
		s := w.run(w.on("workflow_dispatch"), with{"roots": "all", "concurrency": "7"}).want(1, "failure-reason=init", "to-add=6").
			says("7 roots: 1 failed, 6 with changes")
		if n := strings.Count(s.log, "Installing "); n > 3 { // the two without a lock file, and the first with one
			w.Errorf("the provider was installed %d times", n)
		}
		for _, group := range strings.Split(s.log, "::group::")[1:] {
			group, _, _ = strings.Cut(group, "::endgroup::")
			if strings.Count(group, "Initialising") != 1 {
				w.Errorf("the logs interleave:\n%s", group)
			}
		}
	})
}

func TestTwoHundredRootsFitOneCommentInFewCalls(t *testing.T) {
	w := withOneTool(t)
	pr := w.open(files{"x": "x"})
	e := pr.event()
	artifacts := t.TempDir()
	template := func(fixture string) *result.Run {
		leg := w.run(e, with{"plan-json": testkit.Plan(fixture), "comment": "never", "pr-labels": "false"})
		run, err := result.Decode([]byte(testkit.Read(t, filepath.Join(leg.workspace, leg.outputs["report-path"]))))
		if err != nil {
			t.Fatal(err)
		}
		return run
	}
	denied := template("aws-destructive.terraform")
	passed := template("aws-create.terraform")
	var names []string
	for i := range 200 {
		run := denied
		if i%4 == 0 {
			run = passed
		}
		name := fmt.Sprintf("accounts/production/eu-west-1/service-%03d", i)
		record := run.Roots[0].Record
		run.Roots[0].Name = name
		record.Root = name
		record.Changes = nil
		names = append(names, name)
		for n := range 8 { // digests do not compress
			record.Fingerprint = fmt.Sprintf("%x", sha256.Sum256([]byte(fmt.Sprint(i, n))))
			record.Changes = append(record.Changes, record.Fingerprint[:30])
			record.Location = record.Fingerprint[40:56]
		}
		var file strings.Builder
		if err := run.Encode(&file); err != nil {
			t.Fatal(err)
		}
		testkit.Write(t, filepath.Join(artifacts, fmt.Sprint(i, ".json")), file.String())
	}
	expected, _ := json.Marshal(names)
	merge := with{"command": "report", "reports": artifacts, "expect-roots": string(expected)}
	before := len(w.github.Requests())
	w.run(e, merge).isDenied("to-destroy=300")
	for i, name := range names {
		if i%4 != 0 {
			contains(t, pr.comment().Body, "| ⛔ | `"+name+"`")
		}
	}
	contains(t, pr.comment().Body, "tfwarden:records")
	if calls := len(w.github.Requests()) - before; calls > 12 {
		t.Errorf("%d calls", calls)
	}

	testkit.Write(t, filepath.Join(artifacts, "again.json"), testkit.Read(t, filepath.Join(artifacts, "0.json")))
	w.run(e, merge).fails("input").says("More than one report has this root")
	pr.push(files{"y": "y"})
	pr.plan(merge).fails("input").says("is about another commit")
}

func TestManyRootsInOneJobCostNoMoreCallsThanOne(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("old", "x"))
	w.commit(files{"main.tf": "", configFile: "guard: {protect: '*'}"})
	calls := func(n int) int {
		all := files{}
		for i := range n {
			all[fmt.Sprintf("r%d/main.tf", i)] = w.root("main")
		}
		pr := w.open(all)
		defer w.github.Close(pr.number) // an open one costs the next a call
		inputs := with{"roots": "changed", "lock": "false"}
		pr.plan(inputs)
		before := len(w.github.Requests())
		pr.plan(inputs).isDenied(fmt.Sprint("to-destroy=", n))
		return len(w.github.Requests()) - before
	}
	one := calls(1)
	many := calls(8)
	if many != one || many > 13 {
		t.Errorf("one root costs %d calls and eight cost %d", one, many)
	}
}
