package fakegithub

import (
	"net/http"
	"slices"
	"time"
)

const maxPullRequestFiles = 3000

func (s *Server) onPull(next func(call, *issue) reply) handler {
	return s.onIssue(func(c call, found *issue) reply {
		if found.pull == nil {
			return notFound()
		}
		return next(c, found)
	})
}

func (s *Server) getPull(_ call, found *issue) reply {
	encoded := found.lookUp()
	encoded.Merged = new(encoded.MergedAt != nil)
	return ok(encoded)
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
		list = append(list, found.lookUp())
	}
	return ok(page(c, list))
}

func (s *Server) listPullFiles(c call, found *issue) reply {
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
	Number   int         `json:"number"`
	User     userJSON    `json:"user"`
	URL      string      `json:"html_url"`
	State    string      `json:"state"`
	Labels   []labelJSON `json:"labels"`
	Head     refJSON     `json:"head"`
	Base     refJSON     `json:"base"`
	MergeSHA *string     `json:"merge_commit_sha"`
	MergedAt *time.Time  `json:"merged_at"`
	Merged   *bool       `json:"merged,omitempty"` // never in a list
}

type refJSON struct {
	Ref string `json:"ref,omitempty"`
	SHA string `json:"sha"`
}

// lookUp encodes a pull request, and uses up one lookup of its lag.
func (i *issue) lookUp() pullJSON {
	pull := i.pull
	encoded := pullJSON{
		Number: i.Number, User: userJSON{Login: i.Author}, URL: i.URL, State: i.state(), Labels: i.labelsJSON(),
		Head: refJSON{SHA: pull.headSHA}, Base: refJSON{Ref: pull.baseRef, SHA: pull.baseSHA},
		MergeSHA: orNull(pull.mergeSHA), MergedAt: orNull(pull.mergedAt),
	}
	if pull.lag.NullMergeCommit > 0 {
		pull.lag.NullMergeCommit--
		encoded.MergeSHA = nil
	}
	return encoded
}
