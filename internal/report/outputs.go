package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// Outputs returns the step outputs that follow from a result.
func Outputs(run *result.Run) map[string]string {
	c := run.Counts()
	findings, managed := run.DriftCount()
	var prints []string
	issue, byRoot := "", map[string]map[string]jsontext.Value{}
	for i := range run.Roots {
		if a := run.Roots[i].Apply; a != nil {
			byRoot[run.Roots[i].Name] = a.Outputs
		}
		if d := run.Roots[i].Drift; d != nil {
			issue = cmp.Or(issue, d.IssueURL)
		}
		if root := &run.Roots[i]; root.Fingerprint != "" && (root.HasChanges() || len(run.Roots) == 1) {
			prints = append(prints, root.Fingerprint)
		}
	}
	values := compactJSON(byRoot)
	if len(run.Roots) == 1 {
		values = compactJSON(byRoot[run.Roots[0].Name])
	}
	return map[string]string{
		"outputs":        values,
		"fingerprint":    strings.Join(prints, ","),
		"exitcode":       strconv.Itoa(run.ExitCode()),
		"verdict":        run.State().Verdict(),
		"failure-reason": string(run.Reason()),
		"changes":        strconv.FormatBool(run.HasChanges()),
		"to-add":         strconv.Itoa(c.Add),
		"to-change":      strconv.Itoa(c.Change),
		"to-destroy":     strconv.Itoa(c.Destroy),
		"to-replace":     strconv.Itoa(c.Replace),
		"to-import":      strconv.Itoa(c.Import),
		"to-move":        strconv.Itoa(c.Move),
		"to-forget":      strconv.Itoa(c.Forget),
		"blocked":        compactJSON(run.Blocked()),
		"issue-url":      issue,
		"drift-count":    strconv.Itoa(findings),
		"drift-ratio":    ratio(findings, managed),
	}
}

// ratio has four decimals, and is never 0 when there is a finding.
func ratio(findings, managed int) string {
	r := float64(findings) / float64(max(managed, 1))
	if findings > 0 {
		r = max(r, 0.0001)
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(r, 'f', 4, 64), "0"), ".")
}

// compactJSON encodes one of our own types, which cannot fail.
func compactJSON[T any](v T) string {
	data, _ := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return string(data)
}

// maxAnnotations is how many of each severity the runner takes from a step.
const maxAnnotations = 10

// Annotations returns what GitHub should show on the run and in the files:
// Summary is the title, and Detail the message.
func Annotations(run *result.Run) []result.Diagnostic {
	var notes []result.Diagnostic
	taken := map[bool]int{}
	add := func(d result.Diagnostic) {
		if taken[d.Error]++; taken[d.Error] <= maxAnnotations {
			d.Summary, d.Detail = plain(d.Summary), printable(cmp.Or(d.Detail, d.Summary))
			notes = append(notes, d)
		}
	}
	warn := func(texts []string) {
		for _, text := range texts {
			add(result.Diagnostic{Summary: "tfwarden", Detail: text})
		}
	}
	if run.Failure != nil {
		add(result.Diagnostic{Error: true, Summary: Headline(run), Detail: run.Failure.Message})
	}
	warn(run.Warnings)
	roots := byDanger(run.Roots)
	for _, root := range roots {
		if root.State() >= result.StateDenied {
			add(result.Diagnostic{Error: true, Summary: rootHeading(root).title, Detail: strings.Join(objections(root), "\n")})
		}
		for _, d := range root.Diagnostics {
			add(d)
		}
	}
	for _, root := range roots {
		warn(root.Warnings)
	}
	return notes
}

// objections lists why a root does not pass.
func objections(root *result.Root) []string {
	if root.Failure != nil {
		return []string{root.Failure.Message}
	}
	var texts []string
	if blocked := (&result.Run{Roots: []result.Root{*root}}).Blocked(); len(blocked) > 0 {
		texts = append(texts, "Blocked: "+prose.Codes(blocked, maxMembers)+". The report shows the way on.")
	}
	for _, v := range root.Policy[:min(len(root.Policy), maxMembers)] {
		if v.Deny {
			texts = append(texts, v.Rule+": "+v.Message)
		}
	}
	return append(texts, root.Guard.Denials...)
}
