package report

import (
	"github.com/tfwarden/tfwarden/internal/result"
)

// AlertTitle is a root's outcome in one line of plain text.
func AlertTitle(root *result.Root) string { return oneLine(plain(rootHeading(root).title)) }

// AlertLines lists a root's findings by address and attribute name, without values.
func AlertLines(root *result.Root) []string {
	if root.Drift == nil {
		return nil
	}
	var texts []string
	for i := range root.Drift.Findings {
		f := &root.Drift.Findings[i]
		texts = append(texts, string(f.Severity)+": "+plain(findingText(f)))
	}
	return texts
}
