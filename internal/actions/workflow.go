// Package actions speaks the protocol of the GitHub Actions runner: the event,
// outputs, the job summary, annotations and masks.
package actions

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// Workflow is where in GitHub a run takes place. Outside a workflow, Active is
// false and at most the repository and its URLs are set.
type Workflow struct {
	Active bool
	Act    bool // it runs under act, on a developer's machine

	Repository, ServerURL, APIURL, GraphQLURL string

	Event, Actor, SHA, Ref string
	RunID                  int64
	Workspace, Temp        string

	DefaultBranch string
	Schedule      string // the cron line that fired
	PullRequest   int    // the pull request that the event is about
	HeadSHA       string // its head, where the event says
	Merged        bool   // it is merged
	BaseRef       string // the branch that it or the merge group goes into
	BaseSHA       string // a merge group's base, or the commit before a push

	outputFile, summaryFile string
}

type payload struct {
	Number      int    `json:"number"`
	Before      string `json:"before"`
	Schedule    string `json:"schedule"`
	PullRequest *struct {
		Number int
		Merged bool
		Head   struct{ SHA string }
		Base   struct{ Ref, SHA string }
	} `json:"pull_request"`
	Issue struct {
		Number      int
		PullRequest *struct{} `json:"pull_request"`
	}
	MergeGroup struct {
		HeadRef string `json:"head_ref"`
		BaseRef string `json:"base_ref"`
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	}
}

var queuedPullRequest = regexp.MustCompile(`/pr-(\d+)-[0-9a-f]+$`)

// Read reads the runner's variables and the event. With an error the Workflow
// is still good for reporting it.
func Read(getenv func(string) string) (*Workflow, error) {
	w := &Workflow{
		Active:     getenv("GITHUB_ACTIONS") == "true",
		Repository: getenv("GITHUB_REPOSITORY"),
		ServerURL:  cmp.Or(getenv("GITHUB_SERVER_URL"), "https://github.com"),
		APIURL:     getenv("GITHUB_API_URL"),
		GraphQLURL: getenv("GITHUB_GRAPHQL_URL"),
	}
	if !w.Active {
		return w, nil
	}
	w.Act = getenv("ACT") == "true"
	w.Event, w.Actor, w.SHA, w.Ref = getenv("GITHUB_EVENT_NAME"), getenv("GITHUB_ACTOR"), getenv("GITHUB_SHA"), getenv("GITHUB_REF")
	w.RunID, _ = strconv.ParseInt(getenv("GITHUB_RUN_ID"), 10, 64) // without one there is only no link
	w.Workspace, w.Temp = getenv("GITHUB_WORKSPACE"), getenv("RUNNER_TEMP")
	w.outputFile, w.summaryFile = getenv("GITHUB_OUTPUT"), getenv("GITHUB_STEP_SUMMARY")
	w.BaseRef = getenv("GITHUB_BASE_REF")

	path := getenv("GITHUB_EVENT_PATH")
	if path == "" {
		return w, nil
	}
	var p payload
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	if err != nil {
		return w, fmt.Errorf("read the event that `GITHUB_EVENT_PATH` names: %w. It must be a JSON file", err)
	}
	w.take(&p)
	return w, nil
}

func (w *Workflow) take(p *payload) {
	w.DefaultBranch, w.Schedule = p.Repository.DefaultBranch, p.Schedule
	switch {
	case p.PullRequest != nil:
		w.PullRequest, w.HeadSHA = cmp.Or(p.PullRequest.Number, p.Number), p.PullRequest.Head.SHA
		w.Merged = p.PullRequest.Merged
		w.BaseRef, w.BaseSHA = cmp.Or(p.PullRequest.Base.Ref, w.BaseRef), p.PullRequest.Base.SHA
	case p.Issue.PullRequest != nil:
		w.PullRequest = p.Issue.Number
	case w.Event == "merge_group":
		w.BaseRef, w.BaseSHA = strings.TrimPrefix(p.MergeGroup.BaseRef, "refs/heads/"), p.MergeGroup.BaseSHA
		if m := queuedPullRequest.FindStringSubmatch(p.MergeGroup.HeadRef); m != nil {
			w.PullRequest, _ = strconv.Atoi(m[1])
		}
	case w.Event == "push" && strings.Trim(p.Before, "0") != "":
		w.BaseSHA = p.Before
	}
}

// Branch is the branch that the run is on, or "" for a tag or a pull request.
func (w *Workflow) Branch() string {
	if branch, ok := strings.CutPrefix(w.Ref, "refs/heads/"); ok {
		return branch
	}
	return ""
}

// RunURL is the page of this run, or "".
func (w *Workflow) RunURL() string {
	if w.Repository == "" || w.RunID == 0 {
		return ""
	}
	return fmt.Sprintf("%s/%s/actions/runs/%d", strings.TrimSuffix(w.ServerURL, "/"), w.Repository, w.RunID)
}
