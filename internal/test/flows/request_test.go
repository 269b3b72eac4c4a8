package flows

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

var printedLine = regexp.MustCompile(`/tfwarden apply [0-9a-f]{24}`)

// lineIn returns the first line to post that a text has.
func lineIn(t testing.TB, text string) string {
	t.Helper()
	line := printedLine.FindString(text)
	if line == "" {
		t.Fatalf("no line to post in:\n%s", text)
	}
	return line
}

// say posts a comment, and returns its event. Everyone but "reader" has write access.
func (w *world) say(number int, author, body string) event {
	w.Helper()
	if author != "reader" {
		w.github.SetPermission(author, "write")
	}
	id := w.github.AddComment(number, author, body)
	issue := fmt.Sprintf(`{"number":%d,"pull_request":{}}`, number)
	if slices.ContainsFunc(w.github.Issues(), func(i fakegithub.Issue) bool { return i.Number == number }) {
		issue = fmt.Sprintf(`{"number":%d}`, number)
	}
	quoted, err := json.Marshal(body)
	testkit.NoError(w, err)
	e := w.on("issue_comment")
	e.payload = fmt.Sprintf(`{"action":"created","issue":%s,"comment":{"id":%d,"body":%s,"user":{"login":%q}},"repository":{"default_branch":"main"}}`,
		issue, id, quoted, author)
	e.env = map[string]string{"GITHUB_ACTOR": author}
	return e
}

func (w *world) lastComment(number int) fakegithub.Comment {
	comments := w.github.Comments(number)
	return comments[len(comments)-1]
}

// mergeUnplanned merges a pull request before its plan ran, and returns the line that the refusal posts there.
func (w *world) mergeUnplanned(changes files, inputs with) (*pull, string) {
	w.Helper()
	pr := w.open(changes)
	w.refuses(pr.merge(), inputs, "not-reviewed")
	return pr, lineIn(w, w.lastComment(pr.number).Body)
}

// refusesAtOnce checks that a comment is refused before pre-run or the tool starts.
func (w *world) refusesAtOnce(e event, inputs with, says string) {
	w.Helper()
	all := with{"pre-run": "true"}
	for name, text := range inputs {
		all[name] = text
	}
	s := w.apply(e, all).want(3, "verdict=denied").says(says)
	lacks(w, s.log, "Running `pre-run`", "Initialising")
}

func TestACommentAppliesTheRefusedPlanOnce(t *testing.T) {
	withBothTools(t, func(w *world) {
		keyed := with{"plan-key": planKey}
		w.deploy(data("a", "one"), data("old", "x"))
		before := w.backend.State("main")
		pr, line := w.mergeUnplanned(w.main(data("a", "two")), keyed)
		contains(w, w.lastComment(pr.number).Body, "on pull request 1. That consents to destroying `terraform_data.old`.")

		asked := w.say(pr.number, "lead", line+"\n\nI have read it.")
		comments := len(w.github.Comments(pr.number))
		w.apply(asked, keyed).passes("to-change=1", "to-destroy=1").says("Applied because lead asked", "Consent in the comment of lead")
		contains(w, w.state(), "two")
		contains(w, w.lastComment(pr.number).Body, "Applied 2 changes", "asked for by `lead`")
		testkit.Equal(w, len(w.github.Comments(pr.number)), comments+1)

		w.backend.SetState("main", before)
		w.refusesAtOnce(asked, keyed, "a comment counts once")
		w.apply(w.say(pr.number, "lead", line), keyed).passes("to-change=1")
	})
}

