package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// findingSections has what the policies and the scanners say of the plan, and under one line what else the scanners found.
func findingSections(root *result.Root) []section {
	s := section{style: table, columns: []string{"", "Check", "Finding"}, noun: "finding"}
	aside := map[string]int{}
	for _, v := range root.Policy {
		if v.Aside {
			aside[ruleOf(v)+": "+v.Message]++
		} else {
			s.entries = append(s.entries, violationRow(root, v))
		}
	}
	slices.SortStableFunc(s.entries, func(a, b entry) int { return int(a.rank - b.rank) })
	for i := manyDestroys; i < len(s.entries); i++ { // hundreds must not crowd out the changes
		s.entries[i].rank = max(s.entries[i].rank, rankOthers)
	}
	return []section{s, asideSection(aside)}
}

func violationRow(root *result.Root, v result.Violation) entry {
	e := entry{cells: []string{"⚠️\u00a0" + cmp.Or(string(v.Level), "warn"), ruleOf(v), v.Message}, rank: rankWarnings}
	if v.Deny {
		e.cells[0] = "⛔\u00a0deny"
		e.rank = rankDenials
	}
	if v.Address != "" {
		e.cells[1] += "\n" + prose.Code(v.Address)
	}
	e.link = link{text: v.Address, url: urlOf(root, v.Source)}
	if v.Tool != "" && v.Source.File != "" {
		e.cells[2] += "\n" + prose.Code(v.Source.Place())
		e.link.text = v.Source.Place()
	}
	return e
}

func ruleOf(v result.Violation) string {
	if v.Level == "" {
		return prose.Code(v.Rule)
	}
	return v.Tool + " " + prose.Code(v.Rule)
}

// asideSection takes how often each was found.
func asideSection(counts map[string]int) section {
	s := section{style: folds, noun: "other finding"}
	total := 0
	for _, text := range slices.Sorted(maps.Keys(counts)) {
		total += counts[text]
		s.entries = append(s.entries, entry{text: prose.Number(counts[text]) + " × " + text, rank: rankNotes})
	}
	if total > 0 {
		s.foldAs = prose.Plural(total, "finding") + " not tied to a resource that this plan changes"
	}
	return s
}

// deniedBy words the findings that deny a root.
func deniedBy(root *result.Root) string {
	noun := "policy finding"
	if slices.ContainsFunc(root.Policy, func(v result.Violation) bool { return v.Deny && v.Tool != "" }) {
		noun = "finding"
	}
	return "denied by " + prose.Plural(root.PolicyDenials(), noun)
}
