package flows

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// In envs/prod/main.tf the topic is on lines 1-3, the bucket on 4-6 and the call on 7-11.
var scannedCode = files{
	"envs/prod/main.tf": `resource "aws_sns_topic" "alerts" {
  name = "alerts"
}
resource "aws_s3_bucket_policy" "logs" {
  bucket = "logs"
}
module "queue" {
  source   = "../../modules/queue"
  for_each = toset(["a", "b"])
  name     = each.key
}
variable "unused" {}
`,
	"modules/queue/main.tf": `variable "name" { type = string }
resource "aws_sqs_queue" "this" {
  name = var.name
}
`,
}

const prodFile = "envs/prod/main.tf"

var (
	newTopic = created("aws_sns_topic.alerts", `{"name":"alerts"}`)
	newQueue = created(`module.queue["a"].aws_sqs_queue.this`, `{"name":"a"}`)
	newTwin  = created(`module.queue["b"].aws_sqs_queue.this`, `{"name":"b"}`)
)

func sarifResult(level, file string, line int) string {
	return fmt.Sprintf(`{"ruleId":"R1","level":%q,"message":{"text":"is not encrypted"},"locations":[{"physicalLocation":
		{"artifactLocation":{"uri":%q},"region":{"startLine":%d}}}]}`, level, file, line)
}

func sarifOf(results ...string) string {
	return `{"version":"2.1.0","runs":[{"tool":{"driver":{"name":"lint"}},"results":[` + strings.Join(results, ",") + `]}]}`
}

// judgeScanned judges a plan of envs/prod with scan.sarif, which is among the extra files.
func (w *world) judgeScanned(extra files, inputs with, changes ...testkit.Change) *step {
	w.Helper()
	workspace := w.TempDir()
	w.write(workspace, scannedCode)
	w.write(workspace, extra)
	return w.judgeIn(workspace, inputs, changes...)
}

func (w *world) judgeIn(workspace string, inputs with, changes ...testkit.Change) *step {
	w.Helper()
	w.write(workspace, files{"plan.json": testkit.PlanOf(changes)})
	all := with{"plan-json": "plan.json", "working-directory": "envs/prod", "sarif": "scan.sarif"}
	for name, text := range inputs {
		all[name] = text
	}
	return w.runIn(workspace, w.on("workflow_dispatch"), all)
}

// scannerFindings lists the report's, one a line, as "deny", "show" or "aside", with their address and place.
func (s *step) scannerFindings() string {
	s.Helper()
	run, err := result.Decode([]byte(testkit.Read(s, filepath.Join(s.workspace, s.outputs["report-path"]))))
	testkit.NoError(s, err)
	var lines []string
	for _, root := range run.Roots {
		for _, v := range root.Policy {
			effect := "show " + v.Address
			switch {
			case v.Deny:
				effect = "deny " + v.Address
			case v.Aside:
				effect = "aside"
			}
			lines = append(lines, effect+" "+v.Source.Place())
		}
	}
	return strings.Join(lines, "\n")
}

// scan runs a command line of the pinned TFLint or Trivy. The world's proxy keeps it off the network.
func (w *world) scan(workspace, command string) {
	w.Helper()
	name, arguments, _ := strings.Cut(command, " ")
	w.exec(workspace, "bash", "-ec", `"$0" `+arguments, testkit.Tool(w, name))
}

func TestScannerFindingsStandWithWhatChanges(t *testing.T) {
	w := withOneTool(t)
	inTopic := func(level string) string { return sarifResult(level, prodFile, 2) }
	inQueue := sarifResult("error", "modules/queue/main.tf", 3)
	topic := func(actions, after string) []testkit.Change {
		return []testkit.Change{{Address: newTopic.Address, Actions: actions, Before: `{"name":"old"}`, After: after}}
	}
	const (
		shown  = "show aws_sns_topic.alerts envs/prod/main.tf:2"
		denied = "deny aws_sns_topic.alerts envs/prod/main.tf:2"
		aside  = "aside envs/prod/main.tf:2"
	)
	update := topic("update", `{"name":"new"}`)
	for name, c := range inOrder(map[string]struct {
		result, deny string
		changes      []testkit.Change
		want         string
	}{
		"an error, by default":  {inTopic("error"), "", update, shown},
		"an error at error":     {inTopic("error"), "error", update, denied},
		"a warning at error":    {inTopic("warning"), "error", update, shown},
		"an error at warning":   {inTopic("error"), "warning", update, denied},
		"a warning at warning":  {inTopic("warning"), "warning", update, denied},
		"a note at warning":     {inTopic("note"), "warning", update, shown},
		"an unchanged resource": {inTopic("error"), "error", topic("no-op", `{"name":"old"}`), aside},
		"a deleted resource":    {inTopic("error"), "error", topic("delete", ""), aside},
		"a replaced resource":   {inTopic("error"), "error", topic("delete,create", `{"name":"new"}`), denied},
		"a whole file":          {sarifResult("error", prodFile, 0), "error", update, "aside envs/prod/main.tf"},
		"the next resource":     {sarifResult("error", prodFile, 4), "error", update, "aside envs/prod/main.tf:4"},
		"a path from the root":  {sarifResult("error", "main.tf", 2), "error", update, denied},
		"a path on the runner":  {sarifResult("error", "file:///runner/infra/"+prodFile, 2), "error", update, denied},
		"one instance": {
			inQueue + "," + inQueue, "error", []testkit.Change{newQueue},
			`deny module.queue["a"].aws_sqs_queue.this modules/queue/main.tf:3`,
		},
		"all instances": {
			inQueue + "," + inQueue, "error", []testkit.Change{newQueue, newTwin},
			"deny module.queue[*].aws_sqs_queue.this modules/queue/main.tf:3",
		},
		"a module's call": {
			sarifResult("error", prodFile, 10), "error", []testkit.Change{newQueue, newTwin},
			"deny module.queue envs/prod/main.tf:10",
		},
	}) {
		t.Run(name, func(t *testing.T) {
			inputs := with{"sarif-deny": c.deny, "allow-destroy": newTopic.Address}
			s := w.in(t).judgeScanned(files{"scan.sarif": sarifOf(c.result)}, inputs, c.changes...)
			if strings.HasPrefix(c.want, "deny") {
				s.isDenied()
			} else {
				s.passes()
			}
			testkit.Equal(t, s.scannerFindings(), c.want)
		})
	}
}