func TestACommentIsCheckedBeforeAnythingRuns(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("a", "one"))
	pr, line := w.mergeUnplanned(w.main(data("a", "two")), nil)
	post := w.lastComment(pr.number)

	w.refusesAtOnce(w.say(pr.number, "reader", line), nil, "reader has no write access")
	w.refusesAtOnce(w.say(pr.number, "lead", "/tfwarden apply "+strings.Repeat("0", 16)), nil, "no report here has the plan")
	w.refusesAtOnce(w.say(pr.number, "lead", "/tfwarden apply"), nil, "first line must be")
	w.refusesAtOnce(w.say(pr.number, "lead", line), with{"plan-key": planKey}, "planned without plan-key")

	edited := w.say(pr.number, "lead", "looks good")
	w.github.EditComment(w.lastComment(pr.number).ID, "mallory", line)
	edited.payload = strings.Replace(edited.payload, "looks good", line, 1)
	w.refusesAtOnce(edited, nil, "the comment was edited")

	deleted := w.say(pr.number, "lead", line)
	w.github.DeleteComment(w.lastComment(pr.number).ID)
	w.refusesAtOnce(deleted, nil, "has been deleted")

	open := w.open(files{"b.tf": data("b", "1")})
	w.github.AddComment(open.number, fakegithub.Bot, post.Body)
	w.refusesAtOnce(w.say(open.number, "lead", line), nil, "this pull request is open")

	w.github.Close(open.number)
	early := w.say(open.number, "lead", line)
	w.github.DeleteComment(w.github.Comments(open.number)[0].ID)
	w.github.AddComment(open.number, "mallory", post.Body)
	w.refusesAtOnce(early, nil, "no report here has the plan")
	w.github.AddComment(open.number, fakegithub.Bot, post.Body)
	w.refusesAtOnce(early, nil, "older than the plan")

	s := w.runIn(w.checkout(w.git("rev-parse", open.branch)), w.say(pr.number, "lead", line), with{"command": "apply", "pre-run": "true"})
	lacks(t, s.fails("input").says("applies only the default branch").log, "Running `pre-run`")

	w.github.EditComment(post.ID, "mallory", post.Body+"It only changes a tag.")
	w.refusesAtOnce(w.say(pr.number, "lead", line), nil, "someone edited the post")
	lacks(t, w.state(), "two")
}

func TestAMentionOfTheLineGetsNoAnswer(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("a", "one"))
	pr, line := w.mergeUnplanned(w.main(data("a", "two")), nil)
	for _, body := range []string{"> " + line + "\nShould we?", w.lastComment(pr.number).Body} {
		mention := w.say(pr.number, "lead", body)
		w.refusesAtOnce(mention, nil, "does not start with")
		testkit.Equal(t, w.lastComment(pr.number).Author, "lead")
	}
}

func TestACommentAppliesOnlyThatVeryPlan(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("a", "one"))
	pr, line := w.mergeUnplanned(w.main(data("a", "two")), nil)
	overtaken := w.say(pr.number, "lead", line)
	w.commit(w.main(data("a", "three")))
	w.refuses(overtaken, nil, "superseded", "line again")

	w.refuses(w.say(pr.number, "lead", line), nil, "plan-changed", `"three"`)
	newLine := lineIn(t, w.lastComment(pr.number).Body)
	w.refuses(w.say(pr.number, "lead", newLine), with{"backend-config": "address=" + w.backend.Address("other")}, "plan-changed", "another backend")
	w.apply(w.say(pr.number, "lead", newLine), nil).passes("to-change=1")
	contains(t, w.state(), "three")
}

func TestACommentThatCannotBeMarkedAsUsedAppliesNothing(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("a", "one"))
	pr, line := w.mergeUnplanned(w.main(data("a", "two")), nil)
	w.github.AddToken("read-only", fakegithub.Grant{Login: fakegithub.Bot, Permissions: fakegithub.Permissions{"contents": "read", "pull-requests": "read"}})
	w.apply(w.say(pr.number, "lead", line), with{"github-token": "read-only"}).fails("input").says("pull-requests: write")
	lacks(t, w.state(), "two")
}

