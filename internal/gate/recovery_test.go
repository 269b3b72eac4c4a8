package gate

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

func TestRecoveryInputsRepeatAllThatShapedThePlan(t *testing.T) {
	recovery := Recovery{
		Root:        "envs/prod",
		WasSealed:   true,
		Flags:       review.Flags{Destroy: true, Targets: []string{"module.a", "module.b"}, Replace: []string{"x.y"}},
		Fingerprint: strings.Repeat("0123456789abcdef", 4),
		PullRequest: 12,
		Changes: []result.Change{
			{Address: "x.y", Action: result.Replace},
			{Address: "x.y", Action: result.Delete, Deposed: "00000001"},
			{Address: "x.z", Action: result.Update},
		},
	}
	const want = `command: apply
roots: "envs/prod" # in place of any working-directory
plan-file: ""
destroy: true
target: |
  module.a
  module.b
replace: |
  x.y
expect-fingerprint: "0123456789abcdef"
pr-number: 12
allow-destroy: |
  x.y`
	if diff := cmp.Diff(want, strings.Join(recovery.Inputs("").Items, "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestARefusalOffersNoConsentToPaste(t *testing.T) {
	fromGuard := []result.Help{{Text: "paste", Items: []string{"- address: x.y"}}, {Text: "ask an approver"}}
	proof := Proof{Decision: review.Decision{Unreviewed: []string{"x.y"}}}
	var starts []string
	for _, help := range RefusalHelp(fromGuard, proof, Recovery{Fingerprint: "0123456789abcdef"}) {
		starts = append(starts, help.Text[:15])
	}
	if diff := cmp.Diff([]string{"ask an approver", "Nobody reviewed", "If this plan is"}, starts); diff != "" {
		t.Error(diff)
	}
}

func TestARefusalSaysWhereItsInputsGo(t *testing.T) {
	for want, recovery := range map[string]Recovery{
		"as flags":                {IsLocal: true},
		"your recovery workflow":  {OnDefaultBranch: true},
		"apply it on this branch": {},
	} {
		recovery.Fingerprint = "0123456789abcdef"
		if text := recovery.Help("If this plan is right,")[0].Text; !strings.Contains(text, want) {
			t.Errorf("got %q, want %q in it", text, want)
		}
	}
}
