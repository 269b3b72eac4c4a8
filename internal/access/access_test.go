package access_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/access"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// change has its sides in JSON. "" is a side that does not exist.
type change struct{ resourceType, before, after, unknown string }

type failer interface{ Fatal(args ...any) }

func parse(t failer, text string) *value.Value {
	if text == "" {
		return nil
	}
	v, err := value.Parse([]byte(text))
	if err != nil {
		t.Fatal(err, text)
	}
	return v
}

func (c change) read(t failer) access.Change {
	after := parse(t, c.after)
	if c.unknown != "" {
		after.SetUnknown(parse(t, c.unknown))
	}
	return access.Change{Type: c.resourceType, Before: parse(t, c.before), After: after}
}

func (c change) reversed() change {
	return change{resourceType: c.resourceType, before: c.after, after: c.before}
}

func asItIs(text string) string { return text }

func words(widenings []result.Widening) string {
	var lines []string
	for _, w := range widenings {
		level := string(w.Level)
		if w.Ordinary {
			level = "ordinary"
		}
		lines = append(lines, level+": "+w.Text)
	}
	return strings.Join(lines, "\n")
}

func (c change) words(t failer) string { return words(access.Widenings(c.read(t), asItIs)) }

// row is a change, and what is said of it. Nothing may be said of its reverse, unless that is wider too.
type row struct {
	change
	want     string
	bothWays bool
}

func check(t *testing.T, rows map[string]row) {
	t.Helper()
	for name, r := range rows {
		t.Run(name, func(t *testing.T) {
			if got := r.words(t); got != r.want {
				t.Errorf("got:  %s\nwant: %s", got, r.want)
			}
			if got := r.reversed().words(t); r.unknown == "" && (got != "") != r.bothWays {
				t.Errorf("the reverse gives %q", got)
			}
		})
	}
}

func update(resourceType, before, after string) change {
	return change{resourceType: resourceType, before: before, after: after}
}

func create(resourceType, after string) change { return update(resourceType, "", after) }

func (c change) withUnknown(mask string) change {
	c.unknown = mask
	return c
}

func policy(statements ...string) string {
	return `{"policy":` + strconv.Quote(`{"Version":"2012-10-17","Statement":[`+strings.Join(statements, ",")+`]}`) + `}`
}

func TestAGrantThatMovesToAnotherResourceIsNoNews(t *testing.T) {
	rule := func(group string) change {
		return create("aws_vpc_security_group_ingress_rule",
			`{"security_group_id":"`+group+`","ip_protocol":"tcp","from_port":22,"to_port":22,"cidr_ipv4":"0.0.0.0/0"}`)
	}
	var survey access.Survey
	same := survey.Add(rule("sg-1").read(t))
	other := survey.Add(rule("sg-2").read(t))
	survey.Add(update("aws_security_group", group(ingress(22, 22, "0.0.0.0/0")), group()).read(t))

	if got := words(same.Widenings(asItIs)); got != "" {
		t.Errorf("the same group: %s", got)
	}
	if got := words(other.Widenings(asItIs)); got != "public: opens 22/tcp to anyone (0.0.0.0/0)" {
		t.Errorf("another group: %s", got)
	}
}

func TestAGrantIsOrdinaryOnlyOnWhatIsNew(t *testing.T) {
	inline := strings.Replace(policy(`{"Effect":"Allow","Action":"s3:*"}`), "{", `{"name":"app","role":"app",`, 1)
	var survey access.Survey
	entries := []*access.Entry{
		survey.Add(create("aws_iam_role_policy", inline).read(t)),
		survey.Add(create("aws_iam_role_policy_attachment", `{"role":"app","policy_arn":"p"}`).read(t)),
	}
	expect := func(level string) {
		for _, e := range entries {
			if got := words(e.Widenings(asItIs)); !strings.HasPrefix(got, level) {
				t.Errorf("not %s: %s", level, got)
			}
		}
	}
	expect("private")
	survey.Add(create("aws_iam_role", `{"name":"app"}`).read(t))
	expect("ordinary")
}

func TestABindingThatFollowsAReplacementIsNoNews(t *testing.T) {
	attachment := func(policyARN, unknown string) access.Change {
		values := `{"role":"app","policy_arn":"` + policyARN + `"}`
		return update("aws_iam_role_policy_attachment", values, values).withUnknown(`{"` + unknown + `":true}`).read(t)
	}
	var survey access.Survey
	follows := survey.Add(attachment("replaced", "policy_arn"))
	other := survey.Add(attachment("stays", "policy_arn"))
	admin := survey.Add(attachment("arn:aws:iam::aws:policy/AdministratorAccess", "role"))
	survey.Add(access.Change{Type: "aws_iam_policy", Before: parse(t, `{"arn":"replaced"}`), After: parse(t, `{}`), Replaced: true})
	survey.Add(access.Change{Type: "aws_iam_role", Before: parse(t, `{"name":"app"}`), After: parse(t, `{}`), Replaced: true})

	if got := words(follows.Widenings(asItIs)); got != "" {
		t.Errorf("a replaced policy: %s", got)
	}
	if got := words(other.Widenings(asItIs)); got != "unknown: attaches a policy that is not known yet to `app`" {
		t.Errorf("another policy: %s", got)
	}
	if got := words(admin.Widenings(asItIs)); !strings.HasPrefix(got, "administrator") {
		t.Errorf("a replaced administrator: %s", got)
	}
}

func TestABlockThatGoesWithItsBucketIsNoNews(t *testing.T) {
	var survey access.Survey
	block := survey.Add(update("aws_s3_bucket_public_access_block", `{"id":"b","bucket":"b","block_public_acls":true}`, "").read(t))
	if got := words(block.Widenings(asItIs)); got != "public: stops blocking public access (`block_public_acls`)" {
		t.Errorf("alone: %s", got)
	}
	survey.Add(update("aws_s3_bucket", `{"id":"b"}`, "").read(t))
	if got := words(block.Widenings(asItIs)); got != "" {
		t.Errorf("with its bucket: %s", got)
	}
}
