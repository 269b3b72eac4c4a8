package report

import (
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

func lines(icon string, r rank, noun string, texts []string) section {
	s := section{noun: noun}
	for _, text := range texts {
		s.entries = append(s.entries, entry{icon: icon, text: text, rank: r})
	}
	return s
}

func failure(f *result.Failure) section {
	if f == nil {
		return section{}
	}
	return lines("", rankFailure, "error", []string{f.Message})
}

func helpSection(help result.Help) section {
	if len(help.Items) == 0 {
		return lines("", rankHelp, "hint", []string{help.Text})
	}
	s := section{style: snippet, title: help.Text, language: help.Language, head: help.Head, noun: "suggestion"}
	for i, item := range help.Items {
		e := entry{text: item, rank: rankHelp}
		if i >= manyDestroys { // thousands of lines to paste must not crowd out the updates
			e.rank = rankNotes
		}
		s.entries = append(s.entries, e)
	}
	if len(s.entries) > manyEntries {
		s.foldAs, s.title = help.Text, ""
	}
	return s
}

func violations(root *result.Root) section {
	s := section{style: table, columns: []string{"", "Policy", "Finding"}, noun: "policy finding"}
	for _, v := range root.Policy {
		e := entry{cells: []string{"⚠️\u00a0warn", prose.Code(v.Rule), v.Message}, rank: rankWarnings}
		if v.Deny {
			e.cells[0], e.rank = "⛔\u00a0deny", rankDenials
		}
		if v.Address != "" {
			e.cells[1] += "\n" + prose.Code(v.Address)
		}
		s.entries = append(s.entries, e)
	}
	return s
}

func diagnostics(root *result.Root, errors bool) section {
	s := section{style: folds, noun: "warning"}
	template := entry{icon: "⚠️", rank: rankWarnings, detailRank: rankOtherDetail}
	if errors {
		s = section{style: paragraphs, noun: "error"}
		template = entry{icon: "❌", rank: rankErrors, detailRank: rankErrorDetail}
	}
	for _, d := range root.Diagnostics {
		if d.Error != errors {
			continue
		}
		e := template
		e.text, e.message = d.Summary, d.Detail
		if d.Address != "" {
			e.text += " · " + prose.Code(d.Address)
		}
		if d.File != "" {
			e.text += " · " + prose.Code(d.Place())
		}
		s.entries = append(s.entries, e)
	}
	if !errors && len(s.entries) > manyEntries {
		s.foldAs = "⚠️ " + prose.Plural(len(s.entries), "warning") + " from the tool"
	}
	return s
}
