package flows

import (
	"net/http"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/fakealerts"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// exampleRunner stands in for GitHub's runner: it runs the tfwarden steps of a workflow, and carries outputs and
// artifacts between them.
type exampleRunner struct {
	*world
	example     example
	expressions map[string]string
	artifacts   files
	refusals    *refusalLog
	requests    map[string][]fakegithub.Request // by job
}

func newExampleRunner(w *world, e example) *exampleRunner {
	w.alerts = fakealerts.New(w)
	refusals := &refusalLog{next: http.DefaultTransport}
	w.http.Transport = refusals
	return &exampleRunner{
		world:    w,
		example:  e,
		refusals: refusals,
		requests: map[string][]fakegithub.Request{},
		expressions: map[string]string{
			"secrets.TFWARDEN_PLAN_KEY":       planKey,
			"secrets.TFWARDEN_PREVIEW_KEY":    planKey,
			"secrets.SLACK_WEBHOOK":           w.alerts.Webhook,
			"secrets.PAGERDUTY_KEY":           fakealerts.RoutingKey,
			"github.event.number":             "1",
			"github.event.action == 'closed'": "false",
			"matrix.name":                     "prod",
		},
	}
}

// trigger runs the jobs that an event starts, if any.
func (r *exampleRunner) trigger(e event) {
	r.Helper()
	r.artifacts = files{}
	for _, job := range r.example.jobs {
		switch {
		case !r.example.starts(r.T, job, e.name):
		case job.Strategy.Matrix.Value == "${{ fromJSON(needs.expired.outputs.matrix) }}":
			r.runMatrix(job, e, r.expressions["needs.expired.outputs.matrix"])
		default:
			r.runJob(job, e)
		}
	}
}

func (r *exampleRunner) runMatrix(job exampleJob, e event, matrix string) {
	r.Helper()
	var parsed struct{ Include []map[string]string }
	testkit.NoError(r, yaml.Unmarshal([]byte(matrix), &parsed)) // JSON, with its numbers as text
	for _, values := range parsed.Include {
		for name, text := range values {
			r.expressions["matrix."+name] = text
		}
		r.runJob(job, e)
	}
}

func (r *exampleRunner) runJob(job exampleJob, e event) {
	r.Helper()
	r.Logf("job %s on %s", job.name, e.name)
	workspace := r.checkout(e.sha)
	for _, step := range job.Steps {
		switch comparison := eventCondition.FindStringSubmatch(step.If); {
		case comparison != nil && (comparison[1] == "==") != (comparison[2] == e.name):
		case step.isTfwarden():
			r.runStep(job, step, workspace, e)
		case strings.HasPrefix(step.Run, "tflint "), strings.HasPrefix(step.Run, "trivy "):
			r.scan(workspace, step.Run)
		case strings.HasPrefix(step.Uses, "actions/upload-artifact@"):
			r.upload(workspace, r.expand(step.With["path"]))
		case strings.HasPrefix(step.Uses, "actions/download-artifact@"):
			r.write(filepath.Join(workspace, step.With["path"]), r.artifacts)
		}
	}
	for name, text := range job.Outputs {
		r.expressions["needs."+job.name+".outputs."+name] = r.expand(text)
	}
}

func (r *exampleRunner) upload(workspace, file string) {
	r.Helper()
	if file != "" {
		r.artifacts[filepath.Base(file)] = testkit.Read(r, filepath.Join(workspace, file))
	}
}

func (r *exampleRunner) runStep(job exampleJob, step exampleStep, workspace string, e event) {
	r.Helper()
	s := r.runIn(workspace, e, r.inputs(step, r.tokenFor(job))).passes()
	run, err := result.Decode([]byte(testkit.Read(r, filepath.Join(workspace, s.outputs["report-path"]))))
	if err != nil {
		r.Fatal(err)
	}
	refused := r.refusals.take()
	if len(run.Warnings) > 0 || len(refused) > 0 {
		r.Fatalf("the step warns %q, and GitHub refused %q\n%s", run.Warnings, refused, s.log)
	}
	r.requests[job.name] = append(r.requests[job.name], s.requests...)
	r.expressions["steps."+step.ID+".outputs.errored-state"] = ""
	for name, text := range s.outputs {
		r.expressions["steps."+step.ID+".outputs."+name] = text
	}
}

func (r *exampleRunner) tokenFor(job exampleJob) string {
	token := "token-of-the-job-" + job.name
	r.github.AddToken(token, fakegithub.Grant{Login: fakegithub.Bot, Permissions: job.Permissions})
	return token
}

// inputs is the step's own `with`, but for what would need a cloud or PagerDuty itself.
func (r *exampleRunner) inputs(step exampleStep, token string) with {
	r.Helper()
	inputs := with{"github-token": token, "tool": ""}
	for name, text := range step.With {
		inputs[name] = r.expand(text)
	}
	delete(inputs, "expect-identity")
	if key, isS3 := strings.CutPrefix(inputs["backend-config"], "key="); isS3 { // its name for the state's address
		inputs["backend-config"] = r.backendConfig(path.Base(key))
	}
	if inputs["pagerduty-key"] != "" {
		inputs["pagerduty-url"] = r.alerts.PagerDutyURL
	}
	return inputs
}

var expressionPattern = regexp.MustCompile(`\$\{\{ .*? \}\}`)

func (r *exampleRunner) expand(text string) string {
	r.Helper()
	return expressionPattern.ReplaceAllStringFunc(text, func(expression string) string {
		value, known := r.expressions[strings.Trim(expression, "${ }")]
		if !known {
			r.Fatalf("%s has no value: add it to the table in newExampleRunner", expression)
		}
		return value
	})
}

// refusalLog notes each 403, since a step may do without an answer and say nothing.
type refusalLog struct {
	next    http.RoundTripper
	mu      sync.Mutex
	refused []string
}

func (l *refusalLog) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := l.next.RoundTrip(req)
	if err == nil && resp.StatusCode == http.StatusForbidden {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.refused = append(l.refused, req.Method+" "+req.URL.Path)
	}
	return resp, err
}

func (l *refusalLog) take() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	refused := l.refused
	l.refused = nil
	return refused
}
