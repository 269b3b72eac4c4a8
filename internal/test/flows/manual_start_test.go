package flows

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

var alertInputs = regexp.MustCompile(`(?m)^ +(slack-webhook|pagerduty-key|page-after):.*\n`)

func TestManualFromARequiredCheckToApplyOnMerge(t *testing.T) {
	r := newReaderRepo(t)
	checking := readSection(t, "getting-started.md", "1. Check every pull request")
	applying := readSection(t, "getting-started.md", "2. Apply on merge")
	planAndApply := r.exampleText("plan-and-apply.yml")
	r.deployIn("envs/prod", data("app", "1"), data("legacy", "1"))

	addCheck := r.open(files{terraformWorkflow: r.edited(planAndApply, checking.yamlInSteps(), "")})
	r.check(addCheck).passes()
	checking.quotes(addCheck.newestComment())
	if r.runWorkflow(terraformWorkflow, addCheck.merge(), nil) != nil {
		t.Fatal("a merge starts a job before apply is turned on")
	}

	removal := r.open(files{"envs/prod/main.tf": data("app", "1")})
	r.check(removal).isDenied()
	checking.quotes(removal.newestComment())
	consent := snippet(t, removal.newestComment(), "yaml")
	removal.push(files{removal.consentFile(): r.edited(consent, "intended in pull request 2", "nothing uses it")})
	r.check(removal).passes()
	checking.quotes(removal.comment().Body)
	removal.merge()

	r.open(files{recoverWorkflow: r.exampleText(recoverExample)}).merge()
	addApply := r.open(files{terraformWorkflow: planAndApply})
	r.byHand("envs/prod", "apply", "-auto-approve")
	applying.quotes(r.mergeAndApply(addApply).passes().summary)

	update := r.open(files{"envs/prod/main.tf": data("app", "second version")})
	r.check(update).passes()
	applying.quotes(update.newestComment())
	r.mergeAndApply(update).passes()
	applying.quotes(update.newestComment())
	contains(t, r.stateOf("envs/prod"), "second version")
}

func TestManualAVarFileInTheConfigReachesEveryWorkflow(t *testing.T) {
	r := newReaderRepo(t)
	_, section, _ := strings.Cut(testkit.Read(t, testkit.Path("docs/getting-started.md")), "### If your root module has variables\n")
	code := func(prefix string) string {
		return `variable "size" { default = "small" }` + "\n" + `resource "terraform_data" "app" { input = "` + prefix + `${var.size}" }`
	}
	r.deployIn("envs/prod", code(""))
	r.commit(files{"envs/prod/prod.tfvars": `size = "large"`})
	r.byHand("envs/prod", "apply", "-auto-approve", "-var-file=prod.tfvars")

	adoption := r.open(files{
		configFile:        snippet(t, section, "yaml"),
		terraformWorkflow: r.exampleText("plan-and-apply.yml"),
		recoverWorkflow:   r.exampleText(recoverExample),
		driftWorkflow:     alertInputs.ReplaceAllString(r.exampleText("drift.yml"), ""),
	})
	r.check(adoption).passes()
	contains(t, adoption.newestComment(), "`envs/prod:prod`: no changes")
	r.mergeAndApply(adoption).passes()
	r.checkDrift().passes("drift-count=0")

	unplanned := r.open(files{"envs/prod/main.tf": code("very ")})
	r.mergeAndApply(unplanned).want(3, "failure-reason=not-reviewed")
	r.postLine(unplanned.number, unplanned.newestComment()).passes()
	contains(t, r.stateOf("envs/prod"), "very large")
}

func TestManualFromDriftToAClosedIssue(t *testing.T) {
	r := newReaderRepo(t)
	page := readSection(t, "getting-started.md", "3. Check for drift")
	managedFile := filepath.Join(t.TempDir(), "settings.txt")
	r.deployIn("envs/prod", localProvider, data("app", "1"), localFile("settings", managedFile, "from the code"))
	r.install(r.exampleText("plan-and-apply.yml"))
	r.commit(files{driftWorkflow: alertInputs.ReplaceAllString(r.exampleText("drift.yml"), "")})

	testkit.NoError(t, os.Remove(managedFile))
	r.checkDrift().passes("drift-count=1")
	issue := r.github.Issues()[0]
	page.quotes(issue.Body)

	r.postLine(issue.Number, issue.Body).passes()
	testkit.Equal(t, testkit.Read(t, managedFile), "from the code")
	r.checkDrift().passes("drift-count=0")
	testkit.Equal(t, r.github.Issues()[0].Closed, true)
}
