package unmanaged

import (
	"fmt"
	"testing"

	"github.com/tfwarden/tfwarden/internal/config"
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

func TestWhatAnotherRootAttachesIsNoDrift(t *testing.T) {
	const reader = "arn:aws:iam::aws:policy/ReadOnlyAccess"
	unplaced := resource{address: "aws_iam_role_policy_attachment.a", values: fmt.Sprintf(`{"role": "app", "policy_arn": %q}`, reader)}
	attachment := unplaced
	attachment.identity = here(fmt.Sprintf(`"role": "app", "policy_arn": %q`, reader))
	declaring := roleWith(reader)
	declaring.arguments = `{"managed_policy_arns": {}}`
	attached := func(further ...string) *result.Drift {
		return driftIn("aws_iam_role.app", append(further, "managed_policy_arns[0]")...)
	}
	unapplied := attached()
	unapplied.Findings[0].Action = result.Update
	bucket := resource{address: "aws_s3_bucket.a", before: `{"bucket": "a"}`, values: fmt.Sprintf(`{"bucket": "a", "policy": %q}`, publicPolicy)}
	policyOn := func(name string) resource {
		return resource{address: "aws_s3_bucket_policy.a", identity: here(`"bucket": "` + name + `"`)}
	}
	for name, c := range map[string]struct {
		parent, others resource
		drift          *result.Drift
		isExcused      bool
	}{
		"an attachment":             {roleWith(reader), attachment, attached(), true},
		"in an unknown account":     {roleWith(reader), unplaced, attached(), false},
		"beside one by hand":        {roleWith(reader, adminPolicy), attachment, attached(), false},
		"beside another change":     {roleWith(reader), attachment, attached("permissions_boundary"), false},
		"beside unapplied code":     {roleWith(reader), attachment, unapplied, false},
		"on a role that lists them": {declaring, attachment, attached(), false},
		"a bucket's policy":         {bucket, policyOn("a"), driftIn("aws_s3_bucket.a", "policy"), true},
		"another bucket's":          {bucket, policyOn("b"), driftIn("aws_s3_bucket.a", "policy"), false},
	} {
		t.Run(name, func(t *testing.T) {
			outcomes := checked(Rules{}, rootWith(t, "a", []resource{c.parent}), rootWith(t, "b", []resource{c.others}))
			outcomes["a"].Excuse(c.drift)
			testkit.Equal(t, len(c.drift.Findings) == 0, c.isExcused)
		})
	}
}

func TestAMergeKeepsAGrantOnWhatAnotherJobLeavesOut(t *testing.T) {
	rules := Rules{Strict: true, IsShare: true, Ignore: []config.IgnoredObject{{Type: "aws_iam_user", Root: "app"}}}
	for name, c := range map[string]struct {
		managed []resource
		want    int
	}{
		"a root manages the user": {[]resource{managedUser}, 1},
		"none does":               {nil, 0},
	} {
		t.Run(name, func(t *testing.T) {
			var legs []result.Leg
			for _, root := range []Root{rootWith(t, "app", nil, adminOn("user", "ci")), rootWith(t, "iam", c.managed, adminOn("user", "ci"))} {
				job := result.Root{Name: root.Name, Drift: &result.Drift{}}
				checked(rules, root)[root.Name].AddTo(job.Drift)
				legs = append(legs, result.Leg{Run: &result.Run{Roots: []result.Root{job}}})
			}
			var merged result.Run
			merged.Merge(legs, nil)
			findings, _ := merged.DriftCount()
			testkit.Equal(t, findings, c.want)
		})
	}
}
