package report_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tfwarden/tfwarden/internal/drift"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/redact"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

type failer interface{ Fatal(args ...any) }

// judged takes a plan's JSON through to a result, as the commands do.
func judged(t failer, command result.Command, planJSON string) *result.Run {
	p, err := plan.Read(strings.NewReader(planJSON), nil)
	if err != nil {
		t.Fatal(err)
	}
	d := redact.Redactor{Secrets: &secret.Set{}}
	d.Secrets.AddContents(&p.Contents, nil)
	root := result.Root{Name: "prod", Path: "envs/prod", Tool: "Terraform " + p.ToolVersion}
	d.Plan(p, &root)
	if command == result.CommandDrift {
		root.Drift = drift.Check(p, drift.Rules{Place: drift.Place{Root: "prod", ConfigName: ".tfwarden.yml", Apply: []string{"terraform", "-chdir=envs/prod", "apply"}}}, d)
	} else {
		root.Undone = drift.Undone(p, d)
		guard.Judge(&root, guard.Case{
			Rules:         guard.Rules{Basis: guard.Base},
			ConsentFile:   result.HelpFile{Name: ".tfwarden/allow/12.yml", IsNew: true, URL: "https://github.com/o/r/new/topic?filename=.tfwarden%2Fallow%2F12.yml"},
			PullRequest:   12,
			DefaultReason: "intended in pull request 12",
		})
	}
	return &result.Run{Command: command, Commit: "1a2b3c4d5e", Roots: []result.Root{root}}
}

func TestGoldenReports(t *testing.T) {
	for name, command := range map[string]result.Command{
		"aws-destructive.terraform": result.CommandPlan, "aws-plan-drifted.terraform": result.CommandDrift,
		"sensitive-update.tofu": result.CommandPlan, "deposed-and-replace.tofu": result.CommandPlan,
		"mix.terraform-0.13.7": result.CommandPlan, "drift-update.tofu": result.CommandPlan,
	} {
		run := judged(t, command, testkit.Read(t, testkit.Plan(name)))
		testkit.Golden(t, testkit.Path("testdata/reports/"+name+".md"), report.Markdown(run, report.CommentBytes))
		testkit.Golden(t, testkit.Path("testdata/reports/"+name+".txt"), report.Text(run, false))

		var file bytes.Buffer
		if err := run.Encode(&file); err != nil {
			t.Fatal(err)
		}
		back, err := result.Decode(file.Bytes())
		if diff := cmp.Diff(run, back, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(result.Drift{}, "Absorbed")); err != nil || diff != "" {
			t.Errorf("%s does not survive its report file: %v\n%s", name, err, diff)
		}
	}
}

func TestTheManualQuotesTheRealComment(t *testing.T) {
	var excerpt strings.Builder
	for line := range strings.Lines(testkit.Read(t, testkit.Path("docs/comment.md"))) {
		if quoted, isQuote := strings.CutPrefix(line, ">"); isQuote {
			excerpt.WriteString(strings.TrimPrefix(quoted, " "))
		}
	}
	run := judged(t, result.CommandPlan, testkit.Read(t, testkit.Plan("aws-destructive.terraform")))
	rest := report.Markdown(run, report.CommentBytes)
	for paragraph := range strings.SplitSeq(strings.TrimSpace(excerpt.String()), "\n\n") {
		_, after, found := strings.Cut(rest, paragraph+"\n")
		if !found || paragraph == "" {
			t.Fatalf("the comment does not go on with:\n%s", paragraph)
		}
		rest = after
	}
}

func TestTheDestructiveAWSPlanReadsAtAGlance(t *testing.T) {
	run := judged(t, result.CommandPlan, testkit.Read(t, testkit.Plan("aws-destructive.terraform")))
	unfolded, _, _ := strings.Cut(report.Markdown(run, report.CommentBytes), "<details")
	for _, want := range []string{"aws_dynamodb_table.shipments", "aws_sns_topic.old", "`hash_key`: `\"id\"` → `\"shipment_id\"`"} {
		if !strings.Contains(unfolded, want) {
			t.Errorf("%s needs a click", want)
		}
	}
	signed := map[string]string{}
	for _, c := range run.Roots[0].Changes {
		for _, line := range c.Diff {
			if line[0] != ' ' {
				signed[c.Address] += strings.Join(strings.Fields(line), " ") + "\n"
			}
		}
	}
	if got := signed["aws_iam_policy.reader"]; got != "+ \"s3:DeleteObject\"\n" {
		t.Errorf("the policy's changed lines are:\n%s", got)
	}
	if got := signed["aws_security_group.app"]; !strings.Contains(got, "+ from_port = 22") || strings.Contains(got, "443") {
		t.Errorf("the group's changed lines are:\n%s", got)
	}
}

func TestInstancesWithTheSameChangeCollapse(t *testing.T) {
	run := judged(t, result.CommandPlan, string(testkit.Scaled(t, "aws-destructive.terraform", 800)))
	comment := report.Markdown(run, report.CommentBytes)
	if strings.Count(comment, `"s3:DeleteObject"`) != 1 || strings.Count(comment, "`s3:DeleteObject`") != 1 || !strings.Contains(comment, "`module.site[*].aws_sns_topic.old` × 100") {
		t.Errorf("got:\n%.3000s", comment)
	}
	if log := report.Text(run, false); !strings.Contains(log, "module.site[99].aws_iam_policy.reader") {
		t.Error("the log does not name every instance")
	}
}

func TestColourIsOnlyForTerminals(t *testing.T) {
	run := judged(t, result.CommandPlan, testkit.Read(t, testkit.Plan("odd-keys-delete.tofu")))
	if !strings.Contains(report.Text(run, true), "\x1b[31m  - ") || strings.ContainsAny(report.Text(run, false), "\x1b\r\u202e") {
		t.Error("colour is missing, or a control character got through")
	}
}

func TestALongAddressHasItsReasonBelowIt(t *testing.T) {
	address := "module." + strings.Repeat("platform", 8) + ".x_y.a"
	run := judged(t, result.CommandPlan, testkit.PlanOf([]testkit.Change{{Address: address, Actions: "delete", Before: `{}`}}))
	if comment := report.Markdown(run, report.CommentBytes); !strings.Contains(comment, address+"`<br>removed from") {
		t.Errorf("got:\n%s", comment)
	}
}
