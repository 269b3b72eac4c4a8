package unmanaged

import (
	"fmt"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// roleWith has gained the attached policies since the last apply.
func roleWith(policies ...string) resource {
	role := managedRole("app")
	role.before = `{"name": "app", "managed_policy_arns": []}`
	role.values = fmt.Sprintf(`{"name": "app", "managed_policy_arns": %s}`, quotedList(policies...))
	return role
}

func driftIn(address string, paths ...string) *result.Drift {
	finding := result.Finding{Address: address, Severity: result.High}
	for _, path := range paths {
		finding.Attributes = append(finding.Attributes, result.Attribute{Path: path})
	}
	return &result.Drift{Findings: []result.Finding{finding}}
}

func TestAGrantThatThePlanShowsIsOneFinding(t *testing.T) {
	for name, c := range map[string]struct {
		drift *result.Drift
		want  int
	}{
		"the drift check has it":          {driftIn("aws_iam_role.app", "managed_policy_arns[0]"), 0},
		"it has only another attribute":   {driftIn("aws_iam_role.app", "tags.Team"), 1},
		"it was told to ignore that role": {&result.Drift{}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			root := rootWith(t, "prod", []resource{roleWith(adminPolicy)}, adminOn("role", "app"))
			checked(Rules{}, root)["prod"].AddTo(c.drift)
			testkit.Equal(t, c.drift.UnmanagedFindings(), c.want)
			testkit.Equal(t, len(c.drift.Unmanaged.Objects), 1)
		})
	}
}
