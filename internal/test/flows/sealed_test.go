package flows

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// seal plans, and returns the inputs that apply the bundle on another runner.
func (w *world) seal(e event, inputs with) with {
	w.Helper()
	all := with{"plan-key": planKey, "plan-file": "out/plan.sealed"}
	maps.Copy(all, inputs)
	s := w.run(e, all)
	if s.outputs["plan-file"] != "out/plan.sealed" {
		w.Fatalf("no sealed plan:\n%s", s.log)
	}
	all["plan-file"] = filepath.Join(s.workspace, s.outputs["plan-file"])
	delete(all, "allow-destroy")
	return all
}

func plus(inputs with, name, text string) with {
	more := maps.Clone(inputs)
	more[name] = text
	return more
}

func TestASealedPlanAppliesOnlyWhereItWasMade(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.deploy(data("old", "x"))
		w.commit(w.main(data("new", "in-the-plan")))
		e := w.on("workflow_dispatch")
		w.refuses(e, w.seal(e, nil), "denied", "The sealed plan was denied")
		sealed := w.seal(e, with{"allow-destroy": "terraform_data.old"})
		bundle := testkit.Read(w, sealed["plan-file"])
		lacks(w, bundle, "in-the-plan", "terraform_data")

		other := map[string]string{"terraform": "tofu", "tofu": "terraform"}[w.tool]
		w.refuses(e, plus(sealed, "tool", other), "plan-changed", "The sealed plan was made with")
		w.refuses(e, plus(sealed, "workspace", "blue"), "plan-changed", "not for .:blue")
		w.refuses(e, plus(sealed, "backend-config", "address="+w.backend.Address("elsewhere")), "plan-changed", "another backend or workspace")
		w.refuses(e, plus(sealed, "target", "terraform_data.new"), "plan-changed", "cannot change a sealed plan")
		w.refuses(e, plus(sealed, "plan-key", planKey+"x"), "not-reviewed", "another plan-key")
		w.apply(e, plus(sealed, "plan-key", "hunter2")).fails("input").says("too weak")
		cut := filepath.Join(w.TempDir(), "cut")
		testkit.Write(w, cut, bundle[:len(bundle)-10])
		w.refuses(e, plus(sealed, "plan-file", cut), "not-reviewed", "cut short")
		w.commit(files{"README.md": "newer"})
		w.refuses(w.on("workflow_dispatch"), sealed, "plan-changed", "The sealed plan was made for commit")

		w.apply(e, sealed).passes("to-add=1", "to-destroy=1").says("Applied from a sealed plan")
		contains(w, w.state(), "in-the-plan")
		w.refuses(e, sealed, "plan-changed", "stale")
	})
}

func TestACancelledSealedApplyStillPosts(t *testing.T) {
	w := withOneTool(t)
	started := filepath.Join(t.TempDir(), "started")
	pr := w.open(w.main(provisioned("slow", "touch "+started+"; exec sleep 300")))
	landed := pr.merge()
	hasStarted := func() bool {
		_, err := os.Stat(started)
		return err == nil
	}
	w.cancel(landed, plus(w.seal(landed, nil), "command", "apply"), hasStarted, func() {}).fails("cancelled")
	contains(t, pr.comment().Body, "Cancelled")
}

func TestASealedPlanStaysInItsWorkspace(t *testing.T) {
	withBothTools(t, func(w *world) {
		states := w.TempDir()
		if err := os.Mkdir(filepath.Join(states, "blue"), 0o755); err != nil {
			w.Fatal(err)
		}
		w.commit(files{"main.tf": "terraform {\n  backend \"local\" {\n    workspace_dir = \"" + states + "\"\n  }\n}\n" + data("a", "a")})
		e := w.on("workflow_dispatch")
		sealed := w.seal(e, with{"name": "app"})
		w.refuses(e, plus(sealed, "workspace", "blue"), "plan-changed", "another backend or workspace")
	})
}

func TestAZipMadeWhilePlanningReachesAFreshRunner(t *testing.T) {
	withBothTools(t, func(w *world) {
		copied := filepath.Join(w.TempDir(), "copied.zip")
		pr := w.open(files{
			"app/main.tf": w.root("main", `module "fn" { source = "../fn" }`),
			"fn/code.txt": "one",
			"fn/main.tf": `terraform {
  required_providers {
    archive = { source = "registry.terraform.io/hashicorp/archive" }
  }
}
data "archive_file" "zip" {
  type        = "zip"
  source_file = "${path.module}/code.txt"
  output_path = "${path.module}/build/fn.zip"
}
resource "terraform_data" "upload" {
  input = data.archive_file.zip.output_sha
  provisioner "local-exec" { command = "cp ${data.archive_file.zip.output_path} ` + copied + `" }
}`,
		})
		inputs := with{"working-directory": "app"}
		pr.plan(inputs).passes()
		w.apply(pr.merge(), inputs).passes("to-add=1")
		if err := os.Remove(copied); err != nil {
			w.Fatal(err)
		}

		e := w.on("workflow_dispatch")
		inputs["replace"] = "module.fn.terraform_data.upload"
		inputs["allow-destroy"] = "module.fn.terraform_data.upload"
		w.apply(e, w.seal(e, inputs)).passes("to-replace=1")
		contains(w, testkit.Read(w, copied), "code.txt")
	})
}

func TestAPreviewEnvironmentComesAndGoes(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"preview.yml": "guard: {disposable: '*'}"})
	pr := w.open(w.main(data("app", "preview")))
	inputs := with{"config": "preview.yml", "name": "preview", "trusted-branches": "refs/pull/*/merge\nmain"}
	e := pr.event()
	w.refuses(e, plus(w.seal(e, inputs), "trusted-branches", "*"), "denied", "not among trusted-branches")
	w.apply(e, w.seal(e, inputs)).passes("to-add=1")

	closed := pr.merge()
	closed.name = e.name
	closed.payload = strings.Replace(e.payload, `"head"`, `"merged":true,"head"`, 1)
	w.commit(files{"later.tf": "# another merge"})
	w.apply(closed, plus(w.seal(closed, plus(inputs, "destroy", "true")), "destroy", "")).passes("to-destroy=1")
}

func TestTheWayOnAfterAFailedTeardownStillDestroys(t *testing.T) {
	w := withOneTool(t)
	fixed := filepath.Join(t.TempDir(), "fixed")
	w.deploy(`resource "terraform_data" "a" {
  provisioner "local-exec" {
    when    = destroy
    command = "test -e `+fixed+`"
  }
}`, `resource "terraform_data" "b" { input = terraform_data.a.id }`)
	e := w.on("workflow_dispatch")
	sealed := w.seal(e, with{"destroy": "true", "allow-destroy": "terraform_data.a, terraform_data.b"})
	s := w.apply(e, plus(sealed, "destroy", "")).fails("apply")
	testkit.Write(t, fixed, "")
	maps.Copy(sealed, s.wayOn())
	w.apply(e, sealed).passes("to-add=0", "to-destroy=1")
}
