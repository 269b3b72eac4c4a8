package flows

import (
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const (
	packager     = "resource \"terraform_data\" \"package\" {\n  triggers_replace = { file = \"a\", at = plantimestamp() }\n}\n"
	packagerRule = "volatile:\n  - {address: terraform_data.package, attributes: [triggers_replace.at]}\n"
)

// nextSecond makes sure that the next plan has another timestamp.
func nextSecond() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) }

func TestAVolatileReplacementNeedsNoConsentAppliesAndIsNoDrift(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.commit(files{configFile: packagerRule})
		w.deploy(packager, data("a", "1"), data("b", "1"))
		nextSecond()
		first := w.open(files{"a_override.tf": data("a", "2")})
		first.plan(nil).passes().says("Only volatile attributes force it", "📝 2 changes, with 1 volatile replacement")
		second := w.open(files{"b_override.tf": data("b", "2")})
		second.plan(nil).passes()
		nextSecond()
		w.apply(first.merge(), nil).passes("to-change=1")
		nextSecond()
		merged := second.merge()
		w.apply(merged, nil).passes("to-change=1")

		nextSecond()
		state := w.state()
		w.apply(merged, nil).passes("to-destroy=0").says("Only volatile attributes differ")
		w.apply(w.pushDirectly(files{"README.md": "text"}), nil).passes("to-destroy=0")
		testkit.Equal(w, w.state(), state)
		w.run(w.on("schedule"), with{"command": "drift"}).passes("exitcode=0")
		w.refuses(w.pushDirectly(files{"a_override.tf": data("a", "3")}), nil, "not-reviewed")
	})
}

func TestAVolatileRuleExcusesNothingElse(t *testing.T) {
	w := withOneTool(t)
	w.deploy(packager)
	nextSecond()
	w.open(files{configFile: packagerRule}).plan(nil).isDenied().says("volatile rule for terraform_data.package counts only once it is merged")

	w.commit(files{configFile: packagerRule})
	w.open(w.main(strings.Replace(packager, `"a"`, `"b"`, 1))).plan(nil).isDenied()
	w.open(w.main()).plan(nil).isDenied()
	w.open(files{configFile: "{}\n"}).plan(nil).isDenied()
	w.open(files{configFile: packagerRule + "guard: {protect: terraform_data.package}\n"}).plan(nil).isDenied()
}

func TestAChangeCannotTakeItsOwnValueOutOfTheReview(t *testing.T) {
	w := withOneTool(t)
	w.deploy(`variable "v" { default = "0" }`, `resource "terraform_data" "a" { input = var.v }`)
	pr := w.open(files{configFile: "volatile: {address: terraform_data.a, attributes: input}\n"})
	pr.plan(with{"var": "v=reviewed"}).passes()
	w.apply(pr.merge(), with{"var": "v=another"}).passes("to-change=0")
	lacks(t, w.state(), "another")
}

func TestFromAClockValueToAGreenApplyByWhatIsPrinted(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("a", "1"))
	pr := w.open(w.main(data("a", "1"), packager))
	pr.plan(nil).passes()
	nextSecond()
	refused := w.refuses(pr.merge(), nil, "plan-changed", "terraform_data.package  # differs in triggers_replace.at", "the clock", "sealed plan")
	lacks(t, refused.summary, "expect-fingerprint:")

	rule := w.open(files{configFile: snippet(t, refused.summary, "yaml")})
	nextSecond()
	refused = w.refuses(rule.merge(), nil, "not-reviewed")
	lacks(t, refused.summary, "volatile:")
	nextSecond()
	w.run(w.on("workflow_dispatch"), refused.wayOn()).passes("to-add=1")
	nextSecond()
	w.run(w.on("schedule"), with{"command": "drift"}).passes("exitcode=0")
}

func TestAValueThatLooksLikeNothingHasAWayOut(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("a", "1"))
	pr, line := w.mergeUnplanned(w.main(data("a", "1"), `resource "terraform_data" "b" { input = md5(plantimestamp()) }`), nil)
	nextSecond()
	w.refuses(w.say(pr.number, "lead", line), nil, "plan-changed", "If the plan changes each time", "volatile: [{address: ADDRESS, attributes: [NAME]}]")

	pr, line = w.mergeUnplanned(files{configFile: "volatile: [{address: terraform_data.b, attributes: [input]}]\n"}, nil)
	nextSecond()
	w.apply(w.say(pr.number, "lead", line), nil).passes("to-add=1")
}

func TestARefusalNamesWhatDiffersFromTheReview(t *testing.T) {
	w := withOneTool(t)
	const resource = `variable "size" {}
variable "secret" { sensitive = true }
resource "terraform_data" "a" {
  input = { same = "same", size = var.size, code = abspath(path.root), by = { (nonsensitive(var.secret)) = var.size } }
}`
	w.deploy(data("z", "z"))
	pr := w.open(w.main(data("z", "z"), resource))
	pr.plan(with{"var": "size=1\nsecret=" + token}).passes()
	refused := w.refuses(pr.merge(), with{"var": "size=2\nsecret=" + token}, "plan-changed",
		"terraform_data.a  # differs in input.by, input.code, input.size\n", "a path on the runner", "attributes: [input.code]", "expect-fingerprint:")
	lacks(t, refused.shown(), token[:12])
}
