package flows

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// reads is a block that reads the state of another root.
func (w *world) reads(name string) string {
	return fmt.Sprintf("data \"terraform_remote_state\" %q {\n  backend = \"http\"\n  config = { address = %q }\n}", name, w.backend.Address(name))
}

func outputOf(root, name string) string {
	return "data.terraform_remote_state." + root + ".outputs." + name
}

func output(name, expression string) string {
	return fmt.Sprintf("output %q { value = %s }", name, expression)
}

func resource(name, argument, expression string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n  %s = %s\n}", name, argument, expression)
}

// rootIn is a root whose directory and state have one name.
func (w *world) rootIn(name string, blocks ...string) files {
	return files{name + "/main.tf": w.root(name, blocks...)}
}

func (w *world) deployRoot(name string, blocks ...string) {
	w.Helper()
	w.commit(w.rootIn(name, blocks...))
	w.byHand(name, "apply", "-auto-approve")
}

func (w *world) stateOf(name string) string { return string(w.backend.State(name)) }

func network(cidr string) []string {
	return []string{data("vpc", cidr), output("cidr", "terraform_data.vpc.input"), output("region", `"eu"`)}
}

// deployNetworkAndApp has the app's name sort first, so that only the link can order them.
func (w *world) deployNetworkAndApp() {
	w.Helper()
	w.deployRoot("net", network("10.0.0.0/16")...)
	w.deployRoot("app", w.reads("net"), resource("db", "triggers_replace", outputOf("net", "cidr")))
}

func (p *pull) consentAsPrinted(denied *step) {
	p.Helper()
	p.push(files{p.consentFile(): snippet(p, denied.summary, "yaml")})
}

func TestAReplacementInADependentRootIsBlockedAndThenApplied(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.deployNetworkAndApp()
		w.deployRoot("dns", w.reads("net"), resource("zone", "input", outputOf("net", "region")))
		locks := w.backend.Locks("app")
		pr := w.open(w.rootIn("net", network("10.1.0.0/16")...))
		denied := pr.plan(changedRoots).isDenied().says("app: 1 destroy blocked (preview)", `"10.0.0.0/16" → "10.1.0.0/16"`)
		lacks(w, denied.summary, "dns")
		testkit.Equal(w, w.backend.Locks("app"), locks)

		pr.consentAsPrinted(denied)
		pr.plan(changedRoots).passes()
		w.run(pr.enqueue("main"), changedRoots).passes()
		w.apply(pr.merge(), changedRoots).passes("to-change=1", "to-replace=1")
		contains(w, w.stateOf("app"), "10.1.0.0/16")
	})
}

func TestAPreviewFollowsAChainAndADiamond(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.deployRoot("net", network("one")...)
		for _, side := range []string{"left", "right"} {
			w.deployRoot(side, w.reads("net"), output("name", `"`+side+`-${`+outputOf("net", "cidr")+`}"`))
		}
		both := fmt.Sprintf(`"${%s}+${%s}"`, outputOf("left", "name"), outputOf("right", "name"))
		w.deployRoot("app", w.reads("left"), w.reads("right"), resource("join", "input", both))

		pr := w.open(w.rootIn("net", network("two")...))
		pr.plan(changedRoots).passes().says("4 roots", `"left-one+right-one" → "left-two+right-two"`, "that left, right will have")
		w.apply(pr.merge(), changedRoots).passes("to-change=2")
		contains(w, w.stateOf("app"), "left-two+right-two")
	})
}

func subnets(version string) []string {
	return []string{
		"resource \"terraform_data\" \"subnet\" {\n  count = 2\n  triggers_replace = " + version + "\n}",
		output("subnets", `{ ids = terraform_data.subnet[*].id, zone = "a" }`),
		output("same", `substr("same${terraform_data.subnet[0].id}", 0, length(terraform_data.subnet[0].id) - 32)`),
		output("region", `"eu"`),
	}
}

func TestOnlyUnknownOutputsBecomeUnknownAndMayTakeAnyValue(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.commit(files{configFile: "guard: {disposable: ['*']}\n"})
		w.deployRoot("net", subnets("1")...)
		ids := outputOf("net", "subnets.ids")
		w.deployRoot("app", w.reads("net"), `variable "size" { default = 1 }`,
			resource("steady", "triggers_replace", "["+outputOf("net", "region")+", "+outputOf("net", "subnets.zone")+", abspath(\"/\")]"),
			resource("spared", "triggers_replace", outputOf("net", "same")),
			"resource \"terraform_data\" \"vm\" {\n  count = length("+ids+")\n  triggers_replace = "+ids+"[count.index]\n"+
				"  input = { size = var.size, subnets = "+ids+" }\n}")

		pr := w.open(w.rootIn("net", subnets("2")...))
		s := pr.plan(changedRoots).passes("to-replace=5").says("terraform_data.vm[1]", "terraform_data.spared")
		lacks(w, s.summary, "terraform_data.steady")

		landed := pr.merge()
		w.apply(landed, with{"roots": "changed", "pre-run": "echo 'size = 2' > app/terraform.tfvars"}).
			want(3, "failure-reason=plan-changed").says("differs in input.size\n")
		w.apply(landed, changedRoots).passes("to-replace=2").says("Reviewed in pull request 1")
	})
}