func TestScannerFindingsInTheReport(t *testing.T) {
	w := withOneTool(t)
	var results []string
	for line := range 30 { // more than an annotation names
		results = append(results, sarifResult("error", prodFile, 12+line))
	}
	results = append(results, sarifResult("error", "modules/queue/main.tf", 3))
	s := w.judgeScanned(files{"scan.sarif": sarifOf(results...)}, with{"sarif-deny": "error"}, newQueue).isDenied()
	s.says("denied by 1 finding", "lint R1", "is not encrypted", "modules/queue/main.tf:3", "30 findings not tied to a resource that this plan changes")
	contains(t, s.log, "file=modules/queue/main.tf,line=3", "::R1: is not encrypted")
	lacks(t, s.log, "file="+prodFile)
}

func TestSarifFilesThatCannotBeUsedAreErrors(t *testing.T) {
	w := withOneTool(t)
	for name, c := range inOrder(map[string]struct{ input, content, want string }{
		"missing":            {"scan.sarif\nnone.sarif", sarifOf(), "none.sarif in sarif matches no file"},
		"an empty glob":      {"out/*.sarif", sarifOf(), "matches no file"},
		"cut short":          {"scan.sarif", `{"runs":[{"x":"` + token, "not a whole SARIF file"},
		"other JSON":         {"*.sarif", `{"issues":[]}`, "not a whole SARIF file"},
		"a scan that failed": {"scan.sarif", `{"runs":[{"invocations":[{"executionSuccessful":false}]}]}`, "did not finish"},
	}) {
		t.Run(name, func(t *testing.T) {
			s := w.in(t).judgeScanned(files{"scan.sarif": c.content}, with{"sarif": c.input}, newTopic).fails("input").says(c.want)
			lacks(t, s.shown(), token)
		})
	}
}

func TestScannersShowNoSnippetOrSecret(t *testing.T) {
	w := withOneTool(t)
	secret := testkit.Change{Address: newTopic.Address, Actions: "create", After: `{"name":"` + token + `"}`, AfterMask: `{"name":true}`}
	telling := strings.NewReplacer(
		`"startLine"`, `"snippet":{"text":"quoted-source"},"startLine"`,
		"is not encrypted", token+` is weak\nquoted-source`,
	).Replace(sarifOf(sarifResult("error", prodFile, 2), sarifResult("error", prodFile, 12), sarifResult("note", "gone.tf", 1)))
	s := w.judgeScanned(files{"scan.sarif": telling}, with{"sarif-deny": "error"}, secret).isDenied().says("is weak")
	lacks(t, s.shown(), token, "quoted-source")
}

func TestAFindingWithoutAPlaceCannotPassSarifDeny(t *testing.T) {
	w := withOneTool(t)
	const downloaded = "envs/prod/.terraform/modules/vpc/main.tf"
	for name, found := range inOrder(map[string]string{
		"no such file":        sarifResult("error", "elsewhere/main.tf", 2),
		"no location":         `{"ruleId":"R1","level":"error"}`,
		"a plan":              sarifResult("error", "plan.json", 1),
		"a downloaded module": sarifResult("error", downloaded, 1),
		"either of two files": sarifResult("error", "main.tf", 2),
	}) {
		t.Run(name, func(t *testing.T) {
			judge := func(found, deny string) *step {
				extra := files{"out/scan.sarif": sarifOf(found), downloaded: "\n", "main.tf": "\n"}
				return w.in(t).judgeScanned(extra, with{"sarif": "out/scan.sarif", "sarif-deny": deny}, newTopic)
			}
			judge(found, "error").fails("input").says("cannot judge 1 finding that cannot be tied to a resource: R1")
			judge(found, "none").passes().says("has 1 finding that cannot be tied")
			judge(strings.Replace(found, "error", "warning", 1), "error").passes().says("has 1 finding that cannot be tied")
		})
	}
}

