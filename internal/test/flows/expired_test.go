package flows

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/cli"
	"github.com/tfwarden/tfwarden/internal/expiry"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// recorded is a pull request as an apply has left it.
type recorded struct {
	number  int
	comment int64
	body    string
}

// record opens a pull request with an environment that has that long left to live.
func (w *world) record(left time.Duration, labels ...string) recorded {
	number := w.github.AddPullRequest(fakegithub.PullRequest{Labels: labels})
	record := expiry.Record{
		PullRequest: number, Location: fmt.Sprintf("%016x", number), Root: "preview", Path: "envs/preview", Owner: "dana",
		Expires: w.github.Now().Add(left),
	}
	body := record.Line(planKey) + "words"
	return recorded{number: number, comment: w.github.AddComment(number, fakegithub.Bot, body), body: body}
}

func (w *world) chatter(comments int) {
	issue := w.github.AddIssue(fakegithub.Issue{Author: "dana", Title: "A long talk"})
	for range comments {
		w.github.AddComment(issue, "dana", "hello")
	}
}

func TestExpiredListsOnlyWhatItBelievesAndSaysTheRest(t *testing.T) {
	w := withOneTool(t)
	w.record(-time.Hour, expiry.LabelName)
	live := w.record(time.Hour, expiry.LabelName)
	const onlyTheFirst = `matrix={"include":[{"name":"preview","path":"envs/preview","pr-number":1,"reason":"expired"}]}`

	early := expiry.Record{PullRequest: live.number, Location: "0000000000000002", Root: "preview", Path: "envs/prod", Expires: w.github.Now()}
	forged := w.github.AddComment(live.number, "stranger", early.Line(planKey))
	w.expired(nil).passes(onlyTheFirst).says("The records that stranger posted do not count")
	w.github.DeleteComment(forged)

	w.github.EditComment(live.comment, "dana", early.Line(""))
	w.expired(nil).fails("input").want(1, onlyTheFirst, "count=1").says("but there may be more", "pull request 2 does not count: someone edited")
	w.expired(with{"plan-key": planKey}).want(1, onlyTheFirst).says("someone edited")

	w.github.EditComment(live.comment, fakegithub.Bot, early.Line(""))
	w.expired(with{"plan-key": planKey}).want(1, onlyTheFirst).says("it was written without plan-key")

	early.Path = "envs/preview" // as an earlier apply signed it
	w.github.EditComment(live.comment, "dana", early.Line(planKey))
	w.expired(with{"plan-key": planKey}).want(1, onlyTheFirst).says("someone edited")

	w.github.DeleteComment(live.comment)
	w.expired(nil).want(1, onlyTheFirst).says("Pull request 2 has the label tfwarden:environment, and no record")
	testkit.Equal(t, len(w.github.Writes()), 0)
}

func TestExpiredWritesItsOutputsWhenItFails(t *testing.T) {
	w := withOneTool(t)
	w.record(-time.Hour, expiry.LabelName)
	empty := []string{`matrix={"include":[]}`, "count=0"}
	for _, scope := range []string{"issues", "pull-requests"} {
		w.github.AddToken("job", fakegithub.Grant{Login: fakegithub.Bot, Permissions: fakegithub.Permissions{scope: "read"}})
		w.expired(with{"github-token": "job"}).fails("input").want(1, empty...).says("issues: read and pull-requests: read")
	}
	w.expired(with{"github-token": ""}).fails("input").want(1, empty...).says("Give it github-token")
	w.expired(with{"roots": "changed"}).fails("input").want(1, empty...).says("roots cannot be changed")

	for nth := range len(w.expired(nil).passes("count=1").requests) {
		w.github.Faults.Inject(faults.Rule{Kind: faults.ErrorBefore, Nth: nth + 1, Always: true})
		w.expired(nil).fails("unavailable").want(1, empty...)
		w.github.Faults.Clear()
	}
}

