package flows

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const (
	includeRoot  = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n"
	unitPassword = "correct-horse-battery-9"
	vpcModule    = `variable "cidr" {}
resource "terraform_data" "vpc" { triggers_replace = var.cidr }
output "id" { value = terraform_data.vpc.id }
output "cidr" { value = var.cidr }
`
)

var changedUnits = with{"terragrunt": "true", "roots": "changed"}

// rootHCL keeps each unit's state in the backend, under its folder's name.
func (w *world) rootHCL() string {
	address := `"` + w.backend.Address("") + `${basename(path_relative_to_include())}"`
	return fmt.Sprintf(`remote_state {
  backend  = "http"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { address = %[1]s, lock_address = %[1]s, unlock_address = %[1]s, username = "terraform" }
}
`, address)
}

func unitOf(module string, blocks ...string) string {
	return includeRoot + "terraform { source = \"../../modules//" + module + "\" }\n" + strings.Join(blocks, "\n") + "\n"
}

func vpcUnit(cidr string) string { return unitOf("vpc", `inputs = { cidr = "`+cidr+`" }`) }

// onVPC is a dependency block with further settings.
func onVPC(settings ...string) string {
	return "dependency \"vpc\" {\n  config_path = \"../vpc\"\n" + strings.Join(settings, "\n") + "\n}\n"
}

// withVPC is a change that adds the unit live/vpc, and more.
func (w *world) withVPC(more files) files {
	all := files{"live/root.hcl": w.rootHCL(), "modules/vpc/main.tf": vpcModule, "live/vpc/terragrunt.hcl": vpcUnit("10.0.0.0/16")}
	maps.Copy(all, more)
	return all
}

// ship takes a change to units through plan, merge and apply.
func (w *world) ship(changes files) {
	w.Helper()
	pr := w.open(changes)
	pr.plan(changedUnits).passes()
	w.apply(pr.merge(), changedUnits).passes()
}

func TestUnitsFromPlanToBlockedDestroy(t *testing.T) {
	withBothTools(t, func(w *world) {
		settings := filepath.Join(w.TempDir(), "settings.json")
		hookRuns := filepath.Join(w.TempDir(), "hook-runs")
		app := includeRoot + onVPC(`mock_outputs = { id = "mock-id" }`, `mock_outputs_allowed_terraform_commands = ["validate", "plan"]`) + `
locals { token = run_cmd("echo", "printed-by-run-cmd") }
terraform {
  source = "../../modules//app"
  before_hook "greet" {
    commands = ["plan", "show", "apply"]
    execute  = ["sh", "-c", "echo $TG_CTX_COMMAND >>` + hookRuns + `; echo hello $TF_VAR_word; printf '{\"type\":'"]
  }
}
inputs = { vpc_id = dependency.vpc.outputs.id, word = "` + unitPassword + `" }
`
		pr := w.open(w.withVPC(files{
			"live/app/terragrunt.hcl": app,
			"modules/app/main.tf": localProvider + "\n" + localFile("settings", settings, "{}") +
				"\nvariable \"vpc_id\" {}\nvariable \"word\" { sensitive = true }\n",
			"modules/app/db.tf": `resource "terraform_data" "db" { input = var.vpc_id }`,
		}))
		planned := pr.plan(changedUnits).passes("to-add=3")
		contains(w, planned.log, "Hook greet", "hello")
		contains(w, pr.comment().Body, "live/app", "known after apply", "/modules/app/db.tf#L1")
		lacks(w, planned.shown()+w.sent(), unitPassword, "printed-by-run-cmd", "mock-id", ".terragrunt-cache")

		applied := w.apply(pr.merge(), changedUnits).passes("to-add=3")
		lacks(w, applied.shown()+w.stateOf("app"), unitPassword, "mock-id")
		contains(w, testkit.Read(w, hookRuns), "plan\napply\n")

		checkDrift := with{"terragrunt": "true", "roots": "all", "command": "drift"}
		w.run(w.on("schedule"), checkDrift).passes("drift-count=0")
		testkit.NoError(w, os.Remove(settings))
		w.run(w.on("schedule"), checkDrift).passes("drift-count=1").says("local_file.settings")
		contains(w, w.sent(), "/tfwarden apply ")
		checkDrift["issue"] = "false"
		contains(w, w.run(w.on("schedule"), checkDrift).passes("drift-count=1").summary, "terragrunt --working-dir live/app run -- apply")

		w.open(files{"modules/app/db.tf": ""}).plan(changedUnits).isDenied(`blocked=["terraform_data.db"]`)
	})
}

