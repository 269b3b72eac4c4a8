package result

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestHowFarEachChangeCame(t *testing.T) {
	changes := []Change{
		{Address: "done", Action: Create},
		{Address: "started", Action: Update},
		{Address: "half", Action: Replace},
		{Address: "half and started", Action: Replace},
		{Address: "failed", Action: Delete},
		{Address: "waiting", Action: Create},
	}
	steps := map[string]int{"done": 1, "half": 1, "half and started": 1}
	inFlight := map[string]int{"started": 1, "half and started": 1}
	var got Apply
	got.Tally(changes, steps, inFlight, map[string]bool{"failed": true})
	want := Apply{
		Done:     []string{"done"},
		InFlight: []string{"started", "half and started"},
		Failed:   []string{"half", "failed"},
		NotDone:  []string{"waiting"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