func TestAProtectedDestroyNeedsTheLineFromASecondPerson(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{configFile: "guard: {protect: terraform_data.db, approvers: [boss]}\n"})
	w.deploy(database("1"))
	before := w.backend.State("main")
	pr, line := w.mergeUnplanned(w.main(database("2")), nil)
	contains(t, w.lastComment(pr.number).Body, "Two people with write access must each post it, and one of them must be among `boss`")

	for _, who := range []string{"lead", "lead", "peer"} {
		w.refusesAtOnce(w.say(pr.number, who, line), nil, "needs a second person")
	}
	w.commit(files{"docs/notes.md": "the rules of a newer commit are the guard's to judge"})
	w.refuses(w.say(pr.number, "peer", line), nil, "denied", "needs an approver")
	w.apply(w.say(pr.number, "boss", line), nil).passes("to-replace=1").says("approved by boss")

	w.backend.SetState("main", before)
	w.refusesAtOnce(w.say(pr.number, "boss", line), nil, "needs a second person")
	w.say(pr.number, "reader", line)
	w.refusesAtOnce(w.say(pr.number, "boss", line), nil, "needs a second person")
}

func TestAProtectedResourceThatIsTaintedCanBeRecovered(t *testing.T) {
	ways := map[string]func(pr *pull, failed *step){
		"by two comments": func(pr *pull, failed *step) {
			pr.refusesAtOnce(pr.say(pr.number, "lead", lineIn(pr, failed.summary)), nil, "needs a second person")
			pr.apply(pr.say(pr.number, "boss", lineIn(pr, failed.summary)), nil).passes("to-replace=1")
		},
		"by a manual run after an approval": func(pr *pull, failed *step) {
			pr.github.SetPermission("author", "write")
			pr.say(pr.number, "author", lineIn(pr, failed.summary)) // who also starts the run
			pr.refuses(pr.on("workflow_dispatch"), failed.wayOn(), "denied")
			byAnApp := pr.on("workflow_dispatch")
			byAnApp.env = map[string]string{"GITHUB_ACTOR": fakegithub.Bot}
			pr.refuses(byAnApp, failed.wayOn(), "denied", "Two people with write access must each post it")
			pr.github.AddReview(pr.number, "boss", "APPROVED")
			pr.apply(pr.on("workflow_dispatch"), failed.wayOn()).passes("to-replace=1").says("approved by boss")
		},
	}
	t.Parallel()
	for name, recoverIt := range ways {
		t.Run(name, func(t *testing.T) {
			w := withOneTool(t)
			w.commit(files{configFile: "guard: {protect: terraform_data.db}\n"})
			fixed := filepath.Join(w.TempDir(), "fixed")
			pr := w.open(w.main(provisioned("db", "test -e "+fixed)))
			pr.plan(nil).passes()
			w.github.SetPermission("boss", "write")
			w.github.AddReview(pr.number, "boss", "APPROVED") // of a create
			failed := w.apply(pr.merge(), nil).fails("apply")
			testkit.Write(t, fixed, "")
			recoverIt(pr, failed)
		})
	}
}

func TestEachRootHasALineOfItsOwn(t *testing.T) {
	w := withOneTool(t)
	both := files{"dev/main.tf": w.root("dev", data("a", "1"), data("b", "1")), "prod/main.tf": w.root("prod", data("a", "1"), data("b", "1"))}
	pr := w.open(both)
	refused := w.apply(pr.merge(), with{"roots": "changed", "target": "terraform_data.a"}).want(3)
	lines := printedLine.FindAllString(refused.summary, -1)
	if len(lines) != 2 || lines[0] == lines[1] {
		t.Fatalf("got %q", lines)
	}
	fingerprintOnly := lines[0][:len(lines[0])-8]
	w.refusesAtOnce(w.say(pr.number, "lead", fingerprintOnly), nil, "several roots have that plan")

	asked := w.say(pr.number, "lead", lines[1])
	w.apply(asked, with{"working-directory": "dev"}).fails("input").says("asks for the root prod")
	contains(t, w.run(asked, with{"command": "roots", "roots": "changed"}).passes("count=1").outputs["matrix"], "prod")
	w.apply(asked, with{"roots": "changed"}).passes("to-add=1")
	testkit.Equal(t, w.backend.Writes("dev"), 0)
	w.apply(w.say(pr.number, "lead", lines[0]), nil).passes("to-add=1")
}

