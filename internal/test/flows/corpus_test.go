package flows

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestEveryRealPlanAgreesWithItsTool(t *testing.T) {
	w := withOneTool(t)
	e := w.on("workflow_dispatch")
	for _, want := range testkit.Plans(t) {
		if slices.Contains(want.Args, "-refresh-only") {
			continue
		}
		t.Run(filepath.Base(want.File), func(t *testing.T) {
			s := w.in(t).runIn(t.TempDir(), e, with{"plan-json": want.File})
			if want.NotAPlan {
				s.fails("input").says("it is a state", "terraform show -json tfplan")
				return
			}
			if want.ExitCode == 1 {
				s.fails("plan").says("cannot be judged")
				return
			}
			blocked := slices.Concat([]string{}, want.Destroyed.Delete, want.Destroyed.Replace, want.Forgotten)
			for _, deposed := range want.Destroyed.Deposed {
				blocked = append(blocked, deposed.Address)
			}
			outputs := []string{
				"exitcode=" + strconv.Itoa(want.ExitCode), "to-replace=" + strconv.Itoa(len(want.Destroyed.Replace)),
				"to-import=" + strconv.Itoa(len(want.Imported)), "to-move=" + strconv.Itoa(len(want.Moved)),
				"to-forget=" + strconv.Itoa(len(want.Forgotten)),
			}
			for _, m := range regexp.MustCompile(`(\d+) to (add|change|destroy)`).FindAllStringSubmatch(want.PlanLine, -1) {
				outputs = append(outputs, "to-"+m[2]+"="+m[1])
			}
			if len(blocked) > 0 {
				s.isDenied(outputs...)
			} else {
				s.passes(outputs...)
			}
			var got []string
			if err := json.Unmarshal([]byte(s.outputs["blocked"]), &got); err != nil {
				t.Fatal(err)
			}
			slices.Sort(got)
			slices.Sort(blocked)
			if diff := cmp.Diff(strings.Join(slices.Compact(blocked), "\n"), strings.Join(got, "\n")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// in is the same world for a subtest.
func (w *world) in(t *testing.T) *world {
	sub := *w
	sub.T = t
	return &sub
}

func TestNoSecretOfARealPlanIsShown(t *testing.T) {
	w := withOneTool(t)
	e := w.open(files{"x": "x"}).event()
	for _, want := range testkit.Plans(t) {
		if len(want.Secrets) == 0 {
			continue
		}
		for _, inputs := range []with{{"command": "plan"}, {"command": "drift"}, {"command": "drift", "refresh-only": "true"}} {
			inputs["plan-json"] = want.File
			lacks(t, w.runIn(t.TempDir(), e, inputs).shown(), want.Secrets...)
		}
		lacks(t, w.sent(), want.Secrets...)
	}
	contains(t, w.sent(), "bob", "shipment_id", "retention-required")
}

func TestPlansThatOnlyDoOneQuietThingAreChanges(t *testing.T) {
	w := withOneTool(t)
	for name, says := range inOrder(map[string]string{
		"import.tofu":              "import lab_thing.old",
		"moved.terraform":          "move terraform_data.kept · moved from terraform_data.keep",
		"forget.terraform":         "the real object stays, unmanaged",
		"outputs-only.tofu":        "create output added",
		"action-invoke.terraform":  "invoke action.local_command.say",
		"import-update.terraform":  "import and update lab_thing.old",
		"target.tofu":              "Partial plan: it says nothing about 3 resources",
		"drift-update.terraform":   "This plan would undo changes made outside the code",
		"action-trigger.terraform": "triggered by terraform_data.t",
	}) {
		s := w.runIn(t.TempDir(), w.on("workflow_dispatch"), with{"plan-json": testkit.Plan(name)}).says(says)
		if s.outputs["exitcode"] != "2" || strings.Contains(strings.ToLower(s.summary), "no changes") {
			t.Errorf("%s: exitcode %s\n%s", name, s.outputs["exitcode"], s.summary)
		}
		if n := strings.Count(s.summary, "lab_thing.old"); name == "import-update.terraform" && n != 1 {
			t.Errorf("the imported and updated resource is listed %d times", n)
		}
	}
	w.runIn(t.TempDir(), w.on("workflow_dispatch"), with{"plan-json": testkit.Plan("check-failed.tofu")}).
		passes("exitcode=0").says("Check check.health failed: n is 1, too small")
}
