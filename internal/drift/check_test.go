package drift

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/redact"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func readPlan(t *testing.T, planJSON string) *plan.Plan {
	t.Helper()
	p, err := plan.Read(strings.NewReader(planJSON), nil)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func check(t *testing.T, planJSON string, refreshOnly bool, configText string) *result.Drift {
	t.Helper()
	p := readPlan(t, planJSON)
	c, err := config.Parse([]byte(configText))
	if err != nil {
		t.Fatal(err)
	}
	d := redact.Redactor{Secrets: &secret.Set{}}
	d.Secrets.AddContents(&p.Contents, nil)
	return Check(p, Rules{RefreshOnly: refreshOnly, Ignore: c.Drift.Ignore, Place: Place{Root: "."}}, d)
}

func brief(d *result.Drift) string {
	var lines []string
	for _, f := range d.Findings {
		line := fmt.Sprintf("%s %s %s", f.Severity, f.Class, f.Address)
		for _, a := range f.Attributes {
			line += " " + a.Path
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestRealPlans(t *testing.T) {
	for name, want := range map[string]string{
		"aws-plan-untouched.terraform": "", "aws-refresh-only-untouched.terraform": "", "aws-separate-rules-untouched.terraform": "",
		"drift-null-noise.tofu": "", "refresh-only-null-noise.terraform": "", "refresh-only-data-source.terraform": "",
		"drift-no-changes.tofu": "", "refresh-only-moved.tofu": "", "refresh-only-outputs.tofu": "", "moved.tofu": "", "import.tofu": "",
		"outputs-only.tofu": "", "check-failed.tofu": "", "sensitive-mark-added.tofu": "", "ephemeral-no-changes.tofu": "",

		"aws-separate-rules-opened.terraform": "high undeclared-access aws_security_group.app ingress[0]",
		"drift-update.tofu":                   "medium changed lab_thing.a value",
		"refresh-only-deleted.tofu":           "high deleted local_file.f",
		"forget.tofu":                         "high unapplied terraform_data.gone",
		"refresh-only-drift.tofu":             "medium changed lab_thing.a value; medium changed lab_thing.ignored value",
		"aws-plan-drifted.terraform": "high changed aws_security_group.app ingress[0]; high deleted aws_sns_topic.old; " +
			"medium changed aws_ssm_parameter.api_key value; low changed aws_s3_bucket.docs tags.Compliance tags_all.Compliance",
	} {
		if got := brief(check(t, testkit.Read(t, testkit.Plan(name)), strings.Contains(name, "refresh-only"), "")); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if got := brief(check(t, testkit.Read(t, testkit.Plan("aws-create.terraform")), false, "")); strings.Count(got, " unapplied ") != 7 {
		t.Errorf("aws-create: got %q", got)
	}
	for name, want := range map[string]string{"untouched": "", "opened": "high changed aws_security_group.app ingress[0]"} {
		if got := brief(check(t, testkit.Read(t, testkit.Plan("aws-separate-rules-"+name+".terraform")), true, "")); got != want {
			t.Errorf("%s, refresh-only: got %q", name, got)
		}
	}
}

func TestPastingTheIgnoreLinesEndsTheFinding(t *testing.T) {
	planJSON := testkit.Read(t, testkit.Plan("aws-plan-drifted.terraform"))
	for _, f := range check(t, planJSON, false, "").Findings {
		help := f.WaysOut[2]
		after := check(t, planJSON, false, help.Head+"\n"+help.Items[0])
		if len(after.Findings) != 3 || strings.Contains(brief(after), f.Address) {
			t.Errorf("%s leaves %s", help.Items[0], brief(after))
		}
	}
}

func TestTheIgnoreLinesNameAMirrorUnlessTheyNameItsSource(t *testing.T) {
	const address = "google_storage_bucket.a"
	bucket := func(label, effective string) string {
		return fmt.Sprintf(`{"id":"a","labels":{"own":%q},"effective_labels":{"own":%[1]q,"default":%q}}`, label, effective)
	}
	for read, want := range map[string]string{
		bucket("b", "a"): "attributes: [labels.own]",
		bucket("a", "b"): "attributes: [effective_labels.default]",
		bucket("b", "b"): "attributes: [effective_labels.default, labels.own]",
	} {
		stored := bucket("a", "a")
		planJSON := testkit.PlanOf([]testkit.Change{update(address, read, stored)}, update(address, stored, read))
		help := check(t, planJSON, false, "").Findings[0].WaysOut[2]
		if !strings.Contains(help.Items[0], want) {
			t.Errorf("%s: got\n%s", read, help.Items[0])
		}
		if left := brief(check(t, planJSON, false, help.Head+"\n"+help.Items[0])); left != "" {
			t.Errorf("%s leaves %s", help.Items[0], left)
		}
	}
}

func TestAControllerOwnsOneFieldAndNotItsNeighbour(t *testing.T) {
	app := func(replicas int, image string) string {
		return fmt.Sprintf(`{"id":"api","spec":[{"replicas":%d,"container":[{"name":"c","image":%q}]}]}`, replicas, image)
	}
	const ignore = "drift: {ignore: {address: kubernetes_deployment.api, attributes: 'spec[0].replicas'}}"
	const image = "medium changed kubernetes_deployment.api spec[0].container[0].image"
	for name, c := range map[string]struct{ real, planned, config, want string }{
		"under ignore_changes":         {app(5, "v1"), app(5, "v1"), "", ""},
		"an image beside it":           {app(5, "v2"), app(5, "v1"), "", image},
		"pending code beside it":       {app(5, "v1"), app(5, "v3"), "", strings.Replace(image, "changed", "unapplied", 1)},
		"not declared":                 {app(5, "v1"), app(2, "v1"), "", "medium changed kubernetes_deployment.api spec[0].replicas"},
		"under drift.ignore":           {app(5, "v1"), app(2, "v1"), ignore, ""},
		"an image beside drift.ignore": {app(5, "v2"), app(2, "v1"), ignore, image},
	} {
		planned := testkit.Change{Address: "kubernetes_deployment.api", Actions: "update", Before: c.real, After: c.planned}
		if c.real == c.planned {
			planned.Actions = "no-op"
		}
		outside := testkit.Change{Address: planned.Address, Actions: "update", Before: app(2, "v1"), After: c.real}
		if got := brief(check(t, testkit.PlanOf([]testkit.Change{planned}, outside), false, c.config)); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestWhatOnlyBecomesUnknownOrIsSpeltOtherwiseIsNoDrift(t *testing.T) {
	changes := []testkit.Change{
		{Address: "a_b.unknown", Actions: "update", Before: `{"arn":"x"}`, After: `{}`, Unknown: `{"arn":true}`},
		{Address: "a_b.json", Actions: "update", Before: `{"p":"{\"a\":1.0,\"b\":[]}"}`, After: `{"p":"{ \"a\": 1 }"}`},
		{Address: "a_b.deep", Actions: "update", Before: `{"r":[{"d":"","l":null}]}`, After: `{"r":[{"d":null,"l":[]}]}`},
	}
	if got := brief(check(t, testkit.PlanOf(changes), false, "")); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestWhichRulesSeparateResourcesAccountFor(t *testing.T) {
	managed := func(address, group string, port int, protocol, cidr string) testkit.Change {
		return still(address, fmt.Sprintf(`{"security_group_id":%q,"from_port":%d,"to_port":%[2]d,"ip_protocol":%q,"cidr_ipv4":%q}`,
			group, port, protocol, cidr))
	}
	rules := []testkit.Change{
		managed("aws_vpc_security_group_ingress_rule.ssh", "sg-1", 22, "tcp", "10.0.0.0/8"),
		managed("aws_vpc_security_group_ingress_rule.web", "sg-1", 443, "6", "0.0.0.0/0"),
		managed("aws_vpc_security_group_ingress_rule.vpn", "sg-1", 443, "tcp", "172.16.0.0/12"),
		managed("aws_vpc_security_group_egress_rule.all", "sg-1", -1, "-1", "0.0.0.0/0"),
		managed("aws_vpc_security_group_ingress_rule.other", "sg-2", 3306, "tcp", "0.0.0.0/0"),
	}
	for rule, found := range map[string]bool{
		`"from_port":22,"to_port":22,"protocol":"tcp","cidr_blocks":["10.0.0.0/8"]`:                  false,
		`"from_port":443,"to_port":443,"protocol":"tcp","cidr_blocks":["0.0.0.0/0","172.16.0.0/12"]`: false,
		`"from_port":22,"to_port":22,"protocol":"tcp","cidr_blocks":["0.0.0.0/0","10.0.0.0/8"]`:      true,
		`"from_port":0,"to_port":443,"protocol":"tcp","cidr_blocks":["0.0.0.0/0"]`:                   true,
		`"from_port":0,"to_port":0,"protocol":"-1","cidr_blocks":["0.0.0.0/0"]`:                      true,
		`"from_port":3306,"to_port":3306,"protocol":"tcp","cidr_blocks":["0.0.0.0/0"]`:               true,
		`"from_port":22,"to_port":22,"protocol":"tcp","self":true`:                                   true,
	} {
		real := `{"id":"sg-1","ingress":[{` + rule + `}]}`
		outside := testkit.Change{Address: "aws_security_group.app", Actions: "update", Before: `{"id":"sg-1","ingress":[]}`, After: real}
		if got := brief(check(t, testkit.PlanOf(append(rules, still(outside.Address, real)), outside), false, "")); (got != "") != found {
			t.Errorf("%s: got %q", rule, got)
		}
	}
}

func TestTheStateOfManyFindingsFitsAndADamagedOneIsEmpty(t *testing.T) {
	var findings []result.Finding
	for i := range 5000 {
		findings = append(findings, result.Finding{Address: fmt.Sprintf("a_b.c[%d]", i)})
	}
	line := Next(nil, findings, time.Unix(0, 0), nil).State.Line("ab")
	state, found, err := ParseState(line, "ab")
	step := Next(&Issue{State: state, Open: true}, findings, time.Unix(9, 0), nil)
	if len(line) > 17000 || !found || err != nil || step.Differs || len(step.Added) > 0 {
		t.Errorf("%d bytes, %v, %v, %d added", len(line), found, err, len(step.Added))
	}
	if state, found, err := ParseState("<!-- tfwarden:drift v1 id=ab broken -->", "ab"); !found || err != nil || state.Digest != "" {
		t.Errorf("got %v, %v, %v", state, found, err)
	}
	if _, _, err := ParseState("<!-- tfwarden:drift v2 id=ab x -->", "ab"); err == nil {
		t.Error("a newer state would be overwritten")
	}
}
