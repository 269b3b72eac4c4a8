package flows

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestIdentityIsCheckedBeforeInit(t *testing.T) {
	w := withOneTool(t)
	w.commit(w.main(data("a", "1")))
	e := w.on("workflow_dispatch")
	w.run(e, with{"expect-identity": "azure:prod"}).fails("input").says("azure:prod", "12 digits")
	w.run(e, with{"expect-identity": "gcp:shop-prod"}).fails("input").says("cannot be told")

	w.env["GOOGLE_CREDENTIALS"] = `{"type":"service_account","client_email":"ci@shop-test.iam.gserviceaccount.com","project_id":"shop-test"}`
	s := w.run(e, with{"expect-identity": "gcp:shop-prod"}).fails("input").says("belong to gcp:shop-test", "asks for gcp:shop-prod")
	lacks(t, s.log, "Initialising")
	w.run(e, with{"expect-identity": "gcp:shop-prod\ngcp:shop-test"}).passes().says("Ran as gcp:shop-test")

	// What counts is the identity that the tool will have.
	impersonate := `echo GOOGLE_IMPERSONATE_SERVICE_ACCOUNT=ci@shop-prod.iam.gserviceaccount.com >> "$GITHUB_ENV"`
	w.run(e, with{"expect-identity": "gcp:shop-test", "pre-run": impersonate}).fails("input").says("belong to gcp:shop-prod")
}

func TestIdentityOfAConfiguredRootIsInItsDriftIssue(t *testing.T) {
	w := withOneTool(t)
	w.env["GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"] = "ci@shop-prod.iam.gserviceaccount.com"
	w.commit(files{
		"prod/main.tf": w.root("prod", data("a", "1")), "test/main.tf": w.root("test", data("a", "1")),
		".tfwarden.yml": "roots:\n- {path: prod, expect-identity: [gcp:shop-prod]}\n- {path: test, expect-identity: [gcp:shop-test]}\n",
	})
	w.run(w.on("schedule"), with{"command": "drift", "roots": "all"}).fails("input").says("asks for gcp:shop-test")
	contains(t, w.sent(), "Ran as `gcp:shop-prod`")
}

func TestIdentityOfAGivenPlanIsNotKnown(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"plan.json": testkit.PlanOf(nil)})
	w.run(w.on("workflow_dispatch"), with{"plan-json": "plan.json", "expect-identity": "gcp:shop-prod"}).passes().says("was not checked")
}
