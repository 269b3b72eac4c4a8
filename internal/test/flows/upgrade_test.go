package flows

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// Each folder testdata/formats/proofs-vN holds what that version left behind when
// it planned the pull request below. Its commits must keep their ids, so nothing
// in openTheStoredPullRequest may change.

const storedState = `{"version":4,"terraform_version":"1.11.5","serial":1,"lineage":"stored","outputs":{},"resources":[
{"mode":"managed","type":"terraform_data","name":"old","provider":"provider[\"terraform.io/builtin/terraform\"]",
"instances":[{"schema_version":0,"attributes":{"id":"the-old-one","input":null,"output":null,"triggers_replace":null}}]}]}
`

// openTheStoredPullRequest destroys one resource, and creates one that has a secret inside
// a string: versions 1 and 2 digest that differently. The state is a file in the repository.
func (w *world) openTheStoredPullRequest() *pull {
	w.Helper()
	w.env["GIT_AUTHOR_DATE"] = "2025-01-06T10:00:00Z"
	w.env["GIT_COMMITTER_DATE"] = "2025-01-06T10:00:00Z"
	w.git("commit", "-q", "--amend", "--reset-author", "-m", "start")
	w.commit(files{"main.tf": `resource "terraform_data" "old" {}`, "terraform.tfstate": storedState})
	return w.open(files{
		configFile: "allow: [{address: terraform_data.old, reason: intended in pull request 1}]",
		"main.tf": `variable "account" {
  default   = "111122223333"
  sensitive = true
}
resource "terraform_data" "trust" { input = "arn:aws:iam::111122223333:role/reader" }
`,
	})
}

func (s *step) appliedTheStoredPullRequest() {
	s.Helper()
	s.passes("to-add=1", "to-destroy=1")
	state := testkit.Read(s, filepath.Join(s.workspace, "terraform.tfstate"))
	contains(s, state, "role/reader")
	lacks(s, state, "the-old-one")
}

func TestStoredRecordsStillApply(t *testing.T) {
	for sample, key := range map[string]string{
		"proofs-v1/comment.md": "", "proofs-v1/comment-with-key.md": planKey,
		"proofs-v2/comment.md": "", "proofs-v2/comment-with-key.md": planKey,
	} {
		t.Run(sample, func(t *testing.T) {
			w := withOneTool(t)
			pr := w.openTheStoredPullRequest()
			w.github.AddComment(pr.number, fakegithub.Bot, stored(t, sample))
			w.apply(pr.merge(), with{"plan-key": key}).says("Reviewed in pull request 1").appliedTheStoredPullRequest()
		})
	}
}

func TestAStoredFingerprintStillApplies(t *testing.T) {
	w := withOneTool(t)
	landed := w.openTheStoredPullRequest().merge()
	fingerprint := strings.TrimSpace(stored(t, "proofs-v1/fingerprint.txt"))
	s := w.apply(landed, with{"expect-fingerprint": fingerprint})
	s.appliedTheStoredPullRequest()
	if s.outputs["fingerprint"] == fingerprint {
		t.Error("the sample does not tell the versions apart")
	}
}

func TestAStoredRefusalsLineStillApplies(t *testing.T) {
	w := withOneTool(t)
	pr := w.openTheStoredPullRequest()
	pr.merge()
	refusal := stored(t, "proofs-v2/refusal-with-key.md")
	w.github.AddComment(pr.number, fakegithub.Bot, refusal)
	w.apply(w.say(pr.number, "lead", lineIn(t, refusal)), with{"plan-key": planKey}).appliedTheStoredPullRequest()
}

// Only the release of the tool that made a plan applies it. This one is OpenTofu 1.11.5's.
func TestAStoredSealedPlanStillApplies(t *testing.T) {
	w := withOneTool(t)
	landed := w.openTheStoredPullRequest().merge()
	inputs := with{"plan-key": planKey, "plan-file": testkit.Path("testdata/formats/proofs-v1/plan.sealed")}
	w.apply(landed, inputs).says("Applied from a sealed plan").appliedTheStoredPullRequest()
}
