package flows

import (
	"path/filepath"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const computedCall = `locals {
  modules = "../../modules"
}
module "queue" {
  source = "${local.modules}/queue"
}
`

func TestAResourceWhoseCodeIsNotFoundCannotPassSarifDeny(t *testing.T) {
	w := withOneTool(t)
	const queueFile = "modules/queue/main.tf"
	for name, c := range inOrder(map[string]struct {
		extra         files
		dir           string
		change        testkit.Change
		file          string
		line          int
		remedy, works string
	}{
		"no working-directory":   {nil, "", newTopic, prodFile, 2, "Set working-directory", "envs/prod"},
		"the call of its module": {nil, "", newQueue, prodFile, 10, "Set working-directory", "envs/prod"},
		"a Terragrunt unit": {
			files{"live/prod/terragrunt.hcl": `terraform { source = "../../modules/queue" }`}, "live/prod",
			created("aws_sqs_queue.this", "{}"), queueFile, 3, "Set working-directory", "modules/queue",
		},
		"a computed source": {
			files{"envs/made/main.tf": computedCall}, "envs/made", newQueue, queueFile, 3, "source as a literal", "envs/prod",
		},
	}) {
		t.Run(name, func(t *testing.T) {
			workspace := t.TempDir()
			w.write(workspace, scannedCode)
			w.write(workspace, c.extra)
			judge := func(dir, found string) *step {
				w.write(workspace, files{"scan.sarif": sarifOf(found)})
				return w.in(t).judgeIn(workspace, with{"working-directory": dir, "sarif-deny": "error"}, c.change)
			}
			own := sarifResult("error", c.file, c.line)
			judge(c.dir, own).fails("input").says("cannot tell whether R1 in "+c.file+" is about "+c.change.Address, c.remedy)
			judge(c.works, own).isDenied()

			warning := "cannot tie findings to " + c.change.Address
			judge(c.dir, sarifResult("warning", c.file, c.line)).passes().says(warning, c.remedy)
			judge(c.dir, sarifResult("error", prodFile, 5)).passes().says(warning)
		})
	}
}

func TestResourcesThatHaveNoCodeHereRaiseNoWarning(t *testing.T) {
	w := withOneTool(t)
	extra := files{
		"envs/prod/far.tf": `module "far" { source = "acme/queue/aws" }`,
		"scan.sarif":       sarifOf(sarifResult("error", "modules/queue/main.tf", 3)),
	}
	deleted := testkit.Change{Address: "aws_sqs_queue.this", Actions: "delete", Before: "{}"}
	inputs := with{"sarif-deny": "error", "allow-destroy": deleted.Address}
	s := w.judgeScanned(extra, inputs, created("module.far.aws_sqs_queue.this", "{}"), deleted).passes()
	lacks(t, s.shown(), "cannot tie")
}

func TestAComputedSourceIsFollowedAsInitResolvedIt(t *testing.T) {
	withBothTools(t, func(w *world) {
		pr := w.open(files{prodFile: w.root("prod", computedCall), "modules/queue/main.tf": data("a", "1")})
		for _, dataDir := range []string{".terraform", "elsewhere", filepath.Join(w.TempDir(), "data")} {
			w.env["TF_DATA_DIR"] = dataDir
			e := pr.event()
			workspace := w.checkout(e.sha)
			w.write(workspace, files{"scan.sarif": sarifOf(sarifResult("error", "modules/queue/main.tf", 2))})
			s := w.runIn(workspace, e, with{"working-directory": "envs/prod", "sarif": "scan.sarif", "sarif-deny": "error"}).isDenied()
			testkit.Equal(w, s.scannerFindings(), "deny module.queue.terraform_data.a modules/queue/main.tf:2")
			contains(w, s.summary, "/modules/queue/main.tf#L1-L3")
		}
	})
}