const dbModule = `variable "cidr" {}
variable "zone" { default = "a" }
resource "terraform_data" "db" { triggers_replace = var.cidr }
resource "terraform_data" "zone" { input = var.zone }
`

func TestAUnitIsPreviewedAgainstItsDependency(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.ship(w.withVPC(files{
			"modules/db/main.tf":     dbModule,
			"live/db/terragrunt.hcl": unitOf("db", onVPC(), `inputs = { cidr = dependency.vpc.outputs.cidr, zone = dependency.vpc.outputs.id }`),
		}))
		pr := w.open(files{
			"live/vpc/terragrunt.hcl": vpcUnit("10.1.0.0/16"),
			configFile:                "allow: [{root: live/vpc, address: terraform_data.vpc, reason: new range}]\n",
		})
		locks := w.backend.Locks("db")
		pr.plan(changedUnits).isDenied(`blocked=["terraform_data.db"]`).says("10.1.0.0/16", "known after apply")
		if w.backend.Locks("db") != locks {
			w.Error("the preview took a lock")
		}
		pr.plan(with{"terragrunt": "true", "roots": "live/vpc"}).passes().says("live/db reads cidr, id")

		pr.push(files{configFile: `allow:
  - {root: live/vpc, address: terraform_data.vpc, reason: new range}
  - {root: live/db, address: terraform_data.db, reason: new range}
`})
		pr.plan(changedUnits).passes("to-replace=2")
		w.apply(pr.merge(), changedUnits).passes("to-replace=2", "to-change=1")
		contains(w, w.stateOf("db"), "10.1.0.0/16")
	})
}

func TestAMockNeverReachesAState(t *testing.T) {
	const mocks = `mock_outputs = { zone = "mock-zone", unused = "x" }`
	withBothTools(t, func(w *world) {
		w.ship(w.withVPC(files{"modules/db/main.tf": dbModule}))
		for _, setting := range []string{`mock_outputs_merge_strategy_with_state = "shallow"`, "skip_outputs = true"} {
			pr := w.open(files{"live/db/terragrunt.hcl": unitOf("db", onVPC(mocks, setting), `inputs = { cidr = "x", zone = dependency.vpc.outputs.zone }`)})
			planned := pr.plan(changedUnits).passes("to-add=2").says("mocks for dependency.vpc.outputs.zone", "known after apply")
			lacks(w, planned.shown(), "mock-zone")
			landed := pr.merge()
			w.apply(landed, changedUnits).isDenied().says("a mock stands in for dependency.vpc.outputs.zone")
			w.apply(landed, w.seal(landed, changedUnits)).isDenied().says("a mock stands in")
		}
		drifted := w.run(w.on("schedule"), with{"terragrunt": "true", "roots": "all", "command": "drift"}).says("would store mock values")
		lacks(w, drifted.summary, "/tfwarden apply", "-target=")
		if w.backend.Writes("db") > 0 {
			w.Fatalf("the state was written: %s", w.backend.State("db"))
		}

		// Mocks that nothing uses are no obstacle.
		w.ship(files{"live/db/terragrunt.hcl": unitOf("db", onVPC(mocks, `mock_outputs_merge_strategy_with_state = "shallow"`),
			`inputs = { cidr = dependency.vpc.outputs.cidr, undeclared = dependency.vpc.outputs.zone }`)})
		contains(w, w.stateOf("db"), "10.0.0.0/16")
	})
}

