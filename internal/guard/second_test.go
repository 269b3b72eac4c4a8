package guard

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/config"
)

func TestSecondPerson(t *testing.T) {
	for name, c := range map[string]struct {
		approvers, supporters []string
		want                  string
	}{
		"nobody else":                  {},
		"the asker again":              {supporters: []string{"LEAD"}},
		"anyone else":                  {supporters: []string{"lead", "peer"}, want: "peer"},
		"someone who is no approver":   {approvers: []string{"boss"}, supporters: []string{"peer"}},
		"an approver":                  {approvers: []string{"@Boss"}, supporters: []string{"peer", "boss"}, want: "boss"},
		"an approver asks":             {approvers: []string{"lead"}, supporters: []string{"peer"}, want: "lead"},
		"an approver asks, all alone":  {approvers: []string{"lead"}},
		"an approver asks, and echoes": {approvers: []string{"lead"}, supporters: []string{"lead"}},
	} {
		rules := Rules{Guard: config.Guard{Approvers: c.approvers}}
		if got := rules.SecondPerson("lead", c.supporters); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
