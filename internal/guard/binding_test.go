package guard

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/result"
)

func TestWhichPullRequestsAnEntryCountsIn(t *testing.T) {
	for entry, counts := range map[config.Consent]bool{
		{PullRequest: 12}: true,
		{PullRequest: 11}: false,
		{Reason: "intended in pull request 12, again"}:          true,
		{Reason: "intended in pull request 1"}:                  false,
		{Reason: "intended in pull request 1", PullRequest: 12}: true,
		{Reason: "replaced by what pull request 1 made"}:        true,
	} {
		rules := Rules{Fresh: []config.Consent{entry}}.ForPullRequests([]int{12, 13})
		if (len(rules.Fresh) == 1) != counts || len(rules.Fresh)+len(rules.Spent) != 1 {
			t.Errorf("%+v: got %+v", entry, rules)
		}
	}
}

func TestWhichStatesAnEntryCountsFor(t *testing.T) {
	for state, counts := range map[string]bool{"": true, "0a1b2c3d": true, "0a1b2c3e": false} {
		root := result.Root{Name: "app", Location: "0a1b2c3d4e5f6071"}
		entry := config.Consent{Root: "app", State: state, Removed: true}
		JudgeMove(&root, Case{Rules: Rules{Fresh: []config.Consent{entry}}}, "It moved.", "Copy it.")
		if root.Passes() != counts {
			t.Errorf("%q: got %+v", state, root.Guard)
		}
	}
}