func TestExpiredFindsAnOldRecordInABusyRepository(t *testing.T) {
	w := withOneTool(t)
	old := w.record(time.Hour)
	w.github.Close(old.number)
	w.chatter(400)
	w.expired(nil).passes("count=1")

	w.chatter(2700)
	w.expired(nil).fails("input").says("Only the last 3,000 comments were read", "Create it, and put it on the pull requests")

	w.github.AddLabels(old.number, expiry.LabelName)
	testkit.Equal(t, len(w.expired(nil).passes("count=1").requests), 36)

	w.record(-time.Hour)
	w.chatter(400)
	w.expired(nil).passes("count=2").says("Put the label tfwarden:environment on #4")
}

func TestExpiredWarnsThatOnlyAScheduledTeardownLooksAgain(t *testing.T) {
	w := withOneTool(t)
	w.record(-time.Hour, expiry.LabelName)
	w.runIn(t.TempDir(), w.on("workflow_dispatch"), with{"command": "expired"}).passes("count=1").says("This run is not scheduled")
	lacks(w, w.expired(nil).passes("count=1").log, "not scheduled")
}

func TestExpiredKeepsToGitHubsLimits(t *testing.T) {
	t.Parallel()
	w := &world{T: t, github: fakegithub.New(t, fakegithub.Options{})}
	list := func() *step {
		return w.runIn(t.TempDir(), event{name: "schedule", payload: "{}"}, with{"command": "expired", "plan-key": planKey})
	}
	for range 260 {
		w.record(-time.Hour, expiry.LabelName)
	}
	s := list().passes("count=256").says("260 environments to tear down", "The next run lists the other 4")
	testkit.Equal(t, strings.Count(s.outputs["matrix"], "pr-number"), 256)

	for range 41 {
		w.record(time.Hour, expiry.LabelName)
	}
	list().want(1, "count=256").says("only the 300 that have been quiet longest were read")
}

func TestExpiredOnTheCommandLineSeesTheWorkflowsRecords(t *testing.T) {
	w := withOneTool(t)
	w.record(-time.Hour, expiry.LabelName)
	w.record(time.Hour, expiry.LabelName)
	w.github.AddToken("token-of-dana", fakegithub.Grant{Login: "dana"})
	run := func(args ...string) string {
		var out bytes.Buffer
		env := environ(w.env, w.github.Env(), with{"GITHUB_TOKEN": "token-of-dana"})
		status := cli.Run(t.Context(), cli.Process{Args: append([]string{"expired"}, args...), Environ: env, Dir: t.TempDir(), Stdout: &out, Stderr: &out})
		if status != 0 {
			t.Fatalf("exit status %d\n%s", status, out.String())
		}
		return out.String()
	}
	contains(t, run(), "1 environment to tear down, 1 to keep", "preview      #1            dana   expired 1 h ago")
	contains(t, run("--working-directory", "other/*"), "0 environments to tear down", "leaves out 2 other environments")

	report, err := result.Decode([]byte(run("--format", "json", "--working-directory", "./envs/*")))
	testkit.NoError(t, err)
	testkit.Equal(t, len(report.Inventory.Environments), 2)
	testkit.Equal(t, report.Inventory.Due()[0].PullRequest, 1)
	for _, request := range w.github.Requests() {
		if request.Method != http.MethodGet && request.Path != "/graphql" {
			t.Errorf("it wrote: %s %s", request.Method, request.Path)
		}
	}
}

func TestAStoredEnvironmentIsStillSwept(t *testing.T) {
	w := withOneTool(t)
	number := w.github.AddPullRequest(fakegithub.PullRequest{Labels: []string{expiry.LabelName}})
	w.github.AddComment(number, fakegithub.Bot, stored(t, "environment-v1.md"))
	w.expired(with{"plan-key": planKey}).passes("count=0").says("2025-01-09 09:00 UTC")
	w.github.Advance(73 * time.Hour)
	w.expired(with{"plan-key": planKey}).passes(
		`matrix={"include":[{"name":"preview","path":"envs/preview","pr-number":1,"reason":"expired","workspace":"pr-1","label":"eu"}]}`)
}
