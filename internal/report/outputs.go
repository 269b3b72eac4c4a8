package report

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Outputs returns the step outputs that follow from a result.
func Outputs(run *result.Run) map[string]string {
	c := run.Counts()
	findings, managed := run.DriftCount()
	outputs := map[string]string{
		"outputs":        appliedOutputs(run),
		"fingerprint":    strings.Join(fingerprints(run), ","),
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
		"access-widened": strconv.Itoa(run.AccessWidened()),
		"issue-url":      firstIssueURL(run),
		"drift-count":    strconv.Itoa(findings),
		"drift-ratio":    ratio(findings, managed),
	}
	if count, isWhole := run.UnmanagedCount(); isWhole {
		outputs["unmanaged-count"] = strconv.Itoa(count)
	}
	return outputs
}

// appliedOutputs is the root outputs as JSON: by root, unless there is only one.
func appliedOutputs(run *result.Run) string {
	byRoot := map[string]map[string]jsontext.Value{}
	for i := range run.Roots {
		root := &run.Roots[i]
		if root.Apply != nil {
			byRoot[root.Name] = root.Apply.Outputs
		}
	}
	if len(run.Roots) == 1 {
		return compactJSON(byRoot[run.Roots[0].Name])
	}
	return compactJSON(byRoot)
}

// fingerprints leaves out the unchanged among several roots.
func fingerprints(run *result.Run) []string {
	var all []string
	for i := range run.Roots {
		root := &run.Roots[i]
		wanted := len(run.Roots) == 1 || root.HasChanges()
		if wanted && root.Fingerprint != "" {
			all = append(all, root.Fingerprint)
		}
	}
	return all
}

func firstIssueURL(run *result.Run) string {
	for i := range run.Roots {
		if drift := run.Roots[i].Drift; drift != nil && drift.IssueURL != "" {
			return drift.IssueURL
		}
	}
	return ""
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
