package unmanaged

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestAListThatIsNotWholeIsAGap(t *testing.T) {
	const (
		file = `
list "a_role" "all" { limit = 3 }
list "a_policy" "each" { for_each = list.a_role.all.data }
`
		roles    = "list.a_role.all"
		policies = "list.a_policy.each"
		first    = policies + `["x[1]"]`
		exit     = "exit status 1"
	)
	oneRole := wholeList(roles, "x")
	unfinished := startLine(roles) + foundLine(roles, `{"name": "x"}`, "x")
	for name, c := range map[string]struct {
		lines, failure string
		objects        int
		missed         []string // the gap's types
		says           string
	}{
		"whole":                       {lines: oneRole + wholeList(first, "p"), objects: 2},
		"no instance":                 {lines: wholeList(roles)},
		"other lines and a warning":   {lines: "hello\n" + `{"diagnostic": {"severity": "warning"}}` + "\n" + oneRole, objects: 1},
		"as many as its limit":        {lines: wholeList(roles, "x", "y", "z"), objects: 3, missed: []string{"a_role"}, says: "cut at 3 objects"},
		"no output":                   {missed: []string{"a_role"}, says: "failed"},
		"no end":                      {lines: unfinished, objects: 1, missed: []string{"a_role"}, says: "failed"},
		"a lost line":                 {lines: unfinished + completeLine(roles, 2), objects: 1, missed: []string{"a_role"}, says: "failed"},
		"a crash between instances":   {lines: oneRole + wholeList(first), failure: exit, objects: 1, missed: []string{"a_policy"}, says: exit},
		"an error before its turn":    {lines: errorLine(roles, "Denied"), failure: exit, missed: []string{"a_policy", "a_role"}, says: "Denied"},
		"an error in one instance":    {lines: oneRole + wholeList(first) + errorLine(policies+`["y"]`, "Denied"), objects: 1, missed: []string{"a_policy"}, says: "Denied"},
		"an error that names no list": {lines: oneRole + wholeList(first) + errorLine("", "Odd"), objects: 1, says: "Odd"},
		"a result with no identity":   {lines: startLine(roles) + foundLine(roles, "null", "x") + completeLine(roles, 1), missed: []string{"a_role"}, says: "failed"},
	} {
		t.Run(name, func(t *testing.T) {
			q := prepared(t, ownRequest(t, file))
			listing := q.Listing(outputOf(t, c.lines, c.failure))
			testkit.Equal(t, len(listing.objects), c.objects)
			if c.says == "" {
				testkit.Equal(t, len(listing.Gaps), 0)
				return
			}
			testkit.Equal(t, gapKinds(listing.Gaps), []result.GapKind{result.GapFailed})
			testkit.Equal(t, fmt.Sprint(listing.Gaps[0].Types), fmt.Sprint(c.missed))
			wantText(t, listing.Gaps[0].Text+listing.Gaps[0].Detail, c.says)
		})
	}
}

func TestATypeIsNotJudgedWithoutWhatToLeaveOutOfIt(t *testing.T) {
	q := prepared(t, Request{Plan: planWith(t, oneProvider), Schema: schemaOf(t, securityGroupType)})
	lines := wholeList(q.lists[0].address(), "sg-1") + errorLine(q.lists[1].address(), "Throttled")
	listing := q.Listing(outputOf(t, lines, "exit status 1"))
	testkit.Equal(t, len(listing.objects), 0)
	testkit.Equal(t, listing.Gaps[0].Types, []string{securityGroupType})
}

func TestResourceObjectsAndSnippetsAreNotKept(t *testing.T) {
	const lines = `{"list_resource_found": {"address": "list.a.b", "identity": {"name": "x"}, "resource_object": {"value": "canary"}}}
{"diagnostic": {"severity": "error", "summary": "Bad", "snippet": {"code": "canary"}}}`
	output := outputOf(t, lines, "")
	kept := fmt.Sprintf("%s %s", output.lists["list.a.b"].results, output.errors)
	wantText(t, kept, `"x"`, "Bad")
	testkit.Equal(t, strings.Contains(kept, "canary"), false)
}
