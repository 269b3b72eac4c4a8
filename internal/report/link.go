package report

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
)

// maxLinks is how many entries of a section get one. They take room, and nobody follows more.
const maxLinks = 50

var sourceURL = regexp.MustCompile(`^https?://[\w./:%~+@=$&-]{1,600}(#L\d+(-L\d+)?)?$`)

func (l link) isFor(text string) bool { return l.url != "" && text == l.text }

// linkTo returns the link from a group's address to its block. It has no URL if there is no block to go to.
func linkTo(root *result.Root, group changeGroup) link {
	text := group[0].Address
	if len(group) > 1 {
		text = group[0].Group // which the entry of several resources does not name
	}
	return link{text: text, url: urlOf(root, group[0].Source)}
}

func urlOf(root *result.Root, source result.Source) string {
	if root.SourceURL == "" || source.File == "" || strings.HasPrefix(source.File, "../") {
		return ""
	}
	address := root.SourceURL + (&url.URL{Path: "/" + source.File}).EscapedPath()
	if source.Line > 0 {
		address += "#L" + strconv.Itoa(source.Line)
	}
	if source.EndLine > source.Line {
		address += "-L" + strconv.Itoa(source.EndLine)
	}
	if !sourceURL.MatchString(address) {
		return ""
	}
	return address
}

func withFewLinks(sections []section) []section {
	for _, s := range sections {
		for i := maxLinks; i < len(s.entries); i++ {
			s.entries[i].link = link{}
		}
	}
	return sections
}
