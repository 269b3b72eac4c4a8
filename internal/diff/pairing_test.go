package diff

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestTextsInAListAreComparedByLine(t *testing.T) {
	checkPrinted(t, map[string]printCase{
		"one text": {`{"v":["a\nb\n"]}`, `{"v":["a\nc\n"]}`, `
  v = [<<EOT
    a
-   b
+   c
  EOT]`},
		"behind a new text": {`{"v":["a\nb\n"]}`, `{"v":["x\ny\n","a\nc\n"]}`, `
  v = [
+   <<EOT
+     x
+     y
+   EOT
    <<EOT
      a
-     b
+     c
    EOT
  ]`},
		"past a text that stays": {`{"v":["a\nb\n","x\ny\n"]}`, `{"v":["x\ny\n","a\nc\n"]}`, `
  v = [
    # 1 unchanged
    <<EOT  # moved from [0] to [1]
      a
-     b
+     c
    EOT
  ]`},
		"a document": {`{"v":["{\"s\":{\"a\":1,\"b\":2}}"]}`, `{"v":["{\"s\":{\"a\":1,\"b\":3}}"]}`, `
  v = [jsonencode({
    s = {
!     b = 2 → 3
    }
  })]`},
	})
}

func TestMuchChangedObjectsInAListAreComparedByMember(t *testing.T) {
	checkPrinted(t, map[string]printCase{
		"a text that is the only member": {`{"v":[{"s":"a\nb\n"},{"s":"z"}]}`, `{"v":[{"s":"a\nc\n"},{"s":"z"}]}`, `
  v = [
    {
      s = <<EOT
        a
-       b
+       c
      EOT
    }
    # 1 unchanged
  ]`},
		"behind a new one": {`{"v":[{"s":"a\nb\n"}]}`, `{"v":[{"s":"z"},{"s":"a\nc\n"}]}`, `
  v = [
+   {
+     s = "z"
+   }
    {
      s = <<EOT
        a
-       b
+       c
      EOT
    }
  ]`},
		"each alone in its gap": {`{"v":[{"n":1},{"n":2},{"n":3}]}`, `{"v":[{"n":4},{"n":2},{"n":5}]}`, `
  v = [
    {
!     n = 1 → 4
    }
    # 1 unchanged
    {
!     n = 3 → 5
    }
  ]`},
		"not if they are named apart": {`{"v":[{"name":"a"},{"n":2}]}`, `{"v":[{"name":"b"},{"n":2}]}`, `
  v = [
-   {
-     name = "a"
-   }
+   {
+     name = "b"
+   }
    # 1 unchanged
  ]`},
	})
}

func listOf(texts []string) string {
	data, _ := json.Marshal(map[string][]string{"v": texts})
	return string(data)
}

func TestThousandsOfTextsFindTheirPartners(t *testing.T) {
	cost := func(count int) uint64 {
		var before, after []string
		for i := range count {
			text := fmt.Sprintf("kind: App\nname: app%d\nport: 80\n", i)
			before = append(before, text+"tag: 1\n")
			after = append(after, text+"tag: 2\n")
		}
		slices.Reverse(after)
		n := Visible(parsed(t, listOf(before)), parsed(t, listOf(after)))
		return allocatedBy(func() {
			printed := strings.Join(plainPrinter.Attributes(n), "\n")
			testkit.Equal(t, strings.Count(printed, "\n+"), count)
		})
	}
	few := cost(500)
	many := cost(4000)
	if many > 16*few {
		t.Errorf("%d bytes for 500 texts, and %d for 4000", few, many)
	}
}

// Stored digests are made of the leaves.
func TestInTheTreeAChangedTextStillGoesAndComes(t *testing.T) {
	text := rapid.StringMatching(`([abc]\n){2,4}`)
	lists := rapid.SliceOfN(text, 1, 6)
	for seed := range 500 {
		n := Compare(parsed(t, listOf(lists.Example(seed))), parsed(t, listOf(lists.Example(seed+500))))
		plainPrinter.Attributes(n)
		for _, leaf := range n.Leaves() {
			if leaf.Before != nil && leaf.After != nil && !leaf.Reordered {
				t.Fatalf("seed %d: %s is paired", seed, leaf.Path)
			}
		}
	}
}
