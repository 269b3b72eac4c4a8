package report

import (
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

func textSection(icon string, r rank, noun string, texts []string) section {
	s := section{noun: noun}
	for _, text := range texts {
		s.entries = append(s.entries, entry{icon: icon, text: text, rank: r})
	}
	return s
}

func failureSection(f *result.Failure) section {
	if f == nil {
		return section{}
	}
	return textSection("", rankFailure, "error", []string{f.Message})
}

func helpSection(help result.Help) section {
	if len(help.Items) == 0 {
		return textSection("", rankHelp, "hint", []string{help.Text})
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
		s.foldAs = help.Text
		s.title = ""
	}
	return s
}

func toolErrors(root *result.Root) section {
	s := section{style: paragraphs, noun: "error"}
	for _, d := range root.Diagnostics {
		if d.Error {
			e := entry{icon: "❌", text: diagnosticText(d), message: d.Detail, rank: rankErrors, detailRank: rankErrorDetail}
			s.entries = append(s.entries, e)
		}
	}
	return s
}

func toolWarnings(root *result.Root) section {
	s := section{style: folds, noun: "warning"}
	for _, d := range root.Diagnostics {
		if !d.Error {
			e := entry{icon: "⚠️", text: diagnosticText(d), message: d.Detail, rank: rankWarnings, detailRank: rankOtherDetail}
			s.entries = append(s.entries, e)
		}
	}
	if len(s.entries) > manyEntries {
		s.foldAs = "⚠️ " + prose.Plural(len(s.entries), "warning") + " from the tool"
	}
	return s
}

func diagnosticText(d result.Diagnostic) string {
	text := d.Summary
	if d.Address != "" {
		text += " · " + prose.Code(d.Address)
	}
	if d.File != "" {
		text += " · " + prose.Code(d.Place())
	}
	return text
}
