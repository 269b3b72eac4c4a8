package report

import (
	"strings"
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

func TestDriftInOneOfSeveralRootsIsAWarning(t *testing.T) {
	drifted := &result.Drift{Managed: 1, Findings: []result.Finding{{Address: "a.b", Class: result.ChangedOutside, Severity: result.Low}}}
	run := &result.Run{Command: result.CommandDrift, Roots: []result.Root{{Name: "a", Drift: drifted}, {Name: "b", Drift: &result.Drift{Managed: 1}}}}
	heading, _, _ := strings.Cut(Markdown(run, CommentBytes), "\n")
	testkit.Equal(t, heading, "### ⚠️ 2 roots: 1 drifted, 1 clean")
}

func TestAFindingIsCalledOtherOnlyBesideAnotherKind(t *testing.T) {
	drift := &result.Drift{Managed: 1, Medians: []result.Median{{Kind: result.KindOther, Findings: 1, Seconds: 7200}}}
	run := &result.Run{Command: result.CommandDrift, Roots: []result.Root{{Name: "a", Drift: drift}}}
	if text := Markdown(run, CommentBytes); !strings.Contains(text, "2 h for 1 finding.") {
		t.Errorf("got:\n%s", text)
	}
}

func TestOnlyAnApplyThatSucceededUndidAnOutsideChange(t *testing.T) {
	for want, root := range map[string]result.Root{
		"This plan would undo changes made outside the code:": {Apply: &result.Apply{}, Failure: result.Failf(result.ReasonApply, "It failed.")},
		"This apply undid changes made outside the code:":     {Apply: &result.Apply{}},
	} {
		testkit.Equal(t, undoneSection(&root).title, want)
	}
}