func TestAPreviewLeavesNoSecretAndNoFile(t *testing.T) {
	withBothTools(t, func(w *world) {
		secretOutput := func(text string) string { return "output \"dsn\" {\n  value = \"" + text + "\"\n  sensitive = true\n}" }
		w.deployRoot("net", secretOutput("first-made-up-secret"))
		w.deployRoot("app", w.reads("net"), resource("client", "input", `"use ${`+outputOf("net", "dsn")+`}"`))
		pr := w.open(w.rootIn("net", `variable "dsn" {}`, strings.Replace(secretOutput("X"), `"X"`, "var.dsn", 1)))
		inputs := with{"roots": "changed", "plan-key": planKey, "pre-run": "echo TF_VAR_dsn=second-made-up-$(echo secret) >> $GITHUB_ENV"}
		s := pr.plan(inputs).passes("to-change=1")
		lacks(w, s.shown()+w.sent(), "first-made-up", "second-made-up")
		testkit.Equal(w, w.exec(s.workspace, "git", "status", "--porcelain", "--", "app", ":!app/.terraform"), "")
		for _, dir := range []string{s.workspace, w.env["TMPDIR"]} {
			testkit.NoError(w, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
				if content, _ := os.ReadFile(name); strings.Contains(string(content), "second-made-up") {
					w.Errorf("%s holds the secret", name)
				}
				return err
			}))
		}
		w.apply(pr.merge(), inputs).passes("to-change=1")
		contains(w, w.stateOf("app"), "use second-made-up-secret")
	})
}

func TestANewRootsOutputCanBeUsedInTheSamePullRequest(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.deployRoot("dns", output("zone", `"example"`))
		w.commit(files{"modules/lookup/main.tf": `variable "base" {}
data "terraform_remote_state" "all" {
  for_each = toset(["net", "dns"])
  backend  = "http"
  config   = { address = "${var.base}${each.key}" }
}
output "name" { value = "${data.terraform_remote_state.all["net"].outputs.id}.${data.terraform_remote_state.all["dns"].outputs.zone}" }
output "zone" { value = data.terraform_remote_state.all["dns"].outputs.zone }`})
		pr := w.open(w.rootIn("net", data("vpc", "1"), output("id", "terraform_data.vpc.id")))
		call := fmt.Sprintf("module \"lookup\" {\n  source = \"../modules/lookup\"\n  base = %q\n}", w.backend.Address(""))
		pr.push(w.rootIn("app", call, resource("record", "input", "{ name = module.lookup.name, zone = module.lookup.zone }")))
		pr.plan(changedRoots).passes("to-add=2").says(`zone = "example"`)
		w.apply(pr.merge(), changedRoots).passes("to-add=2")
		contains(w, w.stateOf("app"), ".example")
	})
}

func TestAPreviewHasTheCheckoutsPaths(t *testing.T) {
	w := withOneTool(t)
	w.deployRoot("net", network("one")...)
	w.commit(w.rootIn("app", w.reads("net"), resource("a", "input", "["+outputOf("net", "cidr")+", abspath(path.root), path.cwd]")))
	s := w.open(w.rootIn("net", network("two")...)).plan(changedRoots).passes()
	testkit.Equal(t, strings.Count(s.summary, `"`+filepath.Join(s.workspace, "app")+`"`), 2)
}

func TestAReaderThatCannotBePreviewedOnlyWarns(t *testing.T) {
	w := withOneTool(t)
	w.deployNetworkAndApp()
	pr := w.open(w.rootIn("net", network("10.1.0.0/16")...))
	const warning = "app reads cidr, which this plan changes. It was not planned with that, because "
	for _, inputs := range []with{{"roots": "net"}, {"working-directory": "net"}} {
		pr.plan(inputs).passes().says(warning + "this job names its roots")
	}
	pr.plan(with{"roots": "changed", "target": "terraform_data.vpc"}).passes().says(warning + "this run has destroy, target or replace")
	w.open(w.rootIn("net", data("vpc", "10.0.0.0/16"))).plan(changedRoots).passes().says(warning+"its plan failed with Unsupported attribute", "app/main.tf:")

	pr = w.open(w.rootIn("net", network("10.2.0.0/16")...))
	const unreachable = `echo 'terraform {
  backend "http" { address = "http://127.0.0.1:1/app" }
}' > app/override.tf`
	pr.plan(with{"roots": "changed", "pre-run": unreachable}).passes().says(warning + "it could not be initialised")
	w.apply(pr.merge(), changedRoots).passes("to-change=1").says("It was not applied with that, because no merged pull request has a preview")
	lacks(t, w.stateOf("app"), "10.2.0.0/16")
}

