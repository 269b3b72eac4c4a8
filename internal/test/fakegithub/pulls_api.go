package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"
)

const maxPullRequestFiles = 3000

// versionWithMergeCommit is the one version of the API whose pull requests have a merge_commit_sha.
const versionWithMergeCommit = "2022-11-28"

func (s *Server) onPull(next func(call, *issue) reply) handler {
	return s.onIssue(func(c call, found *issue) reply {
		if found.pull == nil {
			return notFound()
		}
		return next(c, found)
	})
}

func (s *Server) getPull(c call, found *issue) reply {
	encoded := s.lookUp(c, found)
	encoded.Merged = new(encoded.MergedAt != nil)
	return ok(encoded)
}

// listPulls uses up no lag.
func (s *Server) listPulls(c call) reply {
	query := c.URL.Query()
	state := cmp.Or(query.Get("state"), "open")
	var matching []*issue
	for _, found := range s.byNumber() {
		if found.pull == nil {
			continue
		}
		inState := state == "all" || state == found.state()
		intoBase := !query.Has("base") || query.Get("base") == found.pull.baseRef
		if inState && intoBase {
			matching = append(matching, found)
		}
	}
	direction := "desc"
	if query.Get("sort") == "updated" {
		direction = "asc"
		slices.SortStableFunc(matching, func(a, b *issue) int { return a.updatedAt.Compare(b.updatedAt) })
	}
	if cmp.Or(query.Get("direction"), direction) == "desc" {
		slices.Reverse(matching)
	}
	list := []pullJSON{}
	for _, found := range page(c, matching) {
		list = append(list, s.pullJSON(c, found))
	}
	return ok(list)
}

// listPullsOfCommit gives only merged pull requests for a commit that one of them brought, and otherwise open ones too.
func (s *Server) listPullsOfCommit(c call) reply {
	sha := c.PathValue("sha")
	var landed, holding []*issue
	for _, found := range s.byNumber() {
		pull := found.pull
		if pull == nil {
			continue
		}
		merged := !pull.mergedAt.IsZero()
		switch {
		case merged && (sha == pull.mergeSHA || slices.Contains(pull.brought, sha)):
			landed = append(landed, found)
		case (merged || !found.Closed) && (sha == pull.headSHA || slices.Contains(s.history.Commits(pull.baseSHA, pull.headSHA), sha)):
			holding = append(holding, found)
		}
	}
	if len(landed) > 0 {
		holding = landed
	}
	var list []pullJSON
	for _, found := range holding {
		if found.pull.lag.Missing > 0 {
			found.pull.lag.Missing--
			continue
		}
		list = append(list, s.lookUp(c, found))
	}
	return ok(page(c, list))
}

func (s *Server) listPullFiles(c call, found *issue) reply {
	if s.diffsTooLarge {
		return diffTooLarge()
	}
	files := found.pull.files
	if files == nil && s.hasCommits {
		var err error
		files, err = s.history.Changes(found.pull.baseSHA, found.pull.headSHA)
		if err != nil {
			return failure(http.StatusUnprocessableEntity, err.Error())
		}
	}
	return ok(page(c, files[:min(len(files), maxPullRequestFiles)]))
}

func listReviews(c call, found *issue) reply { return ok(page(c, found.pull.reviews)) }

type reviewJSON struct {
	ID          int64     `json:"id"`
	User        userJSON  `json:"user"`
	State       string    `json:"state"`
	SubmittedAt time.Time `json:"submitted_at,omitzero"`
}

type pullJSON struct {
	Number    int         `json:"number"`
	NodeID    string      `json:"node_id"`
	User      userJSON    `json:"user"`
	Title     string      `json:"title"`
	Body      *string     `json:"body"`
	Draft     bool        `json:"draft"`
	URL       string      `json:"html_url"`
	State     string      `json:"state"`
	Labels    []labelJSON `json:"labels"`
	Head      refJSON     `json:"head"`
	Base      refJSON     `json:"base"`
	MergeSHA  **string    `json:"merge_commit_sha,omitempty"` // absent, null or a commit
	CreatedAt time.Time   `json:"created_at"`
	UpdatedAt time.Time   `json:"updated_at"`
	ClosedAt  *time.Time  `json:"closed_at"`
	MergedAt  *time.Time  `json:"merged_at"`
	Merged    *bool       `json:"merged,omitempty"` // never in a list
}

type refJSON struct {
	Ref        string          `json:"ref,omitempty"`
	SHA        string          `json:"sha"`
	Repository *repositoryJSON `json:"repo,omitempty"`
}

// lookUp encodes a pull request, and uses up one lookup of its lag.
func (s *Server) lookUp(c call, found *issue) pullJSON {
	encoded := s.pullJSON(c, found)
	found.pull.lag.NullMergeCommit = max(found.pull.lag.NullMergeCommit-1, 0)
	return encoded
}

func (s *Server) pullJSON(c call, found *issue) pullJSON {
	pull := found.pull
	encoded := pullJSON{
		Number:    found.Number,
		NodeID:    fmt.Sprintf("PR_%d", found.Number),
		User:      user(found.Author),
		Title:     fmt.Sprintf("Change %d", found.Number),
		URL:       found.URL,
		State:     found.state(),
		Labels:    found.labelsJSON(),
		Head:      refJSON{Ref: fmt.Sprintf("change-%d", found.Number), SHA: pull.headSHA, Repository: s.repositoryJSON()},
		Base:      refJSON{Ref: pull.baseRef, SHA: pull.baseSHA, Repository: s.repositoryJSON()},
		CreatedAt: found.CreatedAt,
		UpdatedAt: found.updatedAt,
		ClosedAt:  orNull(found.ClosedAt),
		MergedAt:  orNull(pull.mergedAt),
	}
	mergeSHA := orNull(pull.mergeSHA)
	if pull.lag.NullMergeCommit > 0 {
		mergeSHA = nil
	}
	if c.Header.Get("X-GitHub-Api-Version") == versionWithMergeCommit {
		encoded.MergeSHA = &mergeSHA
	}
	return encoded
}
