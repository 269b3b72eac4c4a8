package result

import (
	"slices"
	"testing"
)

func TestARootPassesOrHasAReason(t *testing.T) {
	blocked := []Change{{Action: Delete, Blocked: true}}
	for name, c := range map[string]struct {
		root Root
		want Reason
	}{
		"no changes":               {Root{}, ""},
		"a create":                 {Root{Changes: []Change{{Action: Create}}}, ""},
		"a destroy with consent":   {Root{Changes: []Change{{Action: Delete}}}, ""},
		"a policy warning":         {Root{Policy: []Violation{{}}}, ""},
		"drift":                    {Root{Drift: &Drift{Findings: []Finding{{}}}}, ""},
		"a blocked destroy":        {Root{Changes: blocked}, ReasonDenied},
		"a denial of the guard":    {Root{Guard: Guard{Denials: []string{"too many"}}}, ReasonDenied},
		"a denial of a policy":     {Root{Policy: []Violation{{Deny: true}}}, ReasonDenied},
		"a refusal":                {Root{Failure: Failf(ReasonNotReviewed, "no")}, ReasonNotReviewed},
		"an error beside a denial": {Root{Failure: Failf(ReasonPublish, "no"), Changes: blocked}, ReasonPublish},
	} {
		if got := c.root.Reason(); got != c.want {
			t.Errorf("%s: the reason is %q, want %q", name, got, c.want)
		}
		if got := c.root.Passes(); got != (c.want == "") {
			t.Errorf("%s: passes is %v", name, got)
		}
	}
}

func TestBlockedAddressesComeOnceAndInOrder(t *testing.T) {
	run := Run{Roots: []Root{
		{Changes: []Change{
			{Address: "a.z", Blocked: true},
			{Address: "a.allowed"},
			{Address: "a.b", Blocked: true},
			{Address: "a.z", Deposed: "1", Blocked: true},
		}},
		{Changes: []Change{{Address: "a.c", Blocked: true}, {Address: "a.b", Blocked: true}}},
	}}
	if got := run.Roots[0].BlockedAddresses(); !slices.Equal(got, []string{"a.z", "a.b"}) {
		t.Errorf("the root has %q", got)
	}
	if got := run.Blocked(); !slices.Equal(got, []string{"a.z", "a.b", "a.c"}) {
		t.Errorf("the run has %q", got)
	}
}

func TestNothingBlockedIsAnEmptyList(t *testing.T) {
	for _, got := range [][]string{new(Root).BlockedAddresses(), new(Run).Blocked()} {
		if got == nil || len(got) > 0 {
			t.Errorf("got %#v", got)
		}
	}
}
