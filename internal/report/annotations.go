package report

import (
	"cmp"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// maxAnnotations is how many of each severity the runner takes from a step.
const maxAnnotations = 10

// Annotations returns what GitHub should show on the run and in the files:
// Summary is the title, and Detail the message.
func Annotations(run *result.Run) []result.Diagnostic {
	list := annotationList{offered: map[bool]int{}}
	if run.Failure != nil {
		list.add(result.Diagnostic{Error: true, Summary: Headline(run), Detail: run.Failure.Message})
	}
	list.warn(runWarnings(run))
	roots := byDanger(run.Roots)
	for _, root := range roots {
		if root.State() >= result.StateDenied {
			list.add(result.Diagnostic{Error: true, Summary: rootHeading(root).title, Detail: strings.Join(objections(root), "\n")})
		}
		for _, d := range root.Diagnostics {
			list.add(d)
		}
	}
	for _, root := range roots {
		list.warn(root.Warnings)
	}
	return list.kept
}

// annotationList keeps the first maxAnnotations of each severity.
type annotationList struct {
	kept    []result.Diagnostic
	offered map[bool]int // by Diagnostic.Error
}

func (l *annotationList) add(d result.Diagnostic) {
	l.offered[d.Error]++
	if l.offered[d.Error] > maxAnnotations {
		return
	}
	d.Detail = printable(cmp.Or(d.Detail, d.Summary))
	d.Summary = plain(d.Summary)
	l.kept = append(l.kept, d)
}

func (l *annotationList) warn(texts []string) {
	for _, text := range texts {
		l.add(result.Diagnostic{Summary: "tfwarden", Detail: text})
	}
}

// objections lists why a root does not pass.
func objections(root *result.Root) []string {
	if root.Failure != nil {
		return []string{root.Failure.Message}
	}
	var texts []string
	if blocked := root.BlockedAddresses(); len(blocked) > 0 {
		texts = append(texts, "Blocked: "+prose.Codes(blocked, maxMembers)+". The report shows the way on.")
	}
	for _, v := range root.Policy[:min(len(root.Policy), maxMembers)] {
		if v.Deny {
			texts = append(texts, v.Rule+": "+v.Message)
		}
	}
	return append(texts, root.Guard.Denials...)
}
