package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"
)

func textOf(count int, line func(n int) string) string {
	var b strings.Builder
	for n := range count {
		b.WriteString(line(n) + "\n")
	}
	return b.String()
}

func TestManyEditsDoNotBuryEachOther(t *testing.T) {
	numbered := func(word string, count int) string {
		return textOf(count, func(n int) string { return fmt.Sprint(word, n) })
	}
	switches := func(offEvery int) string {
		return textOf(2000, func(n int) string { return fmt.Sprintf("feature%d:\n  enabled: %t", n, n%offEvery != 0) })
	}
	for name, c := range map[string]struct {
		before, after string
		marked        int
	}{
		"edits throughout": {
			before: textOf(20000, func(n int) string { return fmt.Sprint(n, false) }),
			after:  textOf(20000, func(n int) string { return fmt.Sprint(n, n%100 == 0) }),
			marked: 400,
		},
		"long additions at both ends":   {numbered("kept", 500), numbered("top", 300) + numbered("kept", 500) + numbered("end", 300), 600},
		"edits among lines that repeat": {switches(2000), switches(10), 398},
	} {
		marked := 0
		for _, hunk := range hunks(c.before, c.after) {
			for _, line := range hunk.Lines {
				if line.Kind != udiff.Equal {
					marked++
				}
			}
		}
		if marked != c.marked {
			t.Errorf("%s: %d lines are marked, want %d", name, marked, c.marked)
		}
	}
}

func TestTheEditsTurnOneTextIntoTheOther(t *testing.T) {
	lines := rapid.SliceOfN(rapid.StringMatching(`[a-f]{0,2}\n`), 1, 400)
	rapid.Check(t, func(t *rapid.T) {
		before := strings.Join(lines.Draw(t, "before"), "")
		after := strings.Join(lines.Draw(t, "after"), "")
		edits := editsBetween(before, after, matchLines(locatedLines(before), locatedLines(after), maxPasses))
		if got, err := udiff.Apply(before, edits); err != nil || got != after {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
