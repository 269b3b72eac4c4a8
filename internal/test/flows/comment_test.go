package flows

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestMatrixLegsKeepTheirOwnCommentsAndTheWorstLabel(t *testing.T) {
	w := withOneTool(t)
	pr := w.open(files{"x": "x"})
	legs := []with{
		{"working-directory": "a", "plan-json": testkit.Plan("mix.tofu")},
		{"working-directory": "b", "plan-json": testkit.Plan("no-changes.tofu")},
		{"working-directory": "c", "plan-json": testkit.Plan("no-changes.tofu")},
		{"working-directory": "c", "plan-json": testkit.Plan("no-changes.tofu"), "var-file": "prod.tfvars"},
		{"working-directory": "c", "plan-json": testkit.Plan("no-changes.tofu"), "var-file": "test.tfvars"},
	}
	reports := map[string]bool{}
	for round := range 2 {
		for _, leg := range legs {
			leg["backend-config"] = fmt.Sprintf("password=rotated-%d\naddress=https://u:rotated-%[1]d@state.example.test/x", round)
			reports[pr.plan(leg).outputs["report-path"]] = true
		}
	}
	if n := len(w.github.Comments(pr.number)); n != len(legs) || len(reports) != len(legs) {
		t.Errorf("%d legs have %d comments and %d report files", len(legs), n, len(reports))
	}
	pr.wantLabels("tfwarden:denied")
}

func TestOurCommentIsFoundAmongPastedMarkers(t *testing.T) {
	w := withOneTool(t)
	inputs := with{"plan-json": testkit.Plan("create-only.tofu")}
	first := w.open(files{"x": "x"})
	first.plan(inputs)

	pr := w.open(files{"y": "y"})
	for range 230 {
		w.github.AddComment(pr.number, "stranger", first.comment().Body)
	}
	pr.plan(inputs).passes()
	pr.plan(inputs).passes()
	for i, c := range w.github.Comments(pr.number) {
		if ours := i == 230; i > 230 || ours != (c.Author == fakegithub.Bot) || ours != (c.Edits == 1) {
			t.Fatalf("comment %d by %s has %d edits", i, c.Author, c.Edits)
		}
	}
}

func TestWhenNoCommentIsWritten(t *testing.T) {
	w := withOneTool(t)
	pr := w.open(files{"x": "x"})
	plan := filepath.Join(t.TempDir(), "plan.json")
	run := func(e event, fixture string, inputs with) *step {
		testkit.Write(t, plan, testkit.Read(t, testkit.Plan(fixture)))
		inputs["plan-json"] = plan
		return w.run(e, inputs)
	}
	run(pr.event(), "mix.tofu", with{"comment": "never", "pr-labels": "false"}).isDenied()
	run(pr.event(), "mix.tofu", with{"github-token": ""}).isDenied().says("Nothing was posted", "no github-token")
	underAct := pr.event()
	// GitHub's name in the path makes the fake count as github.com, and nothing leaves this machine.
	underAct.env = map[string]string{"ACT": "true", "GITHUB_API_URL": w.github.URL + "//api.github.com"}
	run(underAct, "create-only.tofu", with{}).passes().says("TFWARDEN_PUBLISH=true")
	outdated := pr.event()
	pr.push(files{"y": "y"})
	run(outdated, "mix.tofu", with{}).isDenied()
	if writes := w.github.Writes(); len(writes) > 0 {
		t.Fatalf("unexpected writes: %v", writes)
	}

	run(pr.event(), "mix.tofu", with{"github-token": fakegithub.ReadOnlyToken}).isDenied("exitcode=2").
		says("The comment was not posted", "pull-requests: write")
	run(pr.event(), "no-changes.tofu", with{"comment": "changes"}).passes()
	if n := len(w.github.Comments(pr.number)); n > 0 {
		t.Fatalf("%d comments", n)
	}
	run(pr.event(), "create-only.tofu", with{"comment": "changes"})
	run(pr.event(), "no-changes.tofu", with{"comment": "changes"})
	contains(t, pr.comment().Body, "No changes")
}

func TestCommentsOnGitHubEnterprise(t *testing.T) {
	w := withOneTool(t)
	w.github = fakegithub.New(t, fakegithub.Options{Git: w.origin, Enterprise: true})
	pr := w.open(files{"x": "x"})
	pr.plan(with{"plan-json": testkit.Plan("create-only.tofu")}).passes()
	contains(t, pr.comment().Body, "**4** to add")
}

func TestTheOneDeleteAmongTwentyThousandCreatesComesFirst(t *testing.T) {
	w := withOneTool(t)
	var changes []testkit.Change
	for i := range 20000 {
		changes = append(changes, testkit.Change{Address: fmt.Sprintf("a_thing.n%d", i), Actions: "create", After: fmt.Sprintf(`{"n":%d}`, i)})
	}
	changes = append(changes, testkit.Change{Address: "z_database.main", Actions: "delete", Before: `{"id":"db"}`})
	plan := filepath.Join(t.TempDir(), "plan.json")
	testkit.Write(t, plan, testkit.PlanOf(changes))

	pr := w.open(files{"x": "x"})
	s := pr.plan(with{"plan-json": plan}).isDenied("to-add=20000")
	body := pr.comment().Body
	contains(t, strings.Join(strings.SplitN(body, "\n", 9)[:8], "\n"), "1 destroy blocked", "z_database.main")
	contains(t, body, "Not shown, for lack of room", "creates")
	contains(t, s.log, "a_thing.n19999", "n = 19999")
	if len(body) > report.CommentBytes || len(s.summary) > report.SummaryBytes || len(s.summary) < len(body) {
		t.Errorf("the comment has %d bytes and the summary %d", len(body), len(s.summary))
	}
}
