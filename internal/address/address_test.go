package address

import (
	"regexp"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, address string
		want             bool
	}{
		{"aws_db_instance.main", "module.db.aws_db_instance.main[0]", true},
		{"module.db.*", `module.app["a.b"].module.db[1].aws_db_instance.main`, true},
		{"aws_db_instance.main[0]", "aws_db_instance.main[0]", true},
		{"aws_db_instance.main[0]", "aws_db_instance.main[1]", false},
		{"aws_db_instance.main", "aws_db_instance.main2", false},
		{"db_instance.main", "aws_db_instance.main", false},
		{"aws_db_instance.main", `x.y["module.a.aws_db_instance.main"]`, false},
		{"b.c", `module.m["a\"].b.c"].x.y`, false},
		{"*.cache*", "aws_elasticache_cluster.cache_a", true},
		{"a.?", "a.b", false},
	} {
		if got := Match([]string{c.pattern}, c.address); got != c.want {
			t.Errorf("Match(%q, %q) = %v", c.pattern, c.address, got)
		}
	}
}

func TestGroup(t *testing.T) {
	if got := Group(`module.a["x.]\""].b.c[3]`); got != "module.a[*].b.c[*]" {
		t.Errorf("got %s", got)
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("a*b*b", "abab")
	f.Add("*", `module.a["\`)
	f.Fuzz(func(t *testing.T, pattern, text string) {
		Match([]string{pattern}, text)
		same, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `$`)
		if err == nil && strings.ToValidUTF8(text, "") == text && Glob(pattern, text) != same.MatchString(text) {
			t.Errorf("Glob(%q, %q) = %v", pattern, text, Glob(pattern, text))
		}
	})
}
