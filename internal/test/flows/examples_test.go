package flows

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

// Each workflow sees one change through a pull request, the merge queue and the merge, and then runs on its schedule
// and by hand.
func TestExamplesRunUnderTheirOwnPermissions(t *testing.T) {
	t.Parallel()
	for name, example := range inOrder(readExamples(t)) {
		if name == recoverExample || name == previewExample { // each has a story of its own
			continue
		}
		t.Run(name, func(t *testing.T) {
			w := withOneTool(t)
			runner := newExampleRunner(w, example)
			pr := w.openExampleChange(example)
			runner.trigger(pr.event())
			runner.trigger(pr.inMergeQueue())
			if !slices.Contains(example.events, "pull_request") { // another workflow plans it
				pr.plan(with{"working-directory": example.rootDir(), "plan-key": planKey, "tool": "", "pr-labels": "false"}).passes()
			}

			w.github.AddRun(fakegithub.Run{ID: 6, HeadSHA: w.git("rev-parse", "main"), Conclusion: "success"})
			landed := pr.merge()
			w.github.AddRun(fakegithub.Run{ID: 7, HeadSHA: landed.sha})
			runner.trigger(landed)
			runner.trigger(w.on("schedule"))
			runner.trigger(w.on("workflow_dispatch"))

			for _, job := range example.jobs {
				requests, ran := runner.requests[job.name]
				if !ran {
					t.Errorf("no event ran the job %s", job.name)
				}
				wantNoSparePermission(t, job, example.starts(t, job, "push"), requests)
			}
		})
	}
}

// openExampleChange sets up the root that the workflow expects, and opens a pull request that adds to it.
func (w *world) openExampleChange(e example) *pull {
	w.Helper()
	dir := e.rootDir()
	w.commit(files{dir + "/main.tf": w.root("main"), configFile: fmt.Sprintf("roots: [{name: %s, path: %s}]", path.Base(dir), dir)})
	return w.open(files{dir + "/added.tf": data("added", "1")})
}

func (p *pull) inMergeQueue() event {
	p.Helper()
	return p.groupEvent(p.git("rev-parse", "main"), p.event().sha)
}

func (p *pull) groupEvent(base, group string) event {
	ref := fmt.Sprintf("refs/heads/gh-readonly-queue/main/pr-%d-%s", p.number, base)
	payload := fmt.Sprintf(
		`{"merge_group":{"head_ref":%q,"head_sha":%q,"base_ref":"refs/heads/main","base_sha":%q},"repository":{"default_branch":"main"}}`,
		ref, group, base)
	return event{name: "merge_group", sha: group, ref: ref, payload: payload}
}

func (p *pull) closedByMerge(landed event) event {
	p.Helper()
	payload := fmt.Sprintf(`{"action":"closed","number":%d,"repository":{"default_branch":"main"},
		"pull_request":{"number":%[1]d,"merged":true,"head":{"sha":%q},"base":{"ref":"main","sha":%q}}}`,
		p.number, p.git("rev-parse", p.branch), p.git("rev-parse", landed.sha+"^"))
	return event{name: "pull_request", sha: landed.sha, ref: "refs/heads/main", payload: payload}
}

// permissionUses says which request shows that a permission is needed. Reading contents and pull requests is left out:
// what needs those, such as a protected destroy, is not in every run.
var permissionUses = map[string]struct{ method, path string }{
	"actions: read":        {http.MethodGet, "/actions/"},
	"issues: read":         {http.MethodGet, "/acme/infra/issues"},
	"issues: write":        {http.MethodPost, "/acme/infra/labels"},
	"pull-requests: write": {http.MethodPost, "/issues/1/comments"},
}

func wantNoSparePermission(t *testing.T, job exampleJob, onPush bool, requests []fakegithub.Request) {
	t.Helper()
	unquestioned := []string{"contents: read", "pull-requests: read", "id-token: write"}
	if onPush {
		unquestioned = append(unquestioned, "actions: read")
	}
	for scope, level := range job.Permissions {
		permission := scope + ": " + level
		if slices.Contains(unquestioned, permission) {
			continue
		}
		use, known := permissionUses[permission]
		used := slices.ContainsFunc(requests, func(r fakegithub.Request) bool {
			return r.Method == use.method && strings.Contains(r.Path, use.path)
		})
		if !known || !used {
			t.Errorf("the job %s has `%s`, and does not use it", job.name, permission)
		}
	}
}

func TestExamplesHaveAnIDTokenWhereTheyLogIn(t *testing.T) {
	for name, example := range readExamples(t) {
		for _, job := range example.jobs {
			logsIn := slices.ContainsFunc(job.Steps, exampleStep.logsIn) || strings.Contains(example.text, "# Log in to your cloud here")
			if logsIn != (job.Permissions["id-token"] == "write") {
				t.Errorf("%s: the job %s logs in: %t, and has the permissions %v", name, job.name, logsIn, job.Permissions)
			}
		}
	}
}

func TestExamplesCanFindTheLastGreenRunOnAPush(t *testing.T) {
	for name, example := range readExamples(t) {
		for _, job := range example.jobs {
			if example.starts(t, job, "push") && job.Permissions["actions"] != "read" {
				t.Errorf("%s: the job %s lacks `actions: read`", name, job.name)
			}
		}
	}
}

// GitHub counts a skipped job as a passed check, and a queue waits in vain for a workflow that it does not start.
func TestExamplesGuardTheMergeQueue(t *testing.T) {
	guards := 0
	for name, example := range readExamples(t) {
		for _, job := range example.jobs {
			if !example.starts(t, job, "pull_request") || job.runsCommand("apply") { // a job that applies a pull request is a preview
				continue
			}
			guards++
			if !example.starts(t, job, "merge_group") {
				t.Errorf("%s: the job %s does not run in a merge queue", name, job.name)
			}
			if job.runsCommand("report") && !strings.HasPrefix(job.If, "always()") {
				t.Errorf("%s: the job %s is skipped when a job before it fails", name, job.name)
			}
		}
	}
	if guards == 0 {
		t.Error("no example guards pull requests")
	}
}
