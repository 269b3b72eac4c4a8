package histories

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/tfwarden/tfwarden/internal/cli"
	"github.com/tfwarden/tfwarden/internal/httpx"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

var showLogs = flag.Bool("logs", false, "put each job's debug log into the story")

const planKey = "c2VlZGVkIGhpc3RvcmllcyBuZWVkIG5vIHNlY3JldCBrZXk="

// step runs the action as the runner would, keeps its report in the job, and says whether it passed.
func (w *world) step(j *job, m mishap) bool {
	w.github.Advance(10 * time.Minute) // few enough jobs an hour for the token's budget of requests
	w.clone = nextClone(w.setting.clone, w.clone, w.graph, j)
	process := w.machine.checkOut(w.clone, m)
	eventFile := filepath.Join(w.temp, "event.json")
	must(w.t, os.WriteFile(eventFile, []byte(w.payload(j)), 0o644))

	var log bytes.Buffer
	process.Environ = slices.Concat(process.Environ, w.inputs(j), w.runnerVariables(j, process.Dir, eventFile))
	process.Stdout = &log
	process.Stderr = &log
	process.Now = w.github.Now
	process.HTTP = httpx.Policy{Pace: testkit.NoWait, Transport: w.github.Transport()}
	status := cli.Run(w.t.Context(), process)
	if *showLogs {
		w.story = append(w.story, log.String())
	}

	reports, err := filepath.Glob(filepath.Join(process.Dir, "tfwarden-reports", "*.json"))
	if err != nil || len(reports) != 1 {
		w.t.Fatalf("%s\nThen %s leaves %d reports:\n%s", w, j, len(reports), &log)
	}
	data, err := os.ReadFile(reports[0])
	must(w.t, err)
	must(w.t, os.Remove(reports[0]))
	j.report, err = result.Decode(data)
	must(w.t, err)
	return status == 0
}

func (w *world) inputs(j *job) []string {
	inputs := []string{"INPUT_GITHUB-TOKEN=" + fakegithub.Token}
	if j.event == pushEvent || j.event == commentEvent {
		inputs = append(inputs, "INPUT_COMMAND=apply")
	}
	if w.setting.planKey {
		inputs = append(inputs, "INPUT_PLAN-KEY="+planKey)
	}
	switch {
	case j.event == commentEvent, j.order.inputs["roots"] != "", j.order.inputs["working-directory"] != "": // recover.yml names no root
	case w.setting.layout == singleRoot:
		inputs = append(inputs, "INPUT_WORKING-DIRECTORY="+j.commit.code.dirs[rootIDs[0]])
	default:
		inputs = append(inputs, "INPUT_ROOTS=changed")
	}
	return append(inputs, j.order.variables()...)
}

func (w *world) runnerVariables(j *job, workspace, eventFile string) []string {
	variables := []string{
		"GITHUB_ACTIONS=true",
		"GITHUB_ACTOR=author",
		"GITHUB_EVENT_NAME=" + j.event,
		"GITHUB_EVENT_PATH=" + eventFile,
		"GITHUB_SHA=" + j.commit.sha,
		"GITHUB_RUN_ID=" + strconv.FormatInt(j.id, 10),
		"GITHUB_RUN_ATTEMPT=" + strconv.Itoa(j.attempt),
		"GITHUB_WORKSPACE=" + workspace,
		"RUNNER_TEMP=" + w.temp,
		"TMPDIR=" + w.temp,
	}
	for name, text := range w.github.Env() {
		variables = append(variables, name+"="+text)
	}
	if *showLogs {
		variables = append(variables, "RUNNER_DEBUG=1")
	}
	if j.event == pullEvent {
		return append(variables, fmt.Sprintf("GITHUB_REF=refs/pull/%d/merge", j.pull.number), "GITHUB_BASE_REF="+j.target)
	}
	return append(variables, "GITHUB_REF=refs/heads/"+j.branch())
}

func (w *world) payload(j *job) string {
	const repository = `"repository":{"default_branch":"main"}`
	switch j.event {
	case pushEvent:
		const push = `{"ref":"refs/heads/main","before":%q,"after":%q,"forced":%t,%s}`
		return fmt.Sprintf(push, j.base.sha, j.commit.sha, !j.commit.history[j.base], repository)
	case manualEvent:
		return fmt.Sprintf(`{"ref":"refs/heads/main",%s}`, repository)
	case commentEvent:
		const comment = `{"action":"created","issue":{"number":%d,"pull_request":{}},"comment":{"id":%d,"body":%q,"user":{"login":%q}},%s}`
		return fmt.Sprintf(comment, j.remark.order.thread, j.remark.id, j.remark.order.line, j.remark.author, repository)
	case groupEvent:
		const group = `{"merge_group":{"head_ref":"refs/heads/%s","head_sha":%q,"base_ref":"refs/heads/main","base_sha":%q},%s}`
		return fmt.Sprintf(group, j.branch(), j.commit.sha, j.base.sha, repository)
	}
	const pull = `{"number":%d,"pull_request":{"number":%[1]d,"head":{"sha":%q},"base":{"ref":%q,"sha":%q}},%s}`
	return fmt.Sprintf(pull, j.pull.number, j.head.sha, j.target, j.base.sha, repository)
}
