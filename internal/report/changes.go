package report

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

const (
	// smallPlan is how many lines of diff still open by themselves.
	smallPlan = 40
	// manyEntries is how many of the less dangerous entries stand in the open.
	manyEntries = 8
	// manyInstances is from how many alike instances on they are one entry.
	manyInstances = 3
	// manyDestroys is up to how many destroys each has a row of its own.
	manyDestroys = 50
)

func verb(c *result.Change) string {
	switch {
	case c.Action == result.NoOp && c.Imported:
		return "import"
	case c.Action == result.NoOp:
		return "move"
	case c.Action == result.ForgetCreate:
		return "forget and create"
	case c.Imported:
		return "import and " + string(c.Action)
	}
	return string(c.Action)
}

// remarks are what else there is to know about the object itself.
func remarks(c *result.Change) string {
	text := ""
	if c.Deposed != "" {
		text += " · deposed object " + prose.Code(c.Deposed)
	}
	if c.MovedFrom != "" {
		text += " · moved from " + prose.Code(c.MovedFrom)
	}
	if c.ImportID != "" {
		text += " · id " + prose.Code(c.ImportID)
	}
	return text
}

func changeSection(root *result.Root, changes []*result.Change, noun string, r, detail rank) section {
	s := section{style: folds, noun: noun}
	groups := collapse(changes, ofAnyUpdate, func(c *result.Change) string {
		return verb(c) + remarks(c) + c.Cause + "\n" + strings.Join(essence(c), "\n")
	})
	for _, group := range groups {
		c := group[0]
		subject, members := group.subject()
		text := verb(c) + " " + subject + group.name() + remarks(c)
		if len(c.Attributes) > 0 {
			text += ": " + prose.Codes(c.Attributes, manyEntries)
		} else if c.Cause != "" && !c.Action.Destroys() {
			text += ": " + c.Cause
		}
		s.entries = append(s.entries, entry{
			text: text, link: linkTo(root, group), module: group.module(), diff: group.diff(), members: members, rank: r, detailRank: detail,
		})
	}
	return s
}

// folded puts a long section under one line.
func folded(s section, what string) section {
	if len(s.entries) > manyEntries {
		s.foldAs = prose.Number(s.weight()) + " " + what
	}
	return s
}

func changeSections(root *result.Root) []section {
	replaced := changeSection(root, filterChanges(root.Changes, isReplaced), "", rankReplaceDetail, rankReplaceDetail)
	replaced.detailOnly = true
	deleted := changeSection(root, filterChanges(root.Changes, isDeletedOrForgotten), "", rankDeleteDetail, rankDeleteDetail)
	deleted.detailOnly = true
	for i := range deleted.entries {
		deleted.entries[i].text += ": what it holds now"
	}
	updated := changeSection(root, withAction(root, result.Update), "update", rankUpdates, rankUpdateDetail)
	created := changeSection(root, withAction(root, result.Create), "create", rankCreates, rankCreateDetail)
	sections := slices.Concat(
		[]section{folded(replaced, "to replace, in detail")},
		byModule(updated, "to update", func(s section) section { return s }),
		byModule(created, "to create", func(s section) section { return folded(s, "to create") }),
	)
	sections = append(sections,
		folded(changeSection(root, withAction(root, result.NoOp), "move", rankOthers, rankOtherDetail), "to move or import"),
		folded(outputSection(root), "outputs change"),
		changeSection(root, filterChanges(root.Invocations, nil), "action", rankInvocations, rankUpdateDetail),
		folded(addressSection("defer ", root.Deferred), "deferred to a later plan"),
		folded(addressSection("read during apply ", root.Reads), "data sources to read during apply"),
		undoneSection(root),
	)
	openIfSmall(sections)
	return append(sections, folded(deleted, "to delete or forget, in detail"))
}

func withAction(root *result.Root, action result.Action) []*result.Change {
	return filterChanges(root.Changes, func(c *result.Change) bool { return c.Action == action })
}

func isDeletedOrForgotten(c *result.Change) bool {
	return c.Action == result.Delete || c.Action == result.Forget
}

func isReplaced(c *result.Change) bool { return c.Action.Destroys() && !isDeletedOrForgotten(c) }

func openIfSmall(sections []section) {
	size := 0
	for _, s := range sections {
		for i := range s.entries {
			size += len(s.entries[i].diff) + 1
		}
	}
	for i := range sections {
		sections[i].open = size <= smallPlan
	}
}

func outputSection(root *result.Root) section {
	s := section{style: folds, noun: "output"}
	for _, c := range root.Outputs {
		text := string(c.Action) + " output " + prose.Code(c.Address)
		s.entries = append(s.entries, entry{text: text, diff: c.Diff, rank: rankOthers, detailRank: rankOtherDetail})
	}
	return s
}

func addressSection(prefix string, list []string) section {
	s := section{style: folds, noun: "other item"}
	for _, address := range list {
		s.entries = append(s.entries, entry{text: prefix + prose.Code(address), rank: rankNotes})
	}
	return s
}

func undoneSection(root *result.Root) section {
	s := section{style: folds, title: "This plan would undo changes made outside the code:", noun: "outside change"}
	if root.Apply != nil && root.Failure == nil {
		s.title = "This apply undid changes made outside the code:"
	}
	for i := range root.Undone {
		f := &root.Undone[i]
		s.entries = append(s.entries, entry{text: findingText(f), diff: f.Diff, rank: rankUpdates, detailRank: rankOtherDetail})
	}
	return folded(s, "changed outside")
}
