//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

// A trigger is an event and the workflow that it starts.
type trigger struct {
	event    string
	payload  any // marshalled to JSON
	workflow string
	env      []string // NAME=VALUE for every step; wins over the defaults
	secrets  []string // NAME=VALUE; GITHUB_TOKEN is always there
}

// An outcome is what a workflow run left in act's log.
type outcome struct {
	status int // act's exit status: 1 when a job failed
	log    string
	steps  map[string]step // by the step's id
}

type step struct {
	result  string // success or failure; empty when skipped
	log     string // what the step printed, without workflow commands
	summary string
	outputs map[string]string
}

// pullRequestEvent is the payload for a pull request from the current branch into main.
func (r *repo) pullRequestEvent(action string, number int) map[string]any {
	r.t.Helper()
	payload := r.event()
	side := func(branch string) map[string]any {
		return map[string]any{"ref": branch, "sha": r.git("rev-parse", branch), "repo": payload["repository"]}
	}
	payload["action"] = action
	payload["number"] = number
	payload["pull_request"] = map[string]any{
		"number": number,
		"state":  "open",
		"user":   payload["sender"],
		"head":   side(r.git("branch", "--show-current")),
		"base":   side("main"),
	}
	return payload
}

// event is the part of the payload that all events share.
func (r *repo) event() map[string]any {
	return map[string]any{
		"repository": map[string]any{"full_name": r.github.Repository, "default_branch": "main"},
		"sender":     map[string]any{"login": "author"},
	}
}

// act runs a workflow on a copy of the working tree, ignored files included. Nothing that it writes comes back.
// The run's log is printed when the test fails.
func (r *repo) act(tr trigger) outcome {
	r.t.Helper()
	payload, err := json.Marshal(tr.payload)
	must(r.t, err)
	dir := r.t.TempDir()
	eventFile := filepath.Join(dir, "event.json")
	workflowFile := filepath.Join(dir, r.id+".yml")
	must(r.t, os.WriteFile(eventFile, payload, 0o644))
	must(r.t, os.WriteFile(workflowFile, []byte(tr.workflow), 0o644))

	// The image has bash, so it also serves as the runner for "run" steps.
	args := []string{
		tr.event, "--eventpath", eventFile, "--workflows", workflowFile, "--platform", "ubuntu-latest=" + image(r.t),
		"--json", "--rm", "--pull=false", "--use-gitignore=false", "--container-daemon-socket", "-",
		"--no-cache-server", "--artifact-server-addr", "127.0.0.1",
		"--secret", "GITHUB_TOKEN=" + fakegithub.Token,
	}
	for name, value := range r.github.Env() {
		args = append(args, "--env", name+"="+value)
	}
	for _, pair := range append(r.toolEnv(), tr.env...) {
		args = append(args, "--env", pair)
	}
	for _, pair := range tr.secrets {
		args = append(args, "--secret", pair)
	}
	cmd := r.command(projectPath(r.t, ".tools/bin/act"), args...)
	cmd.Env = append(cmd.Env, "DOCKER_HOST="+os.Getenv("DOCKER_HOST"), "ACT_DISABLE_VERSION_CHECK=1")
	// Interrupted, act removes its containers.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 30 * time.Second

	raw, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(r.t, err)
	}
	out := readLog(raw)
	out.status = cmd.ProcessState.ExitCode()
	r.t.Cleanup(func() {
		if r.t.Failed() {
			r.t.Logf("act %s exited with status %d:\n%s", tr.event, out.status, out.log)
		}
	})
	return out
}

// readLog reads act's JSON lines. Any other line, such as its final error, goes to the log as it is.
func readLog(raw []byte) outcome {
	var log strings.Builder
	steps := map[string]step{}
	for line := range bytes.Lines(raw) {
		var entry struct {
			Msg, StepResult, Command, Name, Arg, Content string

			StepID    []string
			RawOutput bool `json:"raw_output"`
		}
		if json.Unmarshal(line, &entry) != nil {
			log.Write(line)
			continue
		}
		text := strings.TrimSuffix(entry.Msg, "\n") + "\n"
		log.WriteString(text)
		if len(entry.StepID) == 0 {
			continue
		}
		s, seen := steps[entry.StepID[0]]
		if !seen {
			s.outputs = map[string]string{}
		}
		switch {
		case entry.RawOutput:
			s.log += text
		case entry.StepResult != "":
			s.result = entry.StepResult
		case entry.Command == "summary":
			s.summary += entry.Content
		case entry.Command == "set-output":
			s.outputs[entry.Name] = entry.Arg
		}
		steps[entry.StepID[0]] = s
	}
	return outcome{log: log.String(), steps: steps}
}

// image names the image under test.
func image(t *testing.T) string {
	t.Helper()
	name := os.Getenv("TFWARDEN_E2E_IMAGE")
	if name == "" {
		t.Fatal(`TFWARDEN_E2E_IMAGE is not set; run these tests with "make e2e"`)
	}
	return name
}
