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

func TestProtectedAccessNeedsAnApproval(t *testing.T) {
	w := withOneTool(t)
	w.github.SetPermission("colleague", "write")
	w.deploy(data("a", "a"))
	w.open(w.main(data("a", "a"), grant("open", "*"))).plan(nil).passes("access-widened=1")

	w.commit(files{configFile: "guard:\n  protect-access: true\n"})
	pr := w.open(w.main(data("a", "a"), grant("own", "111122223333")))
	pr.plan(nil).passes()
	w.github.AddReview(pr.number, "colleague", "APPROVED")
	pr.push(w.main(data("a", "a"), grant("open", "*")))
	pr.push(files{configFile: "guard:\n  protect-access: false\n"})
	pr.plan(nil).isDenied().says("needs an approver, because of protect-access")
	pr.plan(nil).isDenied().says("approval of colleague is older")
	w.github.AddReview(pr.number, "colleague", "APPROVED")
	pr.plan(nil).passes().says("approved by colleague")

	pr.push(w.main(data("a", "a"), grant("open", "*"), grant("more", "*")))
	pr.plan(nil).isDenied().says("access of terraform_data.more needs an approver")
	review := w.github.AddReview(pr.number, "colleague", "APPROVED")
	pr.plan(nil).passes()

	merged := pr.land("squash")
	w.run(merged, nil).passes()
	w.github.DismissReview(pr.number, review)
	w.run(merged, with{"command": "apply"}).isDenied().says("protect-access")
	w.github.AddReview(pr.number, "colleague", "APPROVED")
	w.run(merged, with{"command": "apply"}).passes()
}

func TestAnApprovalOfAccessDoesNotCoverMoreOnTheSameResource(t *testing.T) {
	w := withOneTool(t)
	w.github.SetPermission("colleague", "write")
	w.commit(files{configFile: "guard:\n  protect-access: true\n"})
	w.deploy(data("a", "a"))
	pr := w.open(w.main(data("a", "a"), grant("open", "*")))
	pr.plan(nil).isDenied()
	w.github.AddReview(pr.number, "colleague", "APPROVED")
	pr.plan(nil).passes()

	pr.push(w.main(data("a", "b"), grant("open", "*")))
	pr.plan(nil).passes()
	pr.push(w.main(data("a", "b"), strings.Replace(grant("open", "*"), "s3:GetObject", "s3:*", 1)))
	pr.plan(nil).isDenied()
	pr.plan(nil).isDenied().says("approval of colleague is older")
}
