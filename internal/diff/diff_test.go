package diff

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwarden/tfwarden/internal/value"
)

func TestPrintedDifferences(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"big numbers": {`{"n":9007199254740992}`, `{"n":9007199254740993}`, `
! n = 9007199254740992 → 9007199254740993`},
		"a trailing newline": {`{"s":"a"}`, `{"s":"a\n"}`, `
! s = "a" → "a\n"`},
		"null against empty, beside a change": {`{"a":null,"b":1}`, `{"a":{},"b":2}`, `
! b = 1 → 2`},
		"null against empty, alone": {`{"a":null}`, `{"a":{}}`, `
+ a = {}`},
		"an empty tag is a change": {`{"n":1,"tags":{}}`, `{"n":2,"tags":{"k":""}}`, `
! n = 1 → 2
  tags = {
+   k = ""
  }`},
		"an empty block is a change": {`{"n":1,"p":"{\"Block\":{}}"}`, `{"n":2,"p":"{\"Allow\":{}}"}`, `
! n = 1 → 2
  p = jsonencode({
+   Allow = {}
-   Block = {}
  })`},
		"an empty selector in a manifest is a change": {`{"n":1,"m":{"from":[{}]}}`, `{"n":2,"m":{"from":[{"selector":{}}]}}`, `
  m = {
    from = [{
+     selector = {}
    }]
  }
! n = 1 → 2`},
		"reformatted JSON": {`{"p":"{\"a\":1}"}`, `{"p":"{ \"a\": 1 }"}`, `
! p = (the same JSON, formatted differently)`},
		"a reorder": {`{"l":["a","b","c"]}`, `{"l":["c","a","b"]}`, `
! l = ["a", "b", "c"] → ["c", "a", "b"]`},
		"elements are paired by name, not position": {
			`{"r":[{"name":"a","port":1},{"name":"b","port":2}]}`,
			`{"r":[{"name":"c","port":1},{"name":"a","port":1},{"name":"b","port":3}]}`, `
  r = [
+   {
+     name = "c"
+     port = 1
+   }
    # 1 unchanged
    {
      name = "b"
!     port = 2 → 3
    }
  ]`},
		"one line of a YAML list": {`{"y":"hosts:\n- a\n- b\n- c\n"}`, `{"y":"hosts:\n- a\n- x\n- c\n"}`, `
  y = <<EOT
    hosts:
    - a
-   - b
+   - x
    - c
  EOT`},
		"invisible changes to lines": {`{"y":"a\nb\nc\n"}`, `{"y":"a \nb\r\nc"}`, `
  y = <<EOT
-   a
-   b
+   a·
+   b\r
    c
-   (newline at the end)
  EOT`},
		"far apart lines": {`{"y":"1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"}`, `{"y":"1\n2\n3\n4\n5\nsix\n7\n8\n9\n10\n"}`, `
  y = <<EOT
    ⋮
    3
    4
    5
-   6
+   six
    7
    8
    9
    ⋮
  EOT`},
	} {
		before, err := value.Parse([]byte(c.before))
		after, err2 := value.Parse([]byte(c.after))
		if err != nil || err2 != nil {
			t.Fatal(name, err, err2)
		}
		lines := plainPrinter.Attributes(Visible(before, after))
		if diff := cmp.Diff(c.want, "\n"+strings.Join(lines, "\n")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