func TestScannerFindingsInOverridesAndThroughLinks(t *testing.T) {
	w := withOneTool(t)
	workspace := w.TempDir()
	w.write(workspace, scannedCode)
	w.write(workspace, files{
		"envs/prod/override.tf": "resource \"aws_sns_topic\" \"alerts\" {\n  name = \"other\"\n}\n",
		"shared/key.tf":         `resource "aws_kms_key" "k" {}`,
		"scan.sarif": sarifOf(
			sarifResult("error", "envs/prod/override.tf", 2),
			sarifResult("error", "shared/key.tf", 1),
			sarifResult("error", "envs/prod/key.tf", 1),
		),
	})
	testkit.NoError(t, os.Symlink("../../shared/key.tf", filepath.Join(workspace, "envs/prod/key.tf")))
	s := w.judgeIn(workspace, with{"sarif-deny": "error"}, newTopic, created("aws_kms_key.k", "{}")).isDenied()
	testkit.Equal(t, s.scannerFindings(), "deny aws_sns_topic.alerts envs/prod/override.tf:2\ndeny aws_kms_key.k shared/key.tf:1")
}

func TestEachRootHasItsOwnScannerFindings(t *testing.T) {
	w := withOneTool(t)
	root := func(name string) string { return data(name, "1") + "\n" + w.root(name) }
	pr := w.open(files{"a/main.tf": root("a"), "b/main.tf": root("b")})
	e := pr.event()
	workspace := w.checkout(e.sha)
	w.write(workspace, files{
		"a/scan.sarif": sarifOf(sarifResult("warning", "main.tf", 2)),
		"b/scan.sarif": sarifOf(sarifResult("error", "main.tf", 2)),
	})
	s := w.runIn(workspace, e, with{"working-directory": "a\nb", "sarif": "*/scan.sarif", "sarif-deny": "error"}).isDenied()
	testkit.Equal(t, s.scannerFindings(), "show terraform_data.a a/main.tf:2\ndeny terraform_data.b b/main.tf:2")
	contains(t, pr.comment().Body, "/b/main.tf#L2")
}

// The command lines and inputs are those of the example.
func TestRealTFLintAndTrivy(t *testing.T) {
	w := withOneTool(t)
	workspace := w.TempDir()
	w.write(workspace, scannedCode)
	w.write(workspace, files{"envs/prod/more.tf": "resource \"terraform_data\" \"d\" {\n  input = \"${var.unused}\"\n}\n"})
	inputs := with{}
	var tflint string
	for _, step := range readExamples(t)["scanners.yml"].jobs[0].Steps {
		if step.Run != "" {
			w.scan(workspace, step.Run)
		}
		if strings.HasPrefix(step.Run, "tflint ") {
			tflint = step.Run
		}
		if step.isTfwarden() {
			inputs = with{"sarif": step.With["sarif"], "sarif-deny": step.With["sarif-deny"]}
		}
	}
	linted := created("terraform_data.d", "{}")
	s := w.judgeIn(workspace, inputs, newQueue, newTwin, linted).isDenied()
	s.says("denied by 1 finding", "Trivy AWS-0096", "Queue is not encrypted", "tflint terraform_deprecated_interpolation")
	contains(t, s.scannerFindings(),
		"deny module.queue[*].aws_sqs_queue.this modules/queue/main.tf:2",
		"show terraform_data.d envs/prod/more.tf:2",
		"aside envs/prod/main.tf:12")
	lacks(t, s.summary, "cannot be tied")
	w.judgeIn(workspace, inputs, linted).passes()

	w.write(workspace, files{"envs/prod/more.tf": "resource {"})
	w.scan(workspace, tflint+" || true")
	w.judgeIn(workspace, inputs, linted).fails("input").says("tflint.sarif", "did not finish")
}

func TestWhatTFLintMissesInAModuleIsCounted(t *testing.T) {
	w := withOneTool(t)
	workspace := w.TempDir()
	w.write(workspace, files{prodFile: data("a", "1"), "modules/other/queue.tf": data("q", "1"), "modules/other/topic.tf": data("t", "1")})
	w.scan(workspace, "tflint --recursive --force --enable-rule terraform_standard_module_structure --format sarif > scan.sarif")
	s := w.judgeIn(workspace, with{"sarif-deny": "warning"}, created("terraform_data.a", "{}")).passes()
	contains(t, s.scannerFindings(), "aside modules/other/terraform.tf", "aside envs/prod/variables.tf", "aside envs/prod/main.tf")
	lacks(t, s.summary, "cannot be tied")
}
