package flows

import (
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/expiry"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// backendConfig points a root at another state of the backend.
func (w *world) backendConfig(state string) string {
	return fmt.Sprintf("address=%[1]s\nlock_address=%[1]s\nunlock_address=%[1]s", w.backend.Address(state))
}

// onSchedule is the event as GitHub sends it, which does not name the default branch.
func (w *world) onSchedule() event {
	e := w.on("schedule")
	e.payload = `{"schedule":"23 */3 * * *"}`
	return e
}

// environments returns the comments that hold records.
func (p *pull) environments() []fakegithub.Comment {
	return slices.DeleteFunc(p.github.Comments(p.number), func(c fakegithub.Comment) bool {
		return !strings.HasPrefix(c.Body, "<!-- tfwarden:environment ")
	})
}

// environment returns the only one.
func (p *pull) environment() fakegithub.Comment {
	p.Helper()
	comments := p.environments()
	if len(comments) != 1 {
		p.Fatalf("want one record, got %d: %v", len(comments), comments)
	}
	return comments[0]
}

// openPreview merges a disposable root, and opens a pull request that leaves it as it is.
func (w *world) openPreview(blocks ...string) *pull {
	w.Helper()
	w.commit(files{"main.tf": w.root("main", blocks...), configFile: `guard: {disposable: ["*"]}`})
	return w.open(files{"notes.txt": "a change"})
}

// sealPreview returns the inputs that apply the pull request for an hour.
func (p *pull) sealPreview(e event) with {
	p.Helper()
	return p.seal(e, with{"name": "preview", "trusted-branches": "refs/pull/*/merge", "expires-after": "1h", "comment": "never", "pr-labels": "false"})
}

func (p *pull) applyPreview() *step {
	p.Helper()
	e := p.event()
	return p.apply(e, p.sealPreview(e))
}

// sealTeardown returns the inputs that tear the pull request's environment down from the default branch.
func (p *pull) sealTeardown(e event, more with) with {
	p.Helper()
	inputs := p.seal(e, plus(plus(more, "name", "preview"), "destroy", "true"))
	delete(inputs, "destroy")
	return plus(inputs, "pr-number", strconv.Itoa(p.number))
}

func (w *world) expired(inputs with) *step {
	w.Helper()
	all := with{"command": "expired"}
	maps.Copy(all, inputs)
	return w.runIn(w.TempDir(), w.onSchedule(), all)
}

func TestAnEnvironmentInUseOutlivesItsListing(t *testing.T) {
	w := withOneTool(t)
	pr := w.openPreview(data("app", "x"))
	pr.applyPreview().passes("to-add=1").says("preview is a temporary environment of author. It expires at 2025-01-06 10:00 UTC")
	testkit.Equal(t, w.github.Labels(pr.number), []string{expiry.LabelName})
	w.expired(nil).passes("count=0").says("0 environments to tear down, 1 to keep", "2025-01-06 10:00 UTC, in ")

	w.github.Advance(2 * time.Hour)
	w.expired(nil).passes("count=1", `matrix={"include":[{"name":"preview","path":".","pr-number":1,"reason":"expired"}]}`)
	schedule := w.onSchedule()
	teardown := pr.sealTeardown(schedule, with{})
	pr.applyPreview().passes("changes=false")
	contains(w, pr.environment().Body, "It expires at 2025-01-06 12:00 UTC")
	w.apply(schedule, teardown).passes("to-destroy=0").says("not torn down, because it is in use")

	w.github.Close(pr.number)
	w.expired(nil).passes("count=1").says("its pull request is closed")
	w.github.Reopen(pr.number)
	w.apply(schedule, teardown).passes("to-destroy=0")

	w.github.Faults.Inject(faults.Rule{Method: http.MethodGet, Path: "/issues/comments", Kind: faults.ErrorBefore, Always: true})
	w.apply(schedule, teardown).fails("unavailable").says("still due")
	w.github.Faults.Clear()
	contains(w, w.state(), "app")

	// A person needs no reason.
	w.apply(w.on("workflow_dispatch"), teardown).passes("to-destroy=1").says("its record is cleared")
	testkit.Equal(t, len(w.github.Labels(pr.number)), 0)
	w.expired(with{"plan-key": planKey}).passes("count=0")
}

func TestAnOldClosingSparesAReopenedPullRequest(t *testing.T) {
	w := withOneTool(t)
	pr := w.openPreview(data("app", "x"))
	pr.applyPreview().passes("to-add=1")
	closing := pr.event()
	closing.payload = strings.Replace(closing.payload, "{", `{"action":"closed",`, 1)
	teardown := plus(pr.sealTeardown(closing, with{"target": "terraform_data.app"}), "trusted-branches", "refs/pull/*/merge")

	w.apply(closing, teardown).passes("to-destroy=0").says("not torn down, because it is in use")
	w.github.Faults.Inject(faults.Rule{Method: http.MethodGet, Path: "/issues/1/comments", Kind: faults.ErrorBefore, Always: true})
	w.apply(closing, plus(teardown, "expires-after", "1h")).fails("unavailable").says("Nothing was destroyed")
	contains(w, w.state(), "app")
}

func TestASweepDestroysOnlyTheStateThatIsDue(t *testing.T) {
	w := withOneTool(t)
	pr := w.openPreview(data("app", "x"))
	pr.applyPreview().passes("to-add=1")
	w.github.Close(pr.number)
	schedule := w.onSchedule()
	teardown := pr.sealTeardown(schedule, with{})

	successor := w.open(files{"other.txt": "a change"})
	inSameState := with{"name": "preview", "trusted-branches": "refs/*", "expires-after": "1h"}
	w.apply(successor.event(), inSameState).passes("changes=false")
	w.apply(schedule, teardown).passes("to-destroy=0").says("stays until pull request 2, which has the same state")

	w.github.Close(successor.number)
	w.github.DeleteComment(pr.environment().ID)
	w.apply(schedule, teardown).fails("input").says("Nothing was destroyed", "no record of an environment in this state")
	contains(w, w.state(), "app")
}

func TestOnlyAWholeTeardownClearsTheRecord(t *testing.T) {
	w := withOneTool(t)
	fixed := filepath.Join(t.TempDir(), "fixed")
	pr := w.openPreview(data("app", "x"), provisioned("broken", "false"), `resource "terraform_data" "stuck" {
  provisioner "local-exec" {
    when    = destroy
    command = "test -e `+fixed+`"
  }
}`)
	pr.applyPreview().fails("apply")
	w.github.Close(pr.number)
	schedule := w.onSchedule()

	w.apply(schedule, pr.sealTeardown(schedule, with{"target": "terraform_data.app"})).passes("to-destroy=1")
	w.apply(schedule, pr.sealTeardown(schedule, with{})).fails("apply")
	mistyped := with{"name": "preview", "destroy": "true", "pr-number": "1", "backend-config": w.backendConfig("typo")}
	w.apply(schedule, mistyped).fails("input").says("no record of an environment in this state")
	w.apply(w.on("workflow_dispatch"), mistyped).passes().says("has another state, and stays")
	w.commit(files{configFile: `guard: {disposable: ["*"], protect: [terraform_data.stuck]}`})
	schedule = w.onSchedule()
	w.refuses(schedule, pr.sealTeardown(schedule, with{}), "denied")
	w.expired(nil).passes("count=1")

	testkit.Write(t, fixed, "")
	w.byHand(".", "destroy", "-auto-approve")
	w.apply(schedule, with{"name": "preview", "destroy": "true", "pr-number": "1"}).passes("changes=false").says("its record is cleared")
	w.expired(nil).passes("count=0").says("0 environments to tear down")
}

func TestTheLabelStaysUntilTheLastEnvironmentIsGone(t *testing.T) {
	w := withOneTool(t)
	pr := w.openPreview()
	inRegion := func(region string) with {
		return with{"backend-config": w.backendConfig(region), "label": region, "name": "preview", "trusted-branches": "refs/*", "expires-after": "1h"}
	}
	e := pr.event()
	w.apply(e, inRegion("eu")).passes()
	w.apply(e, plus(inRegion("us"), "expires-after", "2d")).passes()
	pr.plan(nil).passes()
	testkit.Equal(t, w.github.Labels(pr.number), []string{expiry.LabelName, "tfwarden:no-changes"})

	w.github.Advance(2 * time.Hour)
	w.expired(nil).passes(`matrix={"include":[{"name":"preview","path":".","pr-number":1,"reason":"expired","label":"eu"}]}`)
	w.apply(e, plus(inRegion("eu"), "destroy", "true")).passes()
	contains(w, strings.Join(w.github.Labels(pr.number), " "), expiry.LabelName)
	w.apply(e, plus(inRegion("us"), "destroy", "true")).passes()
	testkit.Equal(t, w.github.Labels(pr.number), []string{"tfwarden:no-changes"})
	testkit.Equal(t, len(pr.environments()), 2)
}

func TestWhatCannotBeRecordedIsNotApplied(t *testing.T) {
	w := withOneTool(t)
	pr := w.openPreview(data("app", "x"))
	e := pr.event()
	sealed := pr.sealPreview(e) // a plan does not mind `expires-after`
	w.github.AddToken("token-of-dana", fakegithub.Grant{Login: "dana"})

	w.apply(e, plus(sealed, "expires-after", "0")).fails("input").says("expires-after is zero")
	lacks(w, w.apply(e, plus(sealed, "expires-after", "72")).fails("input").says("72 is not a duration").log, "is zero")
	w.apply(w.on("workflow_dispatch"), with{"expires-after": "1h"}).fails("input").says("this run has none. Give pr-number")
	w.apply(e, plus(sealed, "github-token", "")).fails("input").says("there is no github-token")
	w.apply(e, with{"expires-after": "1h", "trusted-branches": "refs/*", "github-token": "token-of-dana"}).fails("input").says("needs plan-key")
	w.apply(e, plus(sealed, "label", "$(id)")).fails("input").says("Nothing was applied", "its label must start with a letter")
	w.apply(e, plus(plus(sealed, "label", "hunter2-hunter2"), "mask", "hunter2-hunter2")).fails("input").says("holds a secret")
	w.apply(e, plus(sealed, "github-token", fakegithub.ReadOnlyToken)).fails("input").says("could not be recorded", "pull-requests: write")
	w.github.Faults.Inject(faults.Rule{Method: http.MethodPost, Path: "/issues/1/comments", Kind: faults.ErrorBefore, Always: true})
	w.apply(e, sealed).fails("unavailable").says("could not be recorded")
	w.github.Faults.Clear()
	testkit.Equal(t, w.backend.Writes("main"), 0)

	// The job may not create the label. That is no reason to refuse, since the comment is found without it.
	w.github.AddToken("job", fakegithub.Grant{Login: fakegithub.Bot, Permissions: fakegithub.Permissions{"contents": "read", "pull-requests": "write"}})
	w.apply(e, plus(sealed, "github-token", "job")).passes("to-add=1").says("Create the label tfwarden:environment")
	w.github.Close(pr.number)
	w.expired(nil).passes("count=1")
}