func TestOnlyTheMockedPartsOfAnInputAreUnknown(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.commit(w.withVPC(files{
			"live/db/terragrunt.hcl": unitOf("db", onVPC(`mock_outputs = { id = "mock-id", ids = ["mock-1"] }`),
				`inputs = { peers = { own = "written", vpc = dependency.vpc.outputs.id }, ids = dependency.vpc.outputs.ids }`),
			"modules/db/main.tf": `variable "peers" {
  type = map(string)
  validation {
    condition     = length(var.peers) > 0
    error_message = "Give one."
  }
}
resource "terraform_data" "peer" {
  for_each = var.peers
  input    = each.value
}`,
		}))
		onlyDB := with{"terragrunt": "true", "working-directory": "live/db"}
		planned := w.run(w.on("workflow_dispatch"), onlyDB).passes("to-add=2").says("written")
		lacks(w, planned.shown(), "mock-id")

		w.commit(files{"modules/db/main.tf": "variable \"ids\" { type = list(string) }\nresource \"terraform_data\" \"each\" { count = length(var.ids) }"})
		w.run(w.on("workflow_dispatch"), onlyDB).passes("to-add=1").says("shows them as they are")
	})
}

func TestSealedPlansOfUnits(t *testing.T) {
	withBothTools(t, func(w *world) {
		pr := w.open(w.withVPC(files{
			"live/db/terragrunt.hcl": unitOf("db", onVPC(`mock_outputs = { id = "mock-id" }`), `inputs = { cidr = dependency.vpc.outputs.id }`),
			"modules/db/main.tf":     dbModule,
			"live/job/terragrunt.hcl": includeRoot + `terraform {
  before_hook "build" {
    commands = ["plan"]
    execute  = ["sh", "-c", "echo built >artefact"]
  }
}`,
			"live/job/main.tf": provisioned("job", "grep built artefact"),
		}))
		pr.plan(plus(changedUnits, "plan-key", planKey)).passes()
		landed := pr.merge()
		w.apply(landed, w.seal(landed, changedUnits)).passes("to-add=4").says("sealed plan")
		lacks(w, w.stateOf("db"), "mock-id")
	})
}

func TestAUnitsStateIsNotLeftBehind(t *testing.T) {
	w := withOneTool(t)
	w.ship(w.withVPC(files{"modules/unused/main.tf": "terraform {\n  backend \"http\" {}\n}\n"}))
	for name, c := range inOrder(map[string]struct {
		change files
		says   string
	}{
		"deleted":                   {files{"live/vpc/terragrunt.hcl": ""}, "live/vpc"},
		"deleted with its includes": {files{"live/vpc/terragrunt.hcl": "", "live/root.hcl": "", "modules/vpc/main.tf": ""}, "live/vpc"},
		"renamed":                   {files{"live/vpc/terragrunt.hcl": "", "live/net/terragrunt.hcl": vpcUnit("10.0.0.0/16")}, "live/vpc"},
		"given another key":         {files{"live/root.hcl": strings.ReplaceAll(w.rootHCL(), "${basename", "new-${basename")}, "address"},
	}) {
		t.Log(name)
		w.open(c.change).plan(changedUnits).isDenied().says(c.says)
	}
	w.open(files{"live/vpc/terragrunt.hcl": "", "live/eu/vpc/terragrunt.hcl": strings.Replace(vpcUnit("10.0.0.0/16"), "../..", "../../..", 1)}).
		plan(changedUnits).passes("changes=false")
	w.open(files{"modules/unused/main.tf": "terraform {\n  backend \"http\" {}\n}\n# edited\n"}).plan(changedUnits).passes()
}

