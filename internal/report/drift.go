package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

func driftOutcome(d *result.Drift) string {
	resources := prose.Plural(d.Managed, "resource")
	drifted := len(d.Findings) - d.UnmanagedFindings()
	switch {
	case len(d.Findings) == 0:
		return "no drift in " + resources + unmanagedOutcome(d.Unmanaged)
	case drifted == 0:
		return prose.Plural(len(d.Findings), "finding") + " beside " + resources + unmanagedOutcome(d.Unmanaged)
	}
	percent := 100 * float64(drifted) / float64(max(d.Managed, 1))
	return fmt.Sprintf("drift in %s of %s (%.3g%%)", prose.Number(drifted), resources, percent) + unmanagedOutcome(d.Unmanaged)
}

func driftSections(root *result.Root) []section {
	rows := section{style: table, columns: []string{"", "Resource", "What happened"}, noun: "finding"}
	details := section{style: folds, detailOnly: true, title: "Each in detail, with what you can do:"}
	for i := range root.Drift.Findings {
		f := &root.Drift.Findings[i]
		row := findingRow(f)
		detail := entry{text: findingText(f), diff: f.Diff, help: f.WaysOut, rank: rankUpdateDetail, detailRank: rankUpdateDetail}
		if f.Class == result.UnmanagedObject && f.Severity != result.High { // thousands of them must not crowd out the rest
			row.rank = rankOthers
			detail.detailRank = rankOtherDetail
		}
		rows.entries = append(rows.entries, row)
		details.entries = append(details.entries, detail)
	}
	tolerated := section{style: folds, noun: "tolerated change"}
	tolerated.foldAs = prose.Plural(len(root.Drift.Tolerated), "outside change") + " that the configuration tolerates"
	for i := range root.Drift.Tolerated {
		f := &root.Drift.Tolerated[i]
		tolerated.entries = append(tolerated.entries,
			entry{text: findingText(f), diff: f.Diff, rank: rankOthers, detailRank: rankOtherDetail})
	}
	moves := withAction(root, result.NoOp)
	pending := changeSection(root, moves, "other item", rankOthers, rankOtherDetail)
	pending.entries = append(pending.entries, outputSection(root).entries...)
	pending.foldAs = "Moves, imports and outputs that wait for an apply; these are not drift"
	medians := textSection("⏱️", rankWarnings, "note", medianLines(root.Drift))
	return slices.Concat(
		[]section{gapSection(root.Drift.Unmanaged), rows, medians},
		revertSections(root),
		[]section{details},
		unmanagedSections(root.Drift.Unmanaged),
		[]section{tolerated, pending},
	)
}

// revertSections give the line that applies the plan, after all that the plan does beyond the findings.
func revertSections(root *result.Root) []section {
	if root.Offer == nil {
		return nil
	}
	isFinding := map[string]bool{}
	for i := range root.Drift.Findings {
		isFinding[root.Drift.Findings[i].Address] = true
	}
	others := filterChanges(root.Changes, func(c *result.Change) bool { return !isFinding[c.Address] && c.Action != result.NoOp })
	others = append(others, filterChanges(root.Invocations, nil)...)
	beyond := changeSection(root, others, "change", rankHelp, rankUpdateDetail)
	beyond.title = "An apply also makes these changes, which are no findings:"
	sections := []section{beyond}
	for _, help := range root.Guard.Help {
		sections = append(sections, helpSection(help))
	}
	return sections
}

func medianLines(d *result.Drift) []string {
	var parts []string
	for _, m := range d.Medians {
		took := formatDuration(time.Duration(m.Seconds) * time.Second)
		noun := string(m.Kind) + " finding"
		if m.Kind == result.KindOther && len(d.Medians) == 1 {
			noun = "finding"
		}
		parts = append(parts, fmt.Sprintf("%s for %s", took, prose.Plural(m.Findings, noun)))
	}
	if len(parts) == 0 {
		return nil
	}
	return []string{"Median time to remediate: " + strings.Join(parts, ", ") + "."}
}