func TestBothJobsOfARecoveryNeedWhatNamesTheRoot(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"prod.tfvars": "\n"})
	w.deploy(data("a", "one"))
	pr, line := w.mergeUnplanned(w.main(data("a", "two")), with{"var-file": "prod.tfvars"})
	asked := w.say(pr.number, "lead", line)
	w.run(asked, with{"command": "roots"}).fails("input").says("var-file")
	reply := w.lastComment(pr.number)
	contains(t, reply.Body, "asks for the root `.:prod`")
	w.run(asked, with{"command": "roots", "var-file": "prod.tfvars"}).passes("count=1")
	testkit.Equal(t, w.lastComment(pr.number).ID, reply.ID)
	w.apply(asked, with{"var-file": "prod.tfvars"}).passes("to-change=1")
}

func TestACommentOnADriftIssueRevertsIt(t *testing.T) {
	w := withOneTool(t)
	file := filepath.Join(w.TempDir(), "managed.txt")
	w.commit(files{configFile: "drift: {ignore: [{address: terraform_data.scaled}]}\n"})
	w.deploy(localProvider, localFile("f", file, "hello"), data("scaled", "1"))
	tip := w.open(w.main(localProvider, localFile("f", file, "hello"), data("scaled", "2")))
	tip.merge()
	testkit.NoError(t, os.Remove(file))
	check := func() { w.run(w.on("schedule"), with{"command": "drift"}).passes() }
	check()
	issue := w.github.Issues()[0]
	line := lineIn(t, issue.Body)
	contains(t, issue.Body, "which are no findings", "update <code>terraform_data.scaled</code>")

	keyed := with{"plan-key": planKey} // which the check had not
	w.github.EditIssue(issue.Number, "mallory", issue.Body+"Harmless.")
	w.refusesAtOnce(w.say(issue.Number, "lead", line), keyed, "someone edited the post")
	asked := w.say(issue.Number, "lead", line)
	check() // it writes the issue anew, with the same plan
	w.apply(asked, keyed).passes("to-add=1", "to-change=1")
	testkit.Equal(t, testkit.Read(t, file), "hello")
	contains(t, w.lastComment(issue.Number).Body, "Applied 2 changes")
	contains(t, tip.comment().Body, ") has run. This comment keeps an older job")

	check()
	w.refusesAtOnce(w.say(issue.Number, "lead", line), keyed, "no report here has the plan")
}

func TestNoLineIsPrintedThatCannotWork(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{configFile: "guard: {protect: terraform_data.db}\n", "policy/p.rego": "package main\ndeny contains \"no\" if true\n"})
	w.deploy(database("1"))

	landed := w.open(files{"b.tf": data("b", "1")}).merge()
	lacks(t, w.refuses(landed, with{"comment": "never"}, "not-reviewed", "expect-fingerprint:").summary, "/tfwarden")
	lacks(t, w.refuses(landed, with{"policy": "policy"}, "not-reviewed").summary, "/tfwarden", "expect-fingerprint:")
	open := with{"pr-number": fmt.Sprint(w.open(files{"notes.md": "text"}).number)}
	lacks(t, w.refuses(w.on("workflow_dispatch"), open, "not-reviewed", "expect-fingerprint:").summary, "/tfwarden")
	for _, inputs := range []with{{"issue": "false"}, {"refresh-only": "true"}} {
		inputs["command"] = "drift"
		lacks(t, w.run(w.on("schedule"), inputs).passes().summary, "/tfwarden")
	}
	direct := w.refuses(w.pushDirectly(w.main(database("2"))), nil, "not-reviewed", "open a new pull request that touches the root")
	lacks(t, direct.summary, "/tfwarden", "expect-fingerprint:")
}

func TestAWorkflowWithItsOwnUseForCommentsKeepsWorking(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("a", "one"))
	pr := w.open(w.main(data("a", "two")))
	refused := w.refuses(pr.merge(), with{"comment": "never"}, "not-reviewed")
	w.apply(w.say(pr.number, "lead", "/tfwarden apply"), refused.wayOn()).passes("to-change=1")

	pr = w.open(w.main(data("a", "three")))
	pr.plan(nil).passes()
	pr.merge()
	w.apply(w.say(pr.number, "lead", "/deploy"), nil).passes("to-change=1")
}