func TestAPreviewIsNeverSealed(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{configFile: "guard: {disposable: ['*']}\n"})
	w.deployNetworkAndApp()
	sealing := with{"roots": "changed", "plan-key": planKey, "plan-file": filepath.Join(w.TempDir(), "plan.sealed")}
	landed := w.reviewed(w.rootIn("net", network("10.1.0.0/16")...), with{"roots": "changed", "plan-key": planKey})
	w.run(landed, sealing).passes("to-replace=1")
	w.apply(landed, sealing).passes("to-replace=1").says("Applied from a sealed plan")

	pushed := w.pushDirectly(w.rootIn("net", network("10.2.0.0/16")...))
	w.run(pushed, sealing).passes("to-replace=1")
	w.apply(pushed, sealing).passes("to-replace=0").says("It was not applied with that, because no merged pull request has a preview")
	lacks(t, w.stateOf("app"), "10.2.0.0/16")
}

func TestASealedPlanProvesThePreviewOfARootThatTheJobAsksFor(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{configFile: "guard: {disposable: ['*']}\n"})
	w.deployNetworkAndApp()
	before := w.backend.State("app")
	sealing := with{"roots": "all", "plan-key": planKey, "plan-file": filepath.Join(w.TempDir(), "plan.sealed")}
	pushed := w.pushDirectly(w.rootIn("net", network("10.1.0.0/16")...))
	w.run(pushed, sealing).passes("to-replace=1")
	w.apply(pushed, sealing).passes("to-replace=1")
	contains(t, w.stateOf("app"), "10.1.0.0/16")

	w.backend.SetState("app", before)
	sealing["roots"] = "app"
	w.apply(pushed, sealing).want(3, "failure-reason=not-reviewed")
}

func TestAPreviewsConsentIsNotBorrowedAfterItsCauseIsReverted(t *testing.T) {
	w := withOneTool(t)
	w.deployNetworkAndApp()
	pr := w.open(w.rootIn("net", network("10.1.0.0/16")...))
	pr.consentAsPrinted(pr.plan(changedRoots).isDenied())
	pr.plan(changedRoots).passes()
	w.revert(pr.merge()).merge()
	w.open(w.rootIn("net", network("10.1.0.0/16")...)).plan(changedRoots).isDenied()
}

func TestTheReaderThatComesFirstInACircleIsNamed(t *testing.T) {
	w := withOneTool(t)
	w.deployNetworkAndApp()
	w.deployRoot("net", append(network("10.0.0.0/16"), w.reads("app"), resource("peer", "input", "try("+outputOf("app", "port")+", 0)"))...)
	pr := w.open(files{"app/port.tf": output("port", "443")})
	pr.plan(changedRoots).passes().says("net reads port, which this plan changes. It was not planned with that, because the roots depend on each other")
}

func TestAReaderInJSONGetsUnknownOutputsWithTheirKnownPartsTyped(t *testing.T) {
	withBothTools(t, func(w *world) {
		net := func(version string) []string {
			return []string{data("vpc", version), output("vpc", `{ id = terraform_data.vpc.output, zones = tolist(["a"]), names = toset(["x"]) }`)}
		}
		w.deployRoot("net", net("1")...)
		w.deployRoot("dns", output("zone", `"example"`))
		w.commit(files{"app/read.tf.json": fmt.Sprintf(`{
  "data": {"terraform_remote_state": {"all": {"for_each": {"net": 1, "dns": 2}, "backend": "http", "config": {"address": "%s${each.key}"}}}},
  "locals": {"vpc": "${data.terraform_remote_state.all[\"net\"].outputs.vpc}", "zone": "${data.terraform_remote_state.all[\"dns\"].outputs.zone}"}
}`, w.backend.Address(""))})
		w.deployRoot("app", resource("steady", "triggers_replace", "[local.vpc.zones, local.zone]"),
			"resource \"terraform_data\" \"vm\" {\n  for_each = local.vpc.names\n  input = local.vpc.id\n}")

		pr := w.open(w.rootIn("net", net("2")...))
		pr.plan(changedRoots).passes("to-change=2", "to-replace=0")
		w.apply(pr.merge(), changedRoots).passes("to-change=2")
	})
}
