package report

import (
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

func applyOutcome(root *result.Root) string {
	if !root.HasChanges() {
		return "nothing to apply"
	}
	return "applied " + prose.Plural(changeCount(root), "change")
}

// progress says what an apply that stopped did and did not do.
func progress(root *result.Root) []section {
	a := root.Apply
	if a == nil {
		return nil
	}
	list := func(title string, addresses []string) section {
		s := section{style: folds, title: title, noun: "resource"}
		for _, address := range addresses {
			s.entries = append(s.entries, entry{text: prose.Code(address), rank: rankErrorDetail})
		}
		for i := manyDestroys; i < len(s.entries); i++ {
			s.entries[i].rank = rankOthers
		}
		return folded(s, "resources")
	}
	remaining := changeSection(pick(a.Remaining, nil), "change", rankErrorDetail, rankUpdateDetail)
	remaining.title = "A new plan shows what is left to do:"
	var proof []string
	if a.Proof != "" {
		proof = []string{a.Proof}
	}
	return []section{
		lines("", rankWarnings, "note", proof),
		list("Failed, and perhaps half done:", a.Failed), list("Done:", a.Done), list("Not done:", a.NotDone), remaining,
	}
}