func TestErrorsInUnitsNameTheirSources(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.commit(w.withVPC(nil))
		const failingHook = "terraform {\n source = \"../../modules//vpc\"\n %s_hook \"lint\" {\n commands = [%q]\n execute = [\"sh\", \"-c\", \"echo said $TF_VAR_cidr >&2; exit 1\"]\n }\n}\n"
		withHook := func(when, command string) files {
			return files{
				"modules/vpc/main.tf":     `variable "cidr" { sensitive = true }`,
				"live/vpc/terragrunt.hcl": includeRoot + fmt.Sprintf(failingHook, when, command) + `inputs = { cidr = "` + unitPassword + `" }`,
			}
		}
		for _, c := range []struct {
			change       files
			reason, says string
		}{
			{files{"modules/vpc/bad.tf": "\noutput \"x\" { value = var.none }"}, "plan", "file=modules/vpc/bad.tf,line=2"},
			{files{"live/vpc/own.tf": "\n\nresource {"}, "init", "file=live/vpc/own.tf,line=3"},
			{files{"live/root.hcl": "\nlocals { a = local.none }"}, "init", "live/root.hcl"},
			{files{"live/vpc/terragrunt.hcl": unitOf("vpc", "inputs = { cidr = none() }")}, "init", "file=live/vpc/terragrunt.hcl,line=3"},
			{
				files{"live/vpc/terragrunt.hcl": vpcUnit("x") + "generate \"g\" {\n path = \"g.tf\"\n if_exists = \"overwrite\"\n contents = \"bad {}\"\n}"},
				"init", "which Terragrunt generates or downloads",
			},
			{files{"live/vpc/terragrunt.hcl": vpcUnit("x") + "exclude {\n if = true\n no_run = true\n actions = [\"all\"]\n}"}, "init", "did not start"},
			{withHook("before", "init"), "init", "withheld"},
			{withHook("before", "plan"), "plan", "said"},
			{withHook("after", "plan"), "plan", "Terragrunt failed after it"},
		} {
			failed := w.open(c.change).plan(changedUnits).fails(c.reason)
			contains(w, failed.log, c.says)
			lacks(w, failed.shown(), ".terragrunt-cache", unitPassword)
		}
	})
}

func TestADependencysSensitiveOutputStaysSecret(t *testing.T) {
	w := withOneTool(t)
	w.ship(w.withVPC(files{"modules/vpc/word.tf": "output \"word\" {\n  value = \"" + unitPassword + "\"\n  sensitive = true\n}"}))
	pr := w.open(files{
		"modules/db/main.tf":     dbModule,
		"live/db/terragrunt.hcl": unitOf("db", onVPC(), `inputs = { cidr = "x", zone = dependency.vpc.outputs.word }`),
	})
	lacks(t, pr.plan(changedUnits).passes("to-add=2").shown()+pr.comment().Body, unitPassword)
}

func TestAFailedHookShowsNoSecretOfTheState(t *testing.T) {
	w := withOneTool(t)
	w.ship(w.withVPC(files{"modules/vpc/word.tf": "output \"word\" {\n  value = strrev(\"9-drow-terces-a\")\n  sensitive = true\n}"}))
	const hook = `before_hook "peek" {
  commands = ["plan"]
  execute  = ["sh", "-c", "$TG_CTX_TF_PATH output -json; exit 1"]
}`
	code := strings.Replace(vpcUnit("x"), "terraform { source = \"../../modules//vpc\" }", "terraform {\nsource = \"../../modules//vpc\"\n"+hook+"\n}", 1)
	failed := w.open(files{"live/vpc/terragrunt.hcl": code}).plan(changedUnits).fails("plan")
	contains(t, failed.log, "10.0.0.0/16")
	lacks(t, failed.shown(), "a-secret-word-9")

	// A run that ends between init and plan has not read the state.
	code = strings.NewReplacer(`before_hook`, `after_hook`, `["plan"]`, `["init"]`, "; exit 1", "").Replace(code)
	w.commit(files{"live/vpc/terragrunt.hcl": code})
	unlocked := w.run(w.on("workflow_dispatch"), with{"terragrunt": "true", "roots": "live/vpc", "command": "unlock", "lock-id": "none"})
	lacks(t, unlocked.passes().shown(), "a-secret-word-9")
}

func extraArguments(arguments ...string) string {
	return `extra_arguments "all" {
    commands  = ["init", "plan", "apply"]
    arguments = ["` + strings.Join(arguments, `", "`) + `"]
  }`
}

// appUnit runs modules/app, with more in its terraform block.
func appUnit(more string) string {
	return includeRoot + "terraform {\n  source = \"../../modules//app\"\n  " + more + "\n}\n"
}

