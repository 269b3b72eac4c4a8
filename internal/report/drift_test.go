package report

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestDriftSaysATagOnce(t *testing.T) {
	added := func(path, text string) result.Attribute { return result.Attribute{Path: path, Old: "null", New: text} }
	for name, c := range map[string]struct {
		finding result.Finding
		want    string
	}{
		"the same tag": {
			result.Finding{Attributes: []result.Attribute{added("tags.a", "1"), added("tags_all.a", "1")}},
			"`tags.a`: added `1`",
		},
		"the first tag": {
			result.Finding{
				Attributes: []result.Attribute{added("tags", "{a = 1}"), added("tags_all.a", "1")},
				Diff:       []string{"+ tags = {", "+   a = 1", "+ }"},
			},
			"`tags`: added `{a = 1}`",
		},
		"and a default tag": {
			result.Finding{
				Attributes: []result.Attribute{added("tags.a", "1"), added("tags_all.a", "1"), added("tags_all.d", "2")},
				Diff:       []string{"  tags = {", "+   a = 1", "  }", "  tags_all = {", "+   d = 2", "  }"},
			},
			"`tags.a`: added `1`\n`tags_all.d`: added `2`",
		},
		"only a default tag": {
			result.Finding{Attributes: []result.Attribute{added("tags_all.d", "2")}},
			"`tags_all.d`: added `2`",
		},
		"never applied": {result.Finding{Pending: []string{"tags", "tags_all"}}, "never applied: `tags`"},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, findingRow(&c.finding).cells[2], "changed outside the code\n"+c.want)
		})
	}
}
