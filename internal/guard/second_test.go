package guard

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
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

func TestAnAppThatStartsTheRunIsNotOneOfTheTwo(t *testing.T) {
	const asker = "github-actions[bot]"
	testkit.Equal(t, Rules{}.SecondPerson(asker, nil), "")
	testkit.Equal(t, Rules{}.SecondPerson(asker, []string{"lead"}), "")
	testkit.Equal(t, Rules{}.SecondPerson(asker, []string{"lead", "peer"}), "peer")
}
