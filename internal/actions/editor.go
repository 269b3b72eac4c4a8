package actions

import (
	"net/url"
	"strings"
)

// EditorURL is the page where a file is edited or made on the pull request's branch, or "" if the event names none.
func (w *Workflow) EditorURL(file string, isNew bool) string {
	if w.HeadRef == "" || w.HeadRepository == "" || w.Merged {
		return ""
	}
	repository := strings.TrimSuffix(w.ServerURL, "/") + "/" + w.HeadRepository
	if isNew {
		return repository + escapePath("/new/"+w.HeadRef) + "?filename=" + url.QueryEscape(file)
	}
	return repository + escapePath("/edit/"+w.HeadRef+"/"+file)
}

func escapePath(path string) string { return strings.ReplaceAll(url.PathEscape(path), "%2F", "/") }
