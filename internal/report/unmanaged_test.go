package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func strayBuckets(count int) []result.Object {
	objects := make([]result.Object, count)
	for i := range objects {
		name := fmt.Sprint("logs-", i)
		objects[i] = result.Object{
			Type:    "aws_s3_bucket",
			Name:    name,
			Address: result.ObjectAddress("aws_s3_bucket", name),
			Import:  fmt.Sprintf("import {\n  to = aws_s3_bucket.logs_%d\n  identity = {\n    bucket = %q\n  }\n}", i, name),
		}
	}
	return objects
}

func rootWithInventory(name string, inventory result.Unmanaged, findings ...result.Finding) result.Root {
	return result.Root{Name: name, Drift: &result.Drift{Managed: 12, Findings: findings, Unmanaged: &inventory}}
}

func driftRun(roots ...result.Root) *result.Run {
	return &result.Run{Command: result.CommandDrift, Roots: roots}
}

var (
	strayKey   = result.Object{Type: "aws_iam_access_key", Name: "ci/…QE5N", Address: "aws_iam_access_key ci/…QE5N"}
	keyFinding = result.Finding{
		Address: strayKey.Address, Class: result.UnmanagedObject, Severity: result.High, Access: true,
		Widenings: []result.Widening{{Level: result.AccessUnknown, Text: "lets whoever holds the key act as `ci`"}},
		WaysOut:   []result.Help{{Text: "Revert it: take it away from `aws_iam_user.ci` at the provider."}},
	}
	failedList = result.Gap{Kind: result.GapFailed, Text: "Listing `aws_vpc` failed.", Detail: "AccessDenied"}
	noQuery    = result.Gap{Kind: result.GapSkipped, Text: "Unmanaged objects were not listed: OpenTofu 1.11.5 has no `query` command."}
)

func TestGoldenReportOfUnmanagedObjects(t *testing.T) {
	found := result.Unmanaged{
		Types:      32,
		Objects:    append([]result.Object{strayKey}, strayBuckets(2)...),
		Managed:    make([]result.ObjectKey, 9),
		Notes:      []string{"Not listed, because this version of the AWS provider cannot: `aws_db_instance`."},
		Uncompared: []string{"sandbox"},
	}
	share := result.Unmanaged{Types: 32, Objects: strayBuckets(10), IsShare: true, Deferred: make([]result.Finding, 10), Uncompared: []string{"sandbox"}}
	run := driftRun(
		rootWithInventory("clean", result.Unmanaged{Types: 32}),
		rootWithInventory("found", found, keyFinding),
		rootWithInventory("refused", result.Unmanaged{Types: 32, Gaps: []result.Gap{failedList}}),
		rootWithInventory("share", share),
		rootWithInventory("tofu", result.Unmanaged{Gaps: []result.Gap{noQuery}}),
	)
	testkit.Golden(t, testkit.Path("testdata/reports/unmanaged.md"), report.Markdown(run, report.CommentBytes))
	testkit.Golden(t, testkit.Path("testdata/reports/unmanaged.txt"), report.Text(run, false))
}

func TestWhatWasNotListedIsNeverGreen(t *testing.T) {
	for _, gap := range []result.Gap{failedList, noQuery} {
		root := rootWithInventory("a", result.Unmanaged{Gaps: []result.Gap{gap}})
		for _, run := range []*result.Run{driftRun(root), driftRun(root, root)} {
			summary := report.Markdown(run, report.CommentBytes)
			if strings.Contains(summary, "✅") || strings.Contains(summary, "clean") {
				t.Errorf("got:\n%s", summary)
			}
			testkit.Equal(t, report.Annotations(run)[0].Detail, gap.Text)
		}
	}
}

func TestThousandsOfObjectsCrowdOutNoAccessAndNoGap(t *testing.T) {
	inventory := result.Unmanaged{Types: 32, Objects: strayBuckets(5000), Gaps: []result.Gap{failedList}}
	findings := []result.Finding{keyFinding}
	for _, object := range inventory.Objects {
		findings = append(findings, result.Finding{Address: object.Address, Class: result.UnmanagedObject, Severity: result.Medium})
	}
	summary := report.Markdown(driftRun(rootWithInventory("a", inventory, findings...)), report.CommentBytes)
	for _, want := range []string{"whoever holds the key", "Revert it", "AccessDenied", "| 5,000 | `aws_s3_bucket` |"} {
		if len(summary) > report.CommentBytes || !strings.Contains(summary, want) {
			t.Errorf("%q is not among the %d bytes", want, len(summary))
		}
	}
}
