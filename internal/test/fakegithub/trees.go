package fakegithub

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

// maxTreeEntries is where GitHub cuts the listing of a tree.
const maxTreeEntries = 100_000

// TruncateTrees cuts every listing of a tree after so many entries, folders included.
func (s *Server) TruncateTrees(entries int) {
	defer s.lock()()
	s.treeLimit = entries
}

type treeJSON struct {
	SHA       string          `json:"sha"`
	Entries   []treeEntryJSON `json:"tree"`
	Truncated bool            `json:"truncated"`
}

type treeEntryJSON struct {
	Path string `json:"path"`
	Mode string `json:"mode"`
	Type string `json:"type"`
	SHA  string `json:"sha"`
}

// getTree takes the name of a commit, or the id that an earlier reply gave to a folder.
func (s *Server) getTree(c call) reply {
	name := c.PathValue("tree")
	files, isFolder := s.folders[name]
	if !isFolder {
		commit := s.history.Resolve(name)
		if commit == "" {
			return notFound()
		}
		var err error
		files, err = s.history.Tree(commit)
		if err != nil {
			return failure(http.StatusUnprocessableEntity, err.Error())
		}
	}
	entries := s.listFolder("", files, c.URL.Query().Has("recursive"))
	kept := min(len(entries), s.treeLimit)
	return ok(treeJSON{SHA: folderID(files), Entries: entries[:kept], Truncated: kept < len(entries)})
}

// listFolder takes files by their path inside dir, and lists them by their path from the top of the listing.
func (s *Server) listFolder(dir string, files []TreeEntry, recursive bool) []treeEntryJSON {
	entries := []treeEntryJSON{}
	folders := map[string][]TreeEntry{}
	for _, file := range files {
		folder, rest, nested := strings.Cut(file.Path, "/")
		switch {
		case nested:
			file.Path = rest
			folders[folder] = append(folders[folder], file)
		case file.Submodule:
			entries = append(entries, treeEntryJSON{Path: path.Join(dir, file.Path), Mode: "160000", Type: "commit", SHA: file.ID})
		default:
			entries = append(entries, treeEntryJSON{Path: path.Join(dir, file.Path), Mode: "100644", Type: "blob", SHA: file.ID})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		id := folderID(folders[name])
		s.folders[id] = folders[name]
		entries = append(entries, treeEntryJSON{Path: path.Join(dir, name), Mode: "040000", Type: "tree", SHA: id})
		if recursive {
			entries = append(entries, s.listFolder(path.Join(dir, name), folders[name], true)...)
		}
	}
	return entries
}

// folderID depends on the content alone, as git's does, but is not git's.
func folderID(files []TreeEntry) string {
	return fmt.Sprintf("%.20x", sha256.Sum256(fmt.Append(nil, files)))
}
