package roots

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhoseSensitiveOutputsCount(t *testing.T) {
	root := func(key, output string) string {
		return fmt.Sprintf("terraform {\nbackend \"s3\" {\nbucket = \"states\"\n%s\n}\n}\n", key) +
			fmt.Sprintf("output %q {\nvalue = 1\nsensitive = true\n}\noutput \"plain\" { value = 1 }", output)
	}
	tree := treeOf(map[string]string{"a/main.tf": root(`key = "a"`, "of_a"), "b/main.tf": root(`key = "b"`, "of_b"), "c/main.tf": root("", "of_c")})
	for name, c := range map[string]struct{ backend, bucket, key, want string }{
		"the root at that key":                 {"s3", "states", "a", "of_a"},
		"all, for a key that the job fills in": {"s3", "states", "c", "of_a of_b of_c"},
		"all, for another bucket":              {"s3", "other", "a", "of_a of_b of_c"},
		"all, for another backend":             {"gcs", "states", "a", "of_a of_b of_c"},
	} {
		got := tree.Linker().SensitiveOutputs([]string{"a", "b", "c"}, c.backend, map[string]string{"bucket": c.bucket, "key": c.key})
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
