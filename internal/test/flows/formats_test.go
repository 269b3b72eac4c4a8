package flows

import (
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// The files in testdata/formats are what users have stored. They are never
// rewritten, and every later release must pass these tests with them.

func stored(t testing.TB, name string) string {
	return testkit.Read(t, testkit.Path("testdata/formats/"+name))
}

func TestAStoredCommentIsFoundAndItsRecordCounts(t *testing.T) {
	w := withOneTool(t)
	pr := w.open(files{"x": "x"})
	body := stored(t, "comment-v1.md")
	records, doubts := review.Records([]review.Comment{{Body: body}}, 1, review.Subject{Root: ".", Location: review.AnyLocation}, planKey)
	if len(records) != 1 || !records[0].Passed || len(records[0].Changes) != 2 || len(records[0].Destroys) != 1 {
		t.Fatalf("got %+v, %v", records, doubts)
	}
	w.github.AddComment(pr.number, fakegithub.Bot, body)
	pr.plan(nil)
	if pr.comment().Edits != 1 {
		t.Error("the stored comment was not taken for this run's")
	}
}

func TestAStoredDriftIssueGoesOn(t *testing.T) {
	w := newWatch(withOneTool(t))
	w.github.AddIssue(fakegithub.Issue{Title: "Drift in prod", Body: stored(t, "issue-v1.md")})
	w.github.Advance(time.Hour)
	w.check(drifted).passes().says("first seen 2025-01-06 10:00")
	w.want("open+0", "")
}

func TestStoredFilesOpen(t *testing.T) {
	run, err := result.Decode([]byte(stored(t, "report-v1.json")))
	if err != nil || run.Counts().Destroy != 1 || run.Roots[0].Record == nil {
		t.Errorf("the report: %+v, %v", run, err)
	}
	roots, err := bundle.Open(strings.NewReader(stored(t, "sealed-v1.age")), planKey)
	if err != nil || len(roots) != 1 || !roots[0].Passed || !strings.HasPrefix(string(roots[0].Plan.Data), "PK") {
		t.Errorf("the sealed plan: %v", err)
	}
	c, err := config.Parse([]byte(stored(t, "config-v1.yml")))
	if err != nil || len(c.Allow) != 2 || len(c.Roots) != 2 || *c.Guard.MaxDestroy != 50 {
		t.Errorf("the config: %+v, %v", c, err)
	}
	c, err = config.Parse([]byte(stored(t, "config-v1-volatile.yml")))
	if err != nil || len(c.Volatile) != 1 || !c.Guard.ProtectAccess {
		t.Errorf("the config with volatile: %+v, %v", c, err)
	}
	c, err = config.Parse([]byte(stored(t, "consent-v1.yml")))
	if err != nil || len(c.Consents()) != 4 {
		t.Errorf("the consent file: %+v, %v", c, err)
	}
	if _, err := config.Parse([]byte(snippet(t, testkit.Read(t, testkit.Path("docs/reference.md")), "yaml"))); err != nil {
		t.Errorf("the reference's config: %v", err)
	}
}
