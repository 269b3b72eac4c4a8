package flows

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const recoverExample = "recover.yml"

var declaredInput = regexp.MustCompile(`(?m)^      ([a-z-]+):$`)

// give fills in the form of a manual run, which must have a field for each input. With none, it is another event.
func (r *exampleRunner) give(inputs with) {
	r.Helper()
	form, _, _ := strings.Cut(r.example.text, "\njobs:")
	var fields []string
	for _, m := range declaredInput.FindAllStringSubmatch(form, -1) {
		fields = append(fields, m[1])
		r.expressions["inputs."+m[1]] = strings.ReplaceAll(strings.TrimSpace(inputs[m[1]]), "\n", ",")
	}
	for name := range inputs {
		if !slices.Contains(fields, name) {
			r.Fatalf("the form has no field for %s", name)
		}
	}
	r.expressions["inputs.command || 'apply'"] = cmp.Or(inputs["command"], "apply")
}

func TestTheRecoverExampleTakesEveryWayOut(t *testing.T) {
	t.Parallel()
	for name, choice := range inOrder(map[string]with{"one root": {"working-directory": "envs/prod"}, "many": {"roots": "all"}}) {
		t.Run(name, func(t *testing.T) {
			w := withOneTool(t)
			runner := newExampleRunner(w, readExamples(t)[recoverExample])
			file := filepath.Join(w.TempDir(), "managed.txt")
			code := func(blocks ...string) files {
				return files{"envs/prod/main.tf": w.root("main", append(blocks, localProvider, localFile("f", file, "hello"))...)}
			}
			w.commit(files{"envs/dev/main.tf": w.root("dev")})
			w.commit(code(data("a", "1"), data("b", "1"), data("c", "1")))
			w.byHand("envs/prod", "apply", "-auto-approve")
			inputs := with{"plan-key": planKey, "tool": ""}
			for input, text := range choice {
				inputs[input] = text
			}

			runner.give(nil)
			pr, line := w.mergeUnplanned(code(data("b", "1"), data("c", "1")), inputs)
			runner.trigger(w.say(pr.number, "lead", line))
			lacks(t, w.state(), `"a"`)

			refused := w.refuses(w.pushDirectly(code()), inputs, "not-reviewed")
			w.backend.HoldLock("main")
			inputs["lock-timeout"] = "0s"
			runner.give(w.run(w.on("workflow_dispatch"), inputs).fails("state-locked").wayOn())
			runner.trigger(w.on("workflow_dispatch"))
			runner.give(refused.wayOn())
			runner.trigger(w.on("workflow_dispatch"))
			lacks(t, w.state(), `"b"`, `"c"`)

			testkit.NoError(t, os.Remove(file))
			inputs["command"] = "drift"
			w.run(w.on("schedule"), inputs).passes("drift-count=1")
			issue := w.github.Issues()[0]
			runner.give(nil)
			runner.trigger(w.say(issue.Number, "lead", lineIn(t, issue.Body)))
			testkit.Equal(t, testkit.Read(t, file), "hello")
		})
	}
}

func TestTheRecoverExampleStopsAStrangerBeforeItsLogin(t *testing.T) {
	w := withOneTool(t)
	runner := newExampleRunner(w, readExamples(t)[recoverExample])
	check := runner.example.jobs[0]
	if slices.ContainsFunc(check.Steps, exampleStep.logsIn) || runner.example.jobs[1].Needs.Value != check.name {
		t.Fatal("the login does not wait for the check")
	}
	pr, line := w.mergeUnplanned(w.main(data("a", "1")), with{"plan-key": planKey})
	step := check.Steps[slices.IndexFunc(check.Steps, exampleStep.isTfwarden)]
	for _, e := range []event{w.say(pr.number, "reader", line), w.say(pr.number, "reader", "/tfwarden apply please")} {
		w.run(e, runner.inputs(step, runner.tokenFor(check))).want(3)
		contains(t, w.lastComment(pr.number).Body, "Nothing was applied", "asked for by `reader`")
	}
}
