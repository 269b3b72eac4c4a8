package flows

import (
	"path/filepath"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// The transcripts in testdata/transcripts show whole runs: what the tool, GitHub
// and the alert services were asked, and what the user got.

func (s *step) matches(name string) {
	s.Helper()
	testkit.Golden(s, testkit.Path("testdata/transcripts/"+name+".txt"), s.transcript())
}

func recordedWorld(t *testing.T) *world {
	w := withOneTool(t)
	w.recordTools()
	return w
}

func TestTranscriptsFromPlanToApply(t *testing.T) {
	w := recordedWorld(t)
	w.deploy(data("app", "v1"), data("old", "x"))
	pr := w.open(w.main(data("app", "v2")))
	pr.push(files{configFile: allow("terraform_data.old")})
	pr.plan(nil).matches("plan")
	w.apply(pr.merge(), nil).matches("apply")
}

func TestTranscriptOfARefusedApply(t *testing.T) {
	w := recordedWorld(t)
	w.deploy(data("app", "v1"), data("old", "x"))
	unplanned := w.open(w.main(data("app", "v2")))
	w.apply(unplanned.merge(), nil).matches("apply-refused")
}

func TestTranscriptOfAnApplyThatFailsHalfWay(t *testing.T) {
	w := recordedWorld(t)
	pr := w.open(w.main(provisioned("first", "true"), provisioned("second", "false", "terraform_data.first")))
	pr.plan(nil).passes()
	w.apply(pr.merge(), nil).matches("apply-failed")
}

func TestTranscriptOfManyRoots(t *testing.T) {
	w := recordedWorld(t)
	w.commit(files{
		"app/main.tf":     w.root("app"),
		"broken/main.tf":  w.root("broken"),
		"idle/main.tf":    w.root("idle"),
		"retired/main.tf": w.root("retired"),
	})
	pr := w.open(files{
		"app/data.tf":     data("a", "new"),
		"broken/data.tf":  `resource "terraform_data" "a" { input = var.missing }`,
		"retired/main.tf": "",
	})
	pr.plan(with{"roots": "changed", "concurrency": "1"}).matches("many-roots") // side by side, the requests come in any order
}

func TestTranscriptOfAPolicyDenial(t *testing.T) {
	w := recordedWorld(t)
	w.commit(files{"policy/main.rego": `package main
deny contains {"msg": "the input must not be public", "address": c.address} if {
	some c in input.resource_changes
	c.change.after.input == "public"
}
warn contains "tag what you create" if count(input.resource_changes) > 0`})
	pr := w.open(w.main(data("bucket", "public")))
	pr.plan(with{"policy": "policy"}).matches("policy")
}

func TestTranscriptOfDrift(t *testing.T) {
	w := newWatch(recordedWorld(t))
	file := filepath.Join(t.TempDir(), "plan.json")
	testkit.Write(t, file, testkit.Read(t, testkit.Plan("drift-update.tofu")))
	w.inputs["plan-json"] = file
	w.inputs["page-after"] = "0s"
	w.runIn(t.TempDir(), w.event, w.inputs).matches("drift")
}
