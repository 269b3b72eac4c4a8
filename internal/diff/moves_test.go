package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/value"
)

func TestAReorderSaysWhatMoved(t *testing.T) {
	long := `"` + strings.Repeat("x", width) + `"`
	checkPrinted(t, map[string]printCase{
		"short arguments": {`{"l":["--from","prod","--to","dev"]}`, `{"l":["--from","dev","--to","prod"]}`, `
! l = ["--from", "prod", "--to", "dev"] → ["--from", "dev", "--to", "prod"]`},
		"and an addition": {`{"l":["aaa","bbb","ccc","ddd","eee"]}`, `{"l":["eee","bbb","ccc","ddd","aaa","fff"]}`, `
- l = ["aaa", "bbb", "ccc", "ddd", "eee"]
+ l = ["eee", "bbb", "ccc", "ddd", "aaa", "fff"]`},
		"a long list": {`{"l":["a",1,2,3,4,` + long + `,"gone","f"]}`, `{"l":["f",1,2,3,4,` + long + `,"a","g"]}`, `
  l = [
!   "f"  # moved from [7] to [0]
-   "gone"
    # 5 unchanged
!   "a"  # moved from [0] to [6]
+   "g"
  ]`},
		"blocks with a title": {
			`{"l":[{"a":1,"path_pattern":"/admin/*"},{"a":2,"path_pattern":"/*"}]}`,
			`{"l":[{"a":2,"path_pattern":"/*"},{"a":1,"path_pattern":"/admin/*"}]}`, `
  l = [
!   {path_pattern = "/*", …}  # moved from [1] to [0]
    # 1 unchanged
  ]`},
		"blocks that differ late": {
			`{"l":[{"a":1,"b":1,"c":1,"d":1,"host":"x"},{"a":1,"b":1,"c":1,"d":1,"host":"y"}]}`,
			`{"l":[{"a":1,"b":1,"c":1,"d":1,"host":"y"},{"a":1,"b":1,"c":1,"d":1,"host":"x"}]}`, `
  l = [
!   {host = "y", …}  # moved from [1] to [0]
    # 1 unchanged
  ]`},
		"the block that changes is the one that moves": {
			`{"l":[{"name":"a","n":1},{"name":"b"}]}`, `{"l":[{"name":"b"},{"name":"a","n":2}]}`, `
  l = [
    # 1 unchanged
    {  # moved from [0] to [1]
      name = "a"
!     n = 1 → 2
    }
  ]`},
	})
}

func TestAMoveDoesNotShowWhatEitherSideConceals(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		concealed     func(list *value.Value) *value.Value
	}{
		"a scalar":       {`["a","b","q7z"]`, `["q7z","a","b"]`, func(l *value.Value) *value.Value { return l.At(2) }},
		"a copy":         {`["a","b","q7z","q7z"]`, `["q7z","a","b","q7z"]`, func(l *value.Value) *value.Value { return l.At(3) }},
		"a block":        {`[1,2,{"name":"q7z"}]`, `[{"name":"q7z"},1,2]`, func(l *value.Value) *value.Value { return l.At(2) }},
		"a block's name": {`[1,2,{"name":"q7z"}]`, `[{"name":"q7z"},1,2]`, func(l *value.Value) *value.Value { return l.At(2).Get("name") }},
	} {
		concealing := parsed(t, c.before)
		c.concealed(concealing).Hidden = true
		other := parsed(t, c.after)
		for _, n := range []*Node{Visible(concealing, other), Visible(other, concealing)} {
			printed := strings.Join(plainPrinter.Named("l", n), "\n")
			if strings.Contains(printed, "q7z") || !strings.Contains(printed, "# moved") {
				t.Errorf("%s:\n%s", name, printed)
			}
		}
	}
}

func TestThousandsOfMovesTakeFewLines(t *testing.T) {
	var texts []string
	for i := range 20000 {
		texts = append(texts, fmt.Sprint("item", i))
	}
	before := parsed(t, listOf(texts))
	slices.Reverse(texts)
	lines := plainPrinter.Attributes(Visible(before, parsed(t, listOf(texts))))
	testkit.Equal(t, len(lines), maxMoves+4)
	testkit.Equal(t, lines[len(lines)-2], "!   # and 19989 more moved")
}

func TestWhatIsNotSaidToMoveKeepsItsOrder(t *testing.T) {
	lists := rapid.SliceOfN(rapid.StringMatching(`\{"name":"[a-f]","n":[12]\}`), 2, 9)
	for seed := range 500 {
		side := func(seed int) *value.Value { return parsed(t, "["+strings.Join(lists.Example(seed), ",")+"]") }
		n := Compare(side(seed), side(seed+500))
		if n == nil {
			continue
		}
		moves := n.moves()
		var staying []int
		for to, from := range n.sources {
			if from >= 0 && !slices.Contains(moves, placement{from, to}) {
				staying = append(staying, from)
			}
		}
		if !slices.IsSorted(staying) || n.Reordered != (len(moves) > 0) {
			t.Fatalf("seed %d: %v has the moves %v", seed, n.sources, moves)
		}
	}
}
