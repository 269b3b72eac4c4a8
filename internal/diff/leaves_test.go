package diff

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/value"
)

func parsed(t testing.TB, text string) *value.Value {
	t.Helper()
	v, err := value.Parse([]byte(text))
	testkit.NoError(t, err)
	return v
}

func unchanged(text string) string { return text }

var plainPrinter = Printer{Scrub: unchanged, ScrubKnown: unchanged, IsMasked: func(string) bool { return false }}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMemoryDoesNotGrowWithDepthTimesWidth(t *testing.T) {
	const items = 5000
	nested := func(depth int, word string) *value.Value {
		texts := make([]string, items)
		for i := range texts {
			texts[i] = fmt.Sprintf(`"%s%d"`, word, i)
		}
		return parsed(t, strings.Repeat(`{"a":`, depth)+"["+strings.Join(texts, ",")+"]"+strings.Repeat("}", depth))
	}
	cost := func(depth int) uint64 {
		before := nested(depth, "old")
		after := nested(depth, "new")
		return allocatedBy(func() {
			n := Compare(before, after)
			plainPrinter.Attributes(n)
			steps := 0
			for _, leaf := range n.Leaves() {
				steps += len(leaf.Path)
			}
			testkit.Equal(t, steps, 2*items*(depth+1))
		})
	}
	shallow := cost(30)
	deep := cost(480)
	if deep > shallow*3/2 {
		t.Errorf("%d bytes at depth 30, and %d at depth 480", shallow, deep)
	}
}

func TestPlacesKeepTheirPaths(t *testing.T) {
	n := Compare(parsed(t, `{"a":{"b":1,"c":1},"l":[1,2]}`), parsed(t, `{"a":{"b":2,"c":2},"l":[3,4]}`))
	var paths []string
	for _, place := range n.Places() {
		paths = append(paths, place.Path.String())
	}
	testkit.Equal(t, paths, []string{"a.b", "a.c", "l[0]"})
}
