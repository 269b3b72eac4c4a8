package fakegithub

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"strings"
)

const (
	maxComparedFiles = 300
	maxInlineFile    = 1 << 20
)

func (s *Server) getRepository(call) reply {
	return ok(s.repositoryJSON())
}

func (s *Server) getRef(c call) reply {
	sha := s.history.Resolve("refs/" + c.PathValue("ref"))
	if sha == "" {
		return notFound()
	}
	return ok(map[string]refJSON{"object": {SHA: sha}})
}

func (s *Server) getCommit(c call) reply {
	sha := s.history.Resolve(c.PathValue("ref"))
	switch {
	case sha == "":
		return failure(http.StatusUnprocessableEntity, "No commit found for SHA: "+c.PathValue("ref"))
	case strings.HasSuffix(c.Header.Get("Accept"), ".sha"):
		return ok(sha)
	}
	return ok(refJSON{SHA: sha})
}

type contentJSON struct {
	Type     string `json:"type"`
	Size     int    `json:"size"`
	Encoding string `json:"encoding,omitempty"`
	Content  string `json:"content"`
}

// getContents answers as for the object media type.
func (s *Server) getContents(c call) reply {
	ref := cmp.Or(c.URL.Query().Get("ref"), s.defaultBranch)
	sha := s.history.Resolve(ref)
	if sha == "" {
		return failure(http.StatusNotFound, "No commit found for the ref "+ref)
	}
	kind, content, err := s.history.Entry(sha, c.PathValue("path"))
	switch {
	case err != nil:
		return failure(http.StatusUnprocessableEntity, err.Error())
	case kind == "":
		return notFound()
	case kind != "file" || len(content) > maxInlineFile:
		return ok(contentJSON{Type: kind, Size: len(content), Encoding: "none"})
	}
	encoded := base64.StdEncoding.EncodeToString([]byte(content)) + "\n"
	return ok(contentJSON{Type: kind, Size: len(content), Encoding: "base64", Content: encoded})
}

// RefuseDiffs makes comparisons and the file lists of pull requests fail for their size, with 422, or work again.
func (s *Server) RefuseDiffs(refuse bool) {
	defer s.lock()()
	s.diffsTooLarge = refuse
}

func diffTooLarge() reply {
	return failure(http.StatusUnprocessableEntity, "Server Error: Sorry, this diff is taking too long to generate.")
}

type comparisonJSON struct {
	Status       string    `json:"status"`
	MergeBase    refJSON   `json:"merge_base_commit"`
	TotalCommits int       `json:"total_commits"`
	Commits      []refJSON `json:"commits"`
	Files        []File    `json:"files,omitzero"`
}

// compare pages the commits. Files come on the first page alone.
func (s *Server) compare(c call) reply {
	baseName, headName, _ := strings.Cut(c.PathValue("range"), "...")
	base := s.history.Resolve(baseName)
	head := s.history.Resolve(headName)
	if base == "" || head == "" {
		return notFound()
	}
	if s.diffsTooLarge {
		return diffTooLarge()
	}
	files, err := s.history.Changes(base, head)
	if err != nil {
		return failure(http.StatusNotFound, "No common ancestor between "+baseName+" and "+headName+".")
	}
	var commits []refJSON
	for _, sha := range s.history.Commits(base, head) {
		commits = append(commits, refJSON{SHA: sha})
	}
	answer := comparisonJSON{Status: "identical", TotalCommits: len(commits), Commits: page(c, commits)}
	answer.MergeBase.SHA = s.history.MergeBase(base, head)
	ahead := len(commits) > 0
	behind := len(s.history.Commits(head, base)) > 0
	switch {
	case ahead && behind:
		answer.Status = "diverged"
	case ahead:
		answer.Status = "ahead"
	case behind:
		answer.Status = "behind"
	}
	if cmp.Or(c.URL.Query().Get("page"), "1") == "1" {
		answer.Files = files[:min(len(files), maxComparedFiles)]
	}
	return ok(answer)
}