func TestAFailedHookShowsNoSecretThatOnlyItsCommandGets(t *testing.T) {
	const secret = "made-up-quartz-lantern-91"
	w := withOneTool(t)
	pr := w.open(files{"live/root.hcl": w.rootHCL(), "modules/app/main.tf": quotesEphemeral, "live/app/terragrunt.hcl": appUnit(`
  extra_arguments "plan" {
    commands = ["plan"]
    env_vars = { TF_VAR_s = "` + secret + `" }
  }
  before_hook "peek" {
    commands = ["plan"]
    execute  = ["sh", "-c", "echo $TF_VAR_s; exit 1"]
  }`)})
	lacks(t, pr.plan(changedUnits).fails("plan").says("What it printed is withheld").shown(), secret)
}

func TestAUnitsApplyGetsNoneOfItsPlansVariableFlags(t *testing.T) {
	w := withOneTool(t)
	used := filepath.Join(t.TempDir(), "used")
	code := `variable "size" {}
variable "role" { ephemeral = true }
resource "terraform_data" "a" {
  provisioner "local-exec" { command = "echo ${var.role} ${var.size} > ` + used + `" }
}`
	const forThePlan = `
  extra_arguments "plan" {
    commands  = ["plan"]
    arguments = ["-var=role=reader"]
  }`
	unit := appUnit(extraArguments("-var", "size=large")+forThePlan) + `inputs = { role = "writer" }`
	pr := w.open(files{"live/root.hcl": w.rootHCL(), "live/app/terragrunt.hcl": unit, "modules/app/main.tf": code})
	pr.plan(changedUnits).passes()
	w.apply(pr.merge(), changedUnits).passes("to-add=1")
	testkit.Equal(t, testkit.Read(t, used), "writer large\n")
}

func TestAPassphraseReachesTheApplyOfAUnit(t *testing.T) {
	const phrase = "made-up-phrase-for-this-test"
	for name, c := range map[string]struct{ input, ofUnit string }{
		"from var":             {input: "phrase=" + phrase},
		"from extra_arguments": {ofUnit: extraArguments("-var-file=${get_terragrunt_dir()}/p.tfvars")},
	} {
		t.Run(name, func(t *testing.T) {
			w := withOneTool(t)
			w.commit(files{
				"live/root.hcl":           w.rootHCL(),
				"live/app/terragrunt.hcl": appUnit(c.ofUnit),
				"live/app/p.tfvars":       `phrase = "` + phrase + `"`,
				"modules/app/main.tf":     encryptedByAVariable + "\n" + data("a", "a") + "\noutput \"id\" { value = terraform_data.a.id }",
			})
			e := w.on("workflow_dispatch")
			applied := w.apply(e, w.seal(e, with{"terragrunt": "true", "roots": "live/app", "var": c.input})).passes("to-add=1")
			lacks(t, applied.shown(), phrase, "The state was not read")
		})
	}
}

func TestAnEphemeralSecretInAUnitsToolVariableIsHiddenWhenTheApplyFails(t *testing.T) {
	const secret = "made-up-quartz-lantern-91"
	byUnit := func(flags string) string {
		return `extra_arguments "all" {
    commands = ["plan", "apply"]
    env_vars = { TF_CLI_ARGS = "` + flags + `" }
  }`
	}
	for name, c := range map[string]struct{ ofJob, ofUnit string }{
		"the job names a file of the source":  {ofJob: "-var-file=p.tfvars"},
		"the unit names a file of the source": {ofUnit: byUnit("-var-file=p.tfvars")},
		"the unit gives the value":            {ofUnit: byUnit("-var=s=" + secret)},
	} {
		t.Run(name, func(t *testing.T) {
			w := withOneTool(t)
			w.env["TF_CLI_ARGS"] = c.ofJob
			pr := w.open(files{
				"live/root.hcl":           w.rootHCL(),
				"live/app/terragrunt.hcl": appUnit(c.ofUnit),
				"modules/app/main.tf":     quotesEphemeral,
				"modules/app/p.tfvars":    `s = "` + secret + `"`,
			})
			pr.plan(changedUnits).passes()
			failed := w.apply(pr.merge(), changedUnits).fails("apply").says("invalid CIDR address")
			lacks(t, failed.shown(), secret)
		})
	}
}

