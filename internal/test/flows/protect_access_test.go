package flows

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const protectsAccess = "guard:\n  protect-access: true\n"

// withProtectedAccess is a world with one resource, and a colleague who may approve.
func withProtectedAccess(t *testing.T) *world {
	t.Helper()
	w := withOneTool(t)
	w.github.SetPermission("colleague", "write")
	w.commit(files{configFile: protectsAccess})
	w.deploy(data("a", "a"))
	return w
}

func TestProtectedAccessNeedsAnApproval(t *testing.T) {
	w := withOneTool(t)
	w.github.SetPermission("colleague", "write")
	w.deploy(data("a", "a"))
	w.open(w.main(data("a", "a"), grant("open", "*"))).plan(nil).passes("access-widened=1")

	w.commit(files{configFile: protectsAccess})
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
	w := withProtectedAccess(t)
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

func TestProtectedAccessInAMergeQueue(t *testing.T) {
	w := withProtectedAccess(t)
	pr := w.open(w.main(data("a", "a"), grant("open", "*")))
	pr.plan(nil).isDenied()
	w.run(pr.inMergeQueue(), nil).isDenied().says("protect-access")
	w.github.AddReview(pr.number, "colleague", "APPROVED")
	w.run(pr.inMergeQueue(), nil).isDenied().says("its last plan was denied") // so the apply would be refused
	pr.plan(nil).passes()
	w.run(pr.inMergeQueue(), nil).passes().says("approved by colleague")
}

func TestNoProofStandsInForAnApprovalOfAccess(t *testing.T) {
	w := withProtectedAccess(t)
	w.commit(w.main(data("a", "a"), grant("open", "*")))
	e := w.on("workflow_dispatch")
	fingerprint := w.run(e, nil).isDenied().outputs["fingerprint"]
	w.refuses(e, with{"expect-fingerprint": fingerprint}, "denied", "protect-access")
	w.refuses(e, w.seal(e, nil), "denied", "The sealed plan was denied")
}

func TestApprovedAccessIsAppliedFromASealedPlan(t *testing.T) {
	w := withProtectedAccess(t)
	keyed := with{"plan-key": planKey}
	pr := w.open(w.main(data("a", "a"), grant("open", "*")))
	pr.plan(keyed).isDenied()
	w.github.AddReview(pr.number, "colleague", "APPROVED")
	pr.plan(keyed).passes()
	merged := pr.merge()
	w.apply(merged, w.seal(merged, nil)).passes("to-add=1")
}

func TestAChangeCannotTurnProtectAccessOff(t *testing.T) {
	w := withOneTool(t)
	policy := `{"policy":` + quoted(`{"Statement":{"Effect":"Allow","Principal":"*","Action":"s3:*"}}`) + `}`
	change := files{configFile: "{}\n", "plan.json": testkit.PlanOf([]testkit.Change{created("aws_s3_bucket_policy.a", policy)})}
	inputs := with{"plan-json": "plan.json"}

	w.commit(files{configFile: "guard: [\n"})
	w.open(change).plan(inputs).isDenied().says("does not parse", "needs an approver")

	w.commit(files{configFile: protectsAccess})
	pr := w.open(change)
	withoutGit := func(inputs with) *step {
		workspace := w.TempDir()
		w.write(workspace, change)
		return w.runIn(workspace, pr.event(), inputs)
	}
	withoutGit(inputs).isDenied().says("protect-access")

	const token = "token-without-contents"
	w.github.AddToken(token, fakegithub.Grant{Login: fakegithub.Bot, Permissions: fakegithub.Permissions{"pull-requests": "write"}})
	withoutGit(plus(inputs, "github-token", token)).passes().says("only this change's own says whether protect-access is on")

	w.github.Faults.Inject(faults.Rule{Path: "/contents/", Always: true, Reply: faults.Respond(http.StatusBadRequest, "{}")})
	withoutGit(inputs).fails("input").says("which cannot be read")
}
