package flows

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestManualLambdaZipFromADataSourceNeedsNoSetup(t *testing.T) {
	r := newReaderRepo(t)
	const function = `
data "archive_file" "code" {
  type        = "zip"
  source_dir  = "src"
  output_path = "build/code.zip"
}
resource "terraform_data" "function" {
  input = data.archive_file.code.output_base64sha256
  provisioner "local-exec" { command = "cp build/code.zip %s" }
}`
	uploaded := filepath.Join(t.TempDir(), "uploaded.zip")
	r.install(r.exampleText("plan-and-apply.yml"))

	pr := r.open(files{
		"envs/prod/main.tf":  r.root("prod", archiveProvider, fmt.Sprintf(function, uploaded)),
		"envs/prod/src/code": "the handler",
	})
	r.check(pr).passes()
	r.mergeAndApply(pr).passes("to-add=1")
	testkit.Equal(t, codeIn(t, uploaded), "the handler")
}

// lambdaModule stands in for the packaging of terraform-aws-modules/lambda/aws, with terraform_data for its null_resource.
const lambdaModule = `
variable "trigger_on_package_timestamp" { default = true }
locals {
  filename = "builds/${filesha256("${path.root}/handler.py")}.zip"
}
resource "terraform_data" "archive" {
  count            = 1
  triggers_replace = { filename = local.filename, timestamp = var.trigger_on_package_timestamp ? plantimestamp() : null }
}
resource "terraform_data" "package_filename_for_hash" {
  count            = 1
  triggers_replace = local.filename
}`

func TestManualLambdaPackagesFromAModule(t *testing.T) {
	r := newReaderRepo(t)
	recipe := readSection(t, "recipes.md", "Lambda packages")
	rules := strings.ReplaceAll(recipe.yamlInSteps(), "null_resource", "terraform_data")
	call := func(settings string) string {
		return "module \"lambda\" {\n  source = \"../../modules/lambda\"\n  " + settings + "\n}"
	}
	r.commit(files{"modules/lambda/main.tf": lambdaModule, "envs/prod/handler.py": "first version"})
	r.deployIn("envs/prod", call(""))
	r.install(r.exampleText("plan-and-apply.yml"))

	setUp := r.open(files{configFile: rules, "envs/prod/main.tf": call("trigger_on_package_timestamp = false")})
	blocked := r.check(setUp).isDenied()
	recipe.quotes(setUp.newestComment())
	setUp.consentAsPrinted(blocked)
	r.check(setUp).passes()
	r.mergeAndApply(setUp).passes("to-replace=1")

	newCode := r.open(files{"envs/prod/handler.py": "second version"})
	r.check(newCode).passes("to-replace=2")
	r.mergeAndApply(newCode).passes("to-replace=2")
	r.checkDrift().passes("drift-count=0")
}

func TestManualRetiringAnEnvironment(t *testing.T) {
	r := newReaderRepo(t)
	recipe := readSection(t, "recipes.md", "Retiring an environment")
	r.commit(files{"envs/prod/main.tf": r.root("prod")})
	r.deployIn("envs/staging", data("app", "1"), data("queue", "1"))
	r.install(r.exampleText("monorepo.yml"))

	emptying := r.open(files{"envs/staging/main.tf": ""})
	emptying.consentAsPrinted(r.check(emptying).isDenied())
	r.check(emptying).passes()
	r.mergeAndApply(emptying).passes()
	lacks(t, r.stateOf("envs/staging"), "terraform_data")

	deletion := r.open(files{"envs/staging/backend.tf": ""})
	blocked := r.check(deletion).isDenied()
	recipe.quotes(deletion.newestComment())
	recipe.quotes(emptying.newestComment())
	recipe.quotes(deletion.newestComment())
	deletion.consentAsPrinted(blocked)
	r.check(deletion).passes()
	r.mergeAndApply(deletion).passes()

	leftoverJob := r.run(r.on("workflow_dispatch"), with{"working-directory": "envs/staging"}).fails("input")
	recipe.quotes(leftoverJob.summary)
}

func TestManualMovingAState(t *testing.T) {
	r := newReaderRepo(t)
	recipe := readSection(t, "recipes.md", "Moving a state")
	terraform := testkit.Tool(t, "terraform")
	newBackend := files{"envs/prod/backend.tf": r.backend.Block("moved")}
	r.deployIn("envs/prod", data("db", "rows"))
	r.install(r.exampleText("plan-and-apply.yml"))

	move := r.open(newBackend)
	r.check(move).isDenied().says("removed: true")
	recipe.quotes(move.newestComment())

	ownMachine := r.checkout(r.git("rev-parse", "main"))
	rootModule := filepath.Join(ownMachine, "envs/prod")
	r.exec(rootModule, terraform, "init")
	r.write(ownMachine, newBackend)
	r.exec(rootModule, terraform, "init", "-migrate-state", "-force-copy")

	r.check(move).passes()
	recipe.quotes(move.newestComment())
	r.mergeAndApply(move).passes("to-add=0").says("this is a migration")
}

func TestManualAStaleLock(t *testing.T) {
	r := newReaderRepo(t)
	recipe := readSection(t, "recipes.md", "A stale lock")
	withoutWaiting := r.edited(r.exampleText("plan-and-apply.yml"), "command: apply\n", "command: apply\n          lock-timeout: 0s\n")
	r.install(withoutWaiting)
	r.backend.HoldLock("prod")

	pr := r.open(files{"envs/prod/main.tf": r.root("prod", data("app", "1"))})
	r.check(pr).passes()
	merged := r.inRun(pr.merge(), greenRunID+1)
	locked := r.runWorkflow(terraformWorkflow, merged, nil).fails("state-locked")
	recipe.quotes(pr.newestComment())

	released := r.runWorkflow(recoverWorkflow, r.on("workflow_dispatch"), locked.wayOn()).passes()
	recipe.quotes(released.summary)
	merged.env["GITHUB_RUN_ATTEMPT"] = "2"
	r.runWorkflow(terraformWorkflow, merged, nil).passes("to-add=1")
}

// TestTheRecoverExampleTakesEveryWayOut goes on from this refusal, and posts the line.
func TestManualAMergeBeforeItsPlan(t *testing.T) {
	r := newReaderRepo(t)
	recipe := readSection(t, "recipes.md", "A merge before its plan")
	r.install(r.exampleText("plan-and-apply.yml"))

	pr := r.open(files{"envs/prod/main.tf": r.root("prod", data("app", "1"))})
	latePlan := pr.event()
	merged := pr.merge()
	r.runWorkflow(terraformWorkflow, latePlan, nil).passes()
	r.runWorkflow(terraformWorkflow, merged, nil).want(3, "failure-reason=not-reviewed")
	recipe.quotes(pr.comment().Body)
}
