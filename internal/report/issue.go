package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// IssueTitle is the title of a root's drift issue.
func IssueTitle(root *result.Root, label string) string {
	title := "Drift in " + root.Name
	if root.Name == "." {
		title = "Infrastructure drift"
	}
	if label != "" {
		title += " (" + label + ")"
	}
	return cut(oneLine(printable(title)), 240)
}

// IssueComment says how the findings differ from those of the last check.
func IssueComment(added, altered, gone []string, at time.Time) string {
	text := "The findings changed at " + moment(at) + ". The description above is current.\n\n"
	for i, addresses := range [][]string{added, altered, gone} {
		if len(addresses) > 0 {
			text += "- " + markdown(cut([]string{"New", "Changed", "Resolved"}[i]+": "+prose.Codes(addresses, maxMembers), maxMessage)) + "\n"
		}
	}
	return text
}

// IssueResolved stands above the last report in an issue that is closed.
func IssueResolved(took time.Duration, at time.Time) string {
	return "> ✅ **Resolved after " + span(took) + ".** The check at " + moment(at) + " found no drift. The last findings were:\n\n"
}

func moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// span spells a duration in its two largest units.
func span(d time.Duration) string {
	minutes := int(d.Minutes())
	switch {
	case minutes < 60:
		return fmt.Sprintf("%d min", max(minutes, 0))
	case minutes < 24*60:
		return strings.TrimSuffix(fmt.Sprintf("%d h %d min", minutes/60, minutes%60), " 0 min")
	}
	return strings.TrimSuffix(fmt.Sprintf("%d d %d h", minutes/(24*60), minutes/60%24), " 0 h")
}

func medians(d *result.Drift) []string {
	var parts []string
	for _, m := range d.Medians {
		parts = append(parts, fmt.Sprintf("%s %s (%s)", m.Kind, span(time.Duration(m.Seconds)*time.Second), prose.Plural(m.Findings, "finding")))
	}
	if len(parts) == 0 {
		return nil
	}
	return []string{"Median time to remediate: " + strings.Join(parts, ", ") + "."}
}

// AlertTitle is a root's outcome in one line of plain text.
func AlertTitle(root *result.Root) string { return oneLine(plain(rootHeading(root).title)) }

// AlertLines lists a root's findings by address and attribute name, without values.
func AlertLines(root *result.Root) []string {
	var lines []string
	for i := 0; root.Drift != nil && i < len(root.Drift.Findings); i++ {
		f := &root.Drift.Findings[i]
		lines = append(lines, string(f.Severity)+": "+plain(findingText(f)))
	}
	return lines
}
