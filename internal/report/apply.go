package report

import (
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

func applyOutcome(root *result.Root) string {
	if root.Apply.Spared {
		return "not torn down, because it is in use"
	}
	if !root.HasChanges() {
		return "nothing to apply"
	}
	c := result.Count(root.Changes)
	if c.Destroy > 0 && c.Destroy == len(root.Changes) && c.Add == 0 {
		return "destroyed " + prose.Plural(c.Destroy, "resource")
	}
	text := "applied " + prose.Plural(changeCount(root), "change")
	if root.Destroys() > 0 {
		text += ", with " + destroyWords(filterChanges(root.Changes, isDestroy))
	}
	return text
}

// applyProgress says what an apply that stopped did and did not do.
func applyProgress(root *result.Root) []section {
	a := root.Apply
	if a == nil {
		return nil
	}
	remaining := changeSection(root, filterChanges(a.Remaining, nil), "change", rankErrorDetail, rankUpdateDetail)
	remaining.title = "A new plan shows what is left to do:"
	var proof []string
	if a.Proof != "" {
		proof = []string{a.Proof}
	}
	return []section{
		textSection("", rankWarnings, "note", proof),
		resourceList("In flight when the tool ended, and perhaps done:", a.InFlight),
		resourceList("Failed, or only half done:", a.Failed),
		resourceList("Done:", a.Done),
		resourceList("Not done:", a.NotDone),
		remaining,
	}
}

func resourceList(title string, addresses []string) section {
	s := section{style: folds, title: title, noun: "resource"}
	for i, address := range addresses {
		e := entry{text: prose.Code(address), rank: rankErrorDetail}
		if i >= manyDestroys {
			e.rank = rankOthers
		}
		s.entries = append(s.entries, e)
	}
	return folded(s, "resources")
}
