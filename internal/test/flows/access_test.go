package flows

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// grant is a resource that holds a policy for a principal.
func grant(name, principal string) string {
	return fmt.Sprintf(`resource "terraform_data" %q {
  input = jsonencode({ Statement = [{ Effect = "Allow", Action = "s3:GetObject", Principal = %q }] })
}
`, name, principal)
}

func (s *step) unfolded() string {
	top, _, _ := strings.Cut(s.summary, "<details")
	return top
}

func TestWideningsStandAboveTheFolds(t *testing.T) {
	plan := testkit.Read(t, testkit.Plan("aws-destructive.terraform"))
	s := withOneTool(t).judge(plan, with{}).isDenied("access-widened=2")
	contains(t, s.unfolded(), "`aws_security_group.app` opens 22/tcp to anyone (0.0.0.0/0)", "allows `s3:DeleteObject`")
	lacks(t, s.unfolded(), "443")
	report := strings.Join(strings.Fields(testkit.Read(t, filepath.Join(s.workspace, s.outputs["report-path"]))), "")
	contains(t, report, `"access_widened":2`, `"level":"public"`)
}

func TestANewStacksOrdinaryGrantsAreFolded(t *testing.T) {
	s := withOneTool(t).judge(testkit.Read(t, testkit.Plan("aws-create.terraform")), with{}).passes()
	lacks(t, s.unfolded(), "443", "access")
	s.says("2 ordinary grants on new resources", "which is not known yet")
}

func TestALongPolicyDoesNotCrowdOutTheRest(t *testing.T) {
	var statements []string
	for i := range 10 {
		statements = append(statements, fmt.Sprintf(`{"Effect":"Allow","Action":"s3:Action%d","Resource":"bucket%[1]d"}`, i))
	}
	policy := `{"policy":` + quoted(`{"Statement":[`+strings.Join(statements, ",")+`]}`) + `}`
	s := withOneTool(t).judge(testkit.PlanOf([]testkit.Change{updated("aws_iam_policy.a", `{"policy":"{}"}`, policy)}), with{}).passes()
	contains(t, s.unfolded(), "nothing destroyed, access widened", "s3:Action3")
	lacks(t, s.unfolded(), "s3:Action4")
	s.says("6 further grants")
}

func TestAWideningQuotesNoSecret(t *testing.T) {
	policy := func(resource string) string {
		return `{"policy":` + quoted(`{"Statement":{"Effect":"Allow","Principal":"*","Action":"s3:*","Resource":"`+resource+`"}}`) + `}`
	}
	s := withOneTool(t).judge(testkit.PlanOf([]testkit.Change{
		{Address: "x_y.key", Actions: "create", After: `{"value":"` + token + `"}`, AfterMask: `{"value":true}`},
		created("aws_s3_bucket_policy.copy", policy("arn:aws:s3:::open/"+token)),
		{Address: "aws_s3_bucket_policy.marked", Actions: "create", After: policy("arn:aws:s3:::unlisted"), AfterMask: `{"policy":true}`},
	}), with{}).passes("access-widened=2")
	contains(t, s.unfolded(), "`arn:aws:s3:::open/(sensitive)` to anyone", "`aws_s3_bucket_policy.marked` allows (sensitive) on (sensitive) to anyone")
	lacks(t, s.shown(), token[:12], "unlisted")
}
