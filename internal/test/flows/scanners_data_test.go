package flows

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const documentedPolicies = `data "aws_iam_policy_document" "wide" {
  statement {
    actions   = ["s3:*"]
    resources = ["*"]
  }
}
resource "aws_iam_policy" "direct" {
  policy = data.aws_iam_policy_document.wide.json
}
resource "aws_iam_policy" "unrelated" {
  policy = "{}"
}
`

const moreUsersOfTheDocument = `data "aws_iam_policy_document" "merged" {
  source_policy_documents = [data.aws_iam_policy_document.wide.json]
}
resource "aws_iam_policy" "merged" {
  policy = data.aws_iam_policy_document.merged.json
}
module "role" {
  source = "acme/role/aws"
  policy = data.aws_iam_policy_document.wide.json
}
`

func TestAFindingInADataSourceStandsWithWhatUsesIt(t *testing.T) {
	w := withOneTool(t)
	workspace := w.TempDir()
	w.write(workspace, files{prodFile: documentedPolicies})
	w.scan(workspace, "trivy config --skip-check-update --skip-version-check --disable-telemetry --format sarif --output scan.sarif envs/prod")
	w.write(workspace, files{"envs/prod/more.tf": moreUsersOfTheDocument}) // after the scan, which would download the module
	for address, want := range inOrder(map[string]string{
		"aws_iam_policy.direct":         "deny aws_iam_policy.direct",
		"aws_iam_policy.merged":         "deny aws_iam_policy.merged",
		"module.role.aws_iam_role.this": "deny module.role",
		"aws_iam_policy.unrelated":      "aside",
	}) {
		s := w.judgeIn(workspace, with{"sarif-deny": "error"}, created(address, "{}")).says("AWS-0345")
		testkit.Equal(t, s.scannerFindings(), want+" envs/prod/main.tf:1")
	}
	withoutItsCode := with{"sarif-deny": "error", "working-directory": ""}
	w.judgeIn(workspace, withoutItsCode, created("aws_iam_policy.direct", "{}")).fails("input").says("cannot tell whether AWS-0345")
}
