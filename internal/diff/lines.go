package diff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"
)

// go-udiff stops searching after about a hundred edits, and calls the stretch that
// is left wholly replaced, which would bury the real edits in it. So it never sees
// the lines that only one side has, and is asked again about what it left.

// maxPasses bounds that, for a text that is shuffled throughout.
const maxPasses = 32

// hunks compares two texts that end in a newline.
func hunks(before, after string) []*udiff.Hunk {
	edits := editsBetween(before, after, matchLines(locatedLines(before), locatedLines(after), maxPasses))
	// It fails only on edits that were not made from this text.
	unified, _ := udiff.ToUnifiedDiff("", "", before, edits, udiff.DefaultContextLines)
	return unified.Hunks
}

// locatedLine is a line with its newline, and where it starts in its text.
type locatedLine struct {
	text   string
	offset int
}

// lineMatch is a line that stays.
type lineMatch struct{ before, after locatedLine }

func locatedLines(text string) []locatedLine {
	var lines []locatedLine
	offset := 0
	for line := range strings.Lines(text) {
		lines = append(lines, locatedLine{line, offset})
		offset += len(line)
	}
	return lines
}

func matchLines(before, after []locatedLine, passes int) []lineMatch {
	before = linesAlsoIn(before, after)
	after = linesAlsoIn(after, before)
	if len(before) == 0 || passes == 0 {
		return nil
	}
	var matches []lineMatch
	var i, j int
	matchUpTo := func(end int) {
		for ; i < end; i++ {
			matches = append(matches, lineMatch{before[i], after[j]})
			j++
		}
	}
	for _, d := range lcs.DiffLines(lineTexts(before), lineTexts(after)) {
		matchUpTo(d.Start)
		matches = append(matches, matchLines(before[d.Start:d.End], after[d.ReplStart:d.ReplEnd], passes-1)...)
		i = d.End
		j = d.ReplEnd
	}
	matchUpTo(len(before))
	return matches
}

func linesAlsoIn(lines, others []locatedLine) []locatedLine {
	present := make(map[string]bool, len(others))
	for _, line := range others {
		present[line.text] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line locatedLine) bool { return !present[line.text] })
}

func lineTexts(lines []locatedLine) []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.text
	}
	return texts
}

// editsBetween replaces whatever stands between the lines that stay.
func editsBetween(before, after string, matches []lineMatch) []udiff.Edit {
	var edits []udiff.Edit
	var i, j int
	end := lineMatch{locatedLine{offset: len(before)}, locatedLine{offset: len(after)}}
	for _, match := range append(matches, end) {
		if match.before.offset > i || match.after.offset > j {
			edits = append(edits, udiff.Edit{Start: i, End: match.before.offset, New: after[j:match.after.offset]})
		}
		i = match.before.offset + len(match.before.text)
		j = match.after.offset + len(match.after.text)
	}
	return edits
}
