package actions

import (
	"cmp"
	"encoding/json"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// payload is what we read of the webhook payload that started the run.
type payload struct {
	Action      string `json:"action"`
	Number      int    `json:"number"`
	Before      string `json:"before"`
	Schedule    string `json:"schedule"`
	PullRequest *struct {
		Number int
		Merged bool
		Head   struct {
			SHA, Ref string
			Repo     struct {
				FullName string `json:"full_name"`
			}
		}
		Base struct{ Ref, SHA string }
	} `json:"pull_request"`
	Issue struct {
		Number      int
		PullRequest *struct{} `json:"pull_request"`
	}
	Comment struct {
		ID   int64
		Body string
		User struct{ Login string }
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

func readEvent(path string) (*payload, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var event payload
	if err := json.Unmarshal(data, &event); err != nil {
		return nil, err
	}
	return &event, nil
}

// fillFrom sets the fields that only the payload gives.
func (w *Workflow) fillFrom(event *payload) {
	w.DefaultBranch = event.Repository.DefaultBranch
	w.Schedule = event.Schedule
	if w.Event == "issue_comment" {
		w.Comment = Comment{
			ID:     event.Comment.ID,
			On:     event.Issue.Number,
			Author: event.Comment.User.Login,
			Body:   event.Comment.Body,
			IsNew:  event.Action == "created",
		}
	}
	switch {
	case event.PullRequest != nil:
		w.PullRequest = cmp.Or(event.PullRequest.Number, event.Number)
		w.HeadSHA = event.PullRequest.Head.SHA
		w.HeadRef = event.PullRequest.Head.Ref
		w.HeadRepository = cmp.Or(event.PullRequest.Head.Repo.FullName, w.Repository)
		w.Closed = event.Action == "closed"
		w.Merged = event.PullRequest.Merged
		w.BaseRef = cmp.Or(event.PullRequest.Base.Ref, w.BaseRef)
		w.BaseSHA = event.PullRequest.Base.SHA
	case event.Issue.PullRequest != nil:
		w.PullRequest = event.Issue.Number
	case w.Event == "merge_group":
		w.BaseRef = strings.TrimPrefix(event.MergeGroup.BaseRef, "refs/heads/")
		w.BaseSHA = event.MergeGroup.BaseSHA
		if m := queuedPullRequest.FindStringSubmatch(event.MergeGroup.HeadRef); m != nil {
			w.PullRequest, _ = strconv.Atoi(m[1])
		}
	case w.Event == "push" && strings.Trim(event.Before, "0") != "": // all zeros for a new branch
		w.BaseSHA = event.Before
	}
}
