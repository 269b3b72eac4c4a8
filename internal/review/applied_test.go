package review

import (
	"strconv"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
)

func TestWhenAnApplyUsesUpARootsRecords(t *testing.T) {
	applied := func(changes int, partial string, overtakes bool) result.Root {
		root := result.Root{Name: "prod", Partial: partial, Apply: &result.Apply{Overtakes: overtakes}}
		for i := range changes {
			root.Changes = append(root.Changes, result.Change{Action: result.Update})
			root.Apply.Digests = append(root.Apply.Digests, strconv.Itoa(i))
		}
		return root
	}
	for name, c := range map[string]struct {
		root result.Root
		want bool
	}{
		"a whole apply":                       {applied(2, "", false), true},
		"a targeted one":                      {applied(maxAppliedChanges, "targeted", false), false},
		"one with too many changes to list":   {applied(maxAppliedChanges+1, "targeted", false), true},
		"an empty one":                        {applied(0, "", false), false},
		"an empty one ahead of a slower job":  {applied(0, "", true), true},
		"and one that saw only a part of all": {applied(0, "targeted", true), false},
	} {
		comments := []Comment{{Body: "marker\n" + AppliedLine([]result.Root{c.root})}}
		if got := Applied(comments, Subject{Root: "prod"}); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
