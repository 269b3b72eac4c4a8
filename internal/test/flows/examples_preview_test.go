package flows

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/expiry"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const previewExample = "preview.yml"

// onPull runs the jobs for a pull request's event.
func (r *exampleRunner) onPull(pr *pull, e event, isClosed bool) {
	r.Helper()
	r.expressions["github.event.number"] = strconv.Itoa(pr.number)
	r.expressions["github.event.action == 'closed'"] = strconv.FormatBool(isClosed)
	r.trigger(e)
}

func previewState(pr *pull) string { return fmt.Sprintf("%d.tfstate", pr.number) }

func TestThePreviewExampleSweepsWhatIsExpiredOrAbandoned(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "terraform")
	example := readExamples(t)[previewExample]
	runner := newExampleRunner(w, example)
	w.github.DefineLabel(expiry.LabelName)
	w.commit(files{
		"envs/preview/main.tf":      w.root("unused", `variable "suffix" {}`, data("app", "app")),
		"envs/preview/tfwarden.yml": `guard: {disposable: ["*"]}`,
	})
	deploy := func(name string) *pull {
		pr := w.open(files{"envs/preview/" + name + ".tf": data(name, "only in the pull request")})
		runner.onPull(pr, pr.event(), false)
		contains(w, w.stateOf(previewState(pr)), name)
		return pr
	}

	expired := deploy("expired")
	w.github.Advance(48 * time.Hour)
	abandoned := deploy("abandoned")
	live := deploy("live")
	w.github.Close(abandoned.number) // with conflicts, so that no run starts
	w.github.AddLabels(expired.number, "tfwarden:changes")
	planComment := w.github.Comments(expired.number)[0]
	liveComments := w.github.Comments(live.number)
	w.github.Advance(25 * time.Hour)

	runner.trigger(w.onSchedule())
	testkit.Equal(t, runner.expressions["needs.expired.outputs.count"], "2")
	for _, pr := range []*pull{expired, abandoned} {
		lacks(w, w.stateOf(previewState(pr)), "terraform_data")
		contains(w, pr.environment().Body, "`preview`, a temporary environment of `author`, was torn down at 2025-01-09 10:00 UTC")
		testkit.Equal(t, w.backend.Locked(previewState(pr)), false)
	}
	testkit.Equal(t, w.github.Comments(expired.number)[0], planComment)
	testkit.Equal(t, w.github.Labels(expired.number), []string{"tfwarden:changes"})
	testkit.Equal(t, len(w.github.Labels(abandoned.number)), 0)
	contains(w, w.stateOf(previewState(live)), "live", "app")
	testkit.Equal(t, w.github.Comments(live.number), liveComments)
	testkit.Equal(t, w.github.Labels(live.number), []string{expiry.LabelName})

	runner.onPull(live, live.closedByMerge(live.merge()), true)
	lacks(w, w.stateOf(previewState(live)), "terraform_data")
	runner.trigger(w.onSchedule())
	testkit.Equal(t, runner.expressions["needs.expired.outputs.matrix"], `{"include":[]}`)
	for _, job := range example.jobs {
		wantNoSparePermission(t, job, false, runner.requests[job.name])
	}
}