func TestUnitsInAMatrix(t *testing.T) {
	w := withOneTool(t)
	ran := filepath.Join(t.TempDir(), "ran")
	w.commit(w.withVPC(files{
		"modules/db/main.tf":     dbModule,
		"live/db/terragrunt.hcl": unitOf("db", onVPC(), `locals { x = run_cmd("touch", "`+ran+`") }`, `inputs = { cidr = file("../cidr") }`),
		"live/cidr":              "x",
	}))
	list := plus(changedUnits, "command", "roots")
	w.open(files{"live/root.hcl": w.rootHCL() + "# edited"}).plan(list).
		want(0, `matrix={"include":[{"layer":0,"name":"live/vpc","path":"live/vpc"},{"layer":1,"name":"live/db","path":"live/db"}]}`)
	w.open(files{"live/cidr": "y"}).plan(list).want(0, "count=1").says("live/db")
	w.open(files{"notes.md": "y"}).plan(list).want(0, "count=0")
	if _, err := os.Stat(ran); err == nil {
		t.Error("listing the roots ran the repository's code")
	}

	job := func(name string) with { return with{"terragrunt": "true", "roots": name} }
	pr := w.open(files{"live/cidr": "y", "live/vpc/terragrunt.hcl": vpcUnit("y")})
	pr.plan(job("live/db")).fails("init").says("Apply that unit first")
	pr.plan(job("live/vpc")).passes("to-add=1")
	w.apply(pr.merge(), job("live/vpc")).passes("to-add=1")
	pr = w.open(files{"live/cidr": "z"})
	pr.plan(job("live/db")).passes("to-add=2")
	w.apply(pr.merge(), job("live/db")).passes("to-add=2")
}

func TestAPlanOnMocksIsTheReviewOfAMatrixJob(t *testing.T) {
	w := withOneTool(t)
	job := func(name string) with { return with{"terragrunt": "true", "roots": name} }
	pr := w.open(w.withVPC(files{
		"modules/db/main.tf":     dbModule,
		"live/db/terragrunt.hcl": unitOf("db", onVPC(`mock_outputs = { id = "mock-id" }`), `inputs = { cidr = dependency.vpc.outputs.id }`),
	}))
	pr.plan(job("live/vpc")).passes()
	pr.plan(job("live/db")).passes("to-add=2").says("mocks for dependency.vpc.outputs.id")
	landed := pr.merge()
	w.apply(landed, job("live/db")).isDenied().says("Apply the unit that has the output first")
	w.apply(landed, job("live/vpc")).passes()
	w.apply(landed, job("live/db")).passes("to-add=2")
}

func TestAScannersFindingIsTiedToAUnitsSource(t *testing.T) {
	w := withOneTool(t)
	e := w.open(w.withVPC(nil)).event()
	workspace := w.checkout(e.sha)
	w.write(workspace, files{"scan.sarif": sarifOf(sarifResult("error", "modules/vpc/main.tf", 2))})
	s := w.runIn(workspace, e, with{"terragrunt": "true", "roots": "changed", "sarif": "scan.sarif", "sarif-deny": "error"}).isDenied()
	testkit.Equal(t, s.scannerFindings(), "deny terraform_data.vpc modules/vpc/main.tf:2")
}

func TestUnitsWithoutTheInputAreNamed(t *testing.T) {
	w := withOneTool(t)
	w.commit(w.withVPC(files{"plain/main.tf": w.root("plain"), "stack/terragrunt.stack.hcl": "# units"}))
	pr := w.open(files{"plain/more.tf": data("x", "1")})
	pr.plan(changedRoots).passes("to-add=1").says("Terragrunt units", "live/vpc", "Set terragrunt: true")
	pr.plan(with{"working-directory": "live/vpc"}).fails("input").says("Set terragrunt: true")
	lacks(t, pr.plan(with{"working-directory": "plain"}).passes().shown(), "Terragrunt")
	pr.plan(changedUnits).passes("to-add=1").says("stack/terragrunt.stack.hcl")
}
