package flows

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/cli"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// step is one run of the action.
type step struct {
	*testing.T
	workspace string
	env       []string
	runner    string // the folder of the runner's files

	status  int
	log     string
	summary string
	outputs map[string]string

	requests      []fakegithub.Request
	alertRequests []string
}

// prepare sets up a step in a workspace, as the runner would.
func (w *world) prepare(workspace string, e event, inputs with) *step {
	w.Helper()
	s := &step{T: w.T, workspace: workspace, runner: w.TempDir()}
	w.write(s.runner, files{"event.json": e.payload})
	given := map[string]string{"INPUT_GITHUB-TOKEN": fakegithub.Token, "INPUT_TOOL": w.tool}
	for name, text := range inputs {
		given["INPUT_"+strings.ToUpper(name)] = text
	}
	s.env = environ(w.env, w.github.Env(), given, map[string]string{
		"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": e.name, "GITHUB_SHA": e.sha, "GITHUB_REF": e.ref,
		"GITHUB_RUN_ID": "7", "GITHUB_ACTOR": "author", "GITHUB_WORKSPACE": workspace, "RUNNER_TEMP": w.TempDir(),
		"GITHUB_EVENT_PATH": filepath.Join(s.runner, "event.json"), "GITHUB_OUTPUT": filepath.Join(s.runner, "output"),
		"GITHUB_STEP_SUMMARY": filepath.Join(s.runner, "summary"), "TOOL_CALLS": filepath.Join(s.runner, "tool-calls"),
	}, e.env)
	return s
}

// run runs the action on a fresh runner.
func (w *world) run(e event, inputs with) *step {
	w.Helper()
	return w.runIn(w.checkout(e.sha), e, inputs)
}

func (w *world) runIn(workspace string, e event, inputs with) *step {
	w.Helper()
	s := w.prepare(workspace, e, inputs)
	requestsBefore := len(w.github.Requests())
	var log bytes.Buffer
	s.status = cli.Run(context.Background(), cli.Process{Environ: s.env, Stdout: &log, Stderr: &log, Now: w.github.Now, HTTP: w.http})
	s.log = log.String()
	s.requests = w.github.Requests()[requestsBefore:]
	if w.alerts != nil {
		s.alertRequests = w.alerts.TakeRequests()
	}
	s.collect()
	return s
}

// collect reads the runner's files as the runner does.
func (s *step) collect() {
	s.Helper()
	summary, _ := os.ReadFile(filepath.Join(s.runner, "summary"))
	output, _ := os.ReadFile(filepath.Join(s.runner, "output"))
	s.summary = string(summary)
	s.outputs = map[string]string{}
	for line := range strings.Lines(string(output)) {
		name, text, ok := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		if !ok {
			s.Fatalf("the runner would refuse this output line: %q", line)
		}
		s.outputs[name] = text
	}
}

// want checks the exit status and outputs, given as name=value.
func (s *step) want(status int, outputs ...string) *step {
	s.Helper()
	if s.status != status {
		s.Fatalf("exit status %d, want %d\n%s", s.status, status, s.log)
	}
	for _, pair := range outputs {
		name, text, _ := strings.Cut(pair, "=")
		if got, ok := s.outputs[name]; !ok || got != text {
			s.Fatalf("output %s is %q, want %q\n%s", name, got, text, s.log)
		}
	}
	return s
}

func (s *step) passes(outputs ...string) *step {
	s.Helper()
	return s.want(0, append(outputs, "verdict=passed", "failure-reason=")...)
}

func (s *step) isDenied(outputs ...string) *step {
	s.Helper()
	return s.want(3, append(outputs, "verdict=denied", "failure-reason=denied")...)
}

func (s *step) fails(reason string) *step {
	s.Helper()
	return s.want(1, "exitcode=1", "verdict=error", "failure-reason="+reason)
}

// says checks that the summary and the log both have the texts, marks aside.
func (s *step) says(texts ...string) *step {
	s.Helper()
	unmark := strings.NewReplacer("`", "", "<code>", "", "</code>", "").Replace
	contains(s, unmark(s.summary), texts...)
	contains(s, unmark(s.log), texts...)
	return s
}

// shown is everything that the step made public, but for GitHub's API. The
// runner does not print the masks that it is given.
func (s *step) shown() string {
	s.Helper()
	var b strings.Builder
	for line := range strings.Lines(s.log) {
		if !strings.HasPrefix(line, "::add-mask::") {
			b.WriteString(line)
		}
	}
	return b.String() + s.summary + testkit.Read(s, filepath.Join(s.runner, "output")) +
		testkit.Read(s, filepath.Join(s.workspace, s.outputs["report-path"]))
}

func contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Fatalf("missing %q in:\n%.6000s", want, text)
		}
	}
}

func lacks(t testing.TB, text string, unwanted ...string) {
	t.Helper()
	for _, bad := range unwanted {
		if i := strings.Index(text, bad); i >= 0 {
			t.Fatalf("found %q in:\n%s", bad, text[max(0, i-400):min(len(text), i+400)])
		}
	}
}

// sent is everything that was written to GitHub.
func (w *world) sent() string {
	var b strings.Builder
	for _, request := range w.github.Writes() {
		b.WriteString(request.Body)
	}
	return b.String()
}
