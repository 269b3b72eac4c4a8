package result

import "testing"

func TestWhatAGapMakesOfARun(t *testing.T) {
	for kind, want := range map[GapKind]struct {
		reason  Reason
		isWhole bool
	}{
		GapFailed:     {ReasonPlan, false},
		GapSkipped:    {"", false},
		GapOutOfReach: {"", false},
		GapNoProvider: {"", true},
	} {
		run := Run{Roots: []Root{
			{Drift: &Drift{Unmanaged: &Unmanaged{Types: 1}}},
			{Drift: &Drift{Unmanaged: &Unmanaged{Gaps: []Gap{{Kind: kind}}}}},
		}}
		_, isWhole := run.UnmanagedCount()
		if run.Reason() != want.reason || isWhole != want.isWhole || run.Roots[1].LeavesObjectsOpen() == want.isWhole {
			t.Errorf("%s: reason %q, whole: %v", kind, run.Reason(), isWhole)
		}
	}
}

func TestTypeOfObject(t *testing.T) {
	for address, want := range map[string]string{
		"aws_iam_role a.b c":      "aws_iam_role",
		"aws_iam_role.a":          "",
		`aws_iam_role.a["b c"]`:   "",
		`module.m["a b"].x_y.one`: "",
	} {
		if got := TypeOfObject(address); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}
