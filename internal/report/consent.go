package report

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// maxEditorURL is half of what GitHub takes, since a sign-in page carries the URL once more, escaped again.
const maxEditorURL = 4000

var editorURL = regexp.MustCompile(`^https?://[\w./:%~+@=$&?-]+$`)

// consentLink opens the file that the roots' denials ask for. A new one is filled in with the entries of them all.
func consentLink(roots ...*result.Root) section {
	file, content := consentToPaste(roots)
	if file.URL == "" {
		return section{}
	}
	text := "Edit " + prose.Code(file.Name) + " on the pull request's branch."
	address := file.URL
	if file.IsNew {
		text = "Create " + prose.Code(file.Name) + " on the pull request's branch."
	}
	if filledIn := address + "&value=" + url.QueryEscape(content); file.IsNew && len(filledIn) <= maxEditorURL {
		text = "Open " + prose.Code(file.Name) + " with this consent filled in, give your reason, and commit it."
		address = filledIn
	}
	if len(address) > maxEditorURL || !editorURL.MatchString(address) {
		return section{}
	}
	e := entry{icon: "✏️", text: text, link: link{text: file.Name, url: address}, rank: rankDestroys}
	return section{noun: "link", linksOnly: true, entries: []entry{e}}
}

// consentToPaste joins the lines for the first file that a help names.
func consentToPaste(roots []*result.Root) (file result.HelpFile, content string) {
	var lines []string
	for _, root := range roots {
		for _, help := range root.Guard.Help {
			if file.URL == "" {
				file = help.File
				lines = []string{help.Head}
			}
			if help.File == file {
				lines = append(lines, help.Items...)
			}
		}
	}
	return file, strings.Join(lines, "\n") + "\n"
}
