package policy

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func examples() Source {
	return Source{Dir: testkit.Path("docs/examples"), Paths: []string{"policy"}, Data: []string{"policy/settings.yaml"}}
}

// example is a plan of one resource, and the rules that must fire on it.
type example struct {
	kind, after, want        string
	actions, before, unknown string
	settings, provider       string
}

func bucketPolicy(statement string) string {
	return fmt.Sprintf(`{"policy": %q}`, `{"Statement": `+statement+`}`)
}

const (
	ssh     = `"protocol": "tcp", "from_port": 22, "to_port": 22`
	tagged  = `{"Owner": "cargo", "Expiry": "never"}`
	blocked = `"block_public_acls": true, "ignore_public_acls": true, "restrict_public_buckets": true`
)

var exampleCases = map[string][]example{
	"ingress": {
		{kind: "aws_security_group", after: `{"ingress": [{` + ssh + `, "cidr_blocks": ["10.0.0.0/8", "0.0.0.0/0"]}]}`, want: "deny_open_ingress"},
		{kind: "aws_default_security_group", after: `{"ingress": [{` + ssh + `, "ipv6_cidr_blocks": ["::/0"]}]}`, want: "deny_open_ingress"},
		{kind: "aws_security_group_rule", after: `{"type": "ingress", ` + ssh + `, "cidr_blocks": ["0.0.0.0/0"], "ipv6_cidr_blocks": null}`, want: "deny_open_ingress"},
		{kind: "aws_vpc_security_group_ingress_rule", after: `{"ip_protocol": "-1", "from_port": null, "cidr_ipv4": null, "cidr_ipv6": "::/0"}`, want: "deny_open_ingress"},
		{kind: "aws_vpc_security_group_ingress_rule", after: `{"ip_protocol": "tcp", "cidr_ipv4": "0.0.0.0/0"}`, unknown: `{"from_port": true}`, want: "deny_open_ingress"},
		{kind: "aws_vpc_security_group_ingress_rule", after: `{"ip_protocol": "-1", "from_port": 22, "to_port": 22, "cidr_ipv4": "0.0.0.0/0"}`, settings: "public_ports: [22]", want: "deny_open_ingress"},
		{kind: "aws_vpc_security_group_ingress_rule", after: `{}`, unknown: `{"cidr_ipv4": true}`, want: "warn_open_ingress"},
		{kind: "aws_security_group_rule", after: `{"type": "ingress", "cidr_blocks": [null]}`, unknown: `{"cidr_blocks": [true]}`, want: "warn_open_ingress"},
		{kind: "aws_security_group", after: `{"ingress": [{` + ssh + `, "cidr_blocks": ["0.0.0.0/0"]}]}`, settings: "public_ports: [22]"},
		{kind: "aws_security_group", after: `{"ingress": [{` + ssh + `, "cidr_blocks": ["10.0.0.0/20"]}], "egress": [{"cidr_blocks": ["0.0.0.0/0"]}]}`},
		{kind: "aws_security_group", after: `{}`, unknown: `{"ingress": true}`},
		{kind: "aws_security_group_rule", after: `{"type": "egress", "cidr_blocks": ["0.0.0.0/0"]}`},
		{kind: "aws_security_group", actions: "delete", before: `{"ingress": [{"cidr_blocks": ["0.0.0.0/0"]}]}`},
	},
	"buckets": {
		{kind: "aws_s3_bucket", after: `{"acl": "public-read"}`, want: "deny_public_bucket"},
		{kind: "aws_s3_bucket_acl", after: `{"access_control_policy": [{"grant": [{"grantee": [{"uri": "http://acs.amazonaws.com/groups/global/AllUsers"}]}]}]}`, want: "deny_public_bucket"},
		{kind: "aws_s3_bucket_policy", after: bucketPolicy(`{"Effect": "Allow", "Principal": "*"}`), want: "deny_public_bucket"},
		{kind: "aws_s3_bucket_policy", after: bucketPolicy(`[{"Effect": "Allow", "Principal": {"AWS": ["*"]}}]`), want: "deny_public_bucket"},
		{kind: "aws_s3_bucket_public_access_block", after: `{` + blocked + `, "block_public_policy": false}`, want: "deny_public_bucket"},
		{kind: "aws_s3_bucket_policy", after: `{}`, unknown: `{"policy": true}`, want: "warn_public_bucket"},
		{kind: "aws_s3_bucket_public_access_block", after: `{` + blocked + `, "block_public_policy": true}`},
		{kind: "aws_s3_bucket_policy", after: bucketPolicy(`[{"Effect": "Deny", "Principal": "*"}, {"Effect": "Allow", "Principal": "*", "Condition": {"StringEquals": {}}}]`)},
		{kind: "aws_s3_bucket", after: `{"acl": "private", "policy": "", "grant": [{"uri": ""}]}`, unknown: `{"policy": true}`},
		{kind: "aws_s3_bucket_acl", after: `{"acl": "public-read"}`, settings: "public_buckets: [aws_s3_bucket_acl.it]"},
		{kind: "aws_s3_bucket_acl", actions: "delete", before: `{"acl": "public-read"}`},
	},
	"tags": {
		{kind: "aws_vpc", after: `{"tags": null}`, unknown: `{"tags_all": true}`, want: "deny_required_tags"},
		{kind: "aws_vpc", after: `{"tags_all": {"Owner": "", "Expiry": "never"}}`, want: "deny_required_tags"},
		{kind: "aws_vpc", after: `{"tags_all": ` + tagged + `}`, settings: "required_tags: [Team]", want: "deny_required_tags"},
		{kind: "aws_vpc", after: `{"tags_all": {"Owner": "a", "Expiry": "2030-13-01"}}`, want: "deny_expiry"},
		{kind: "aws_vpc", after: `{"tags_all": {"Owner": "a", "Expiry": "2001-01-01"}}`, want: "warn_expiry"},
		{kind: "aws_vpc", after: `{}`, unknown: `{"tags": true, "tags_all": true}`, want: "warn_required_tags"},
		{kind: "aws_vpc", after: `{"tags": null}`, unknown: `{"tags_all": true}`, provider: `"default_tags": [{}]`, want: "warn_required_tags"},
		{kind: "aws_vpc", after: `{"tags": null, "tags_all": ` + tagged + `}`},
		{kind: "aws_vpc", after: `{"tags": {"Expiry": "9999-12-31"}}`, unknown: `{"tags": {"Owner": true}, "tags_all": true}`},
		{kind: "aws_route", after: `{}`},
		{kind: "aws_vpc", actions: "no-op", before: `{"tags_all": {}}`, after: `{"tags_all": {}}`},
		{kind: "aws_vpc", actions: "delete", before: `{"tags_all": {}}`},
	},
	"regions": {
		{kind: "aws_route", after: `{"region": "ap-south-1"}`, want: "deny_region"},
		{kind: "aws_route", after: `{"region": "eu-west-1"}`, settings: "allowed_regions: [ap-south-1]", want: "deny_region"},
		{kind: "aws_route", after: `{}`, provider: `"region": {"constant_value": "us-gov-west-1"}`, want: "deny_region"},
		{kind: "aws_route", after: `{}`, provider: `"region": {"references": ["var.far"]}`, want: "deny_region"},
		{kind: "aws_route", after: `{"region": "eu-west-1"}`, provider: `"region": {"constant_value": "eu-west-1"}`},
		{kind: "google_compute_route", after: `{"region": "europe-west-1"}`},
		{kind: "aws_route", actions: "delete", before: `{"region": "ap-south-1"}`, provider: `"region": {"references": ["var.far"]}`},
	},
	"instances": {
		{kind: "aws_instance", after: `{"instance_type": "m5.24xlarge"}`, want: "deny_instance_size"},
		{kind: "aws_db_instance", actions: "update", before: `{"instance_class": "db.t3.micro"}`, after: `{"instance_class": "db.r6g.12xlarge"}`, want: "deny_instance_size"},
		{kind: "aws_eks_node_group", after: `{"instance_types": ["t3.small", "c5.metal"]}`, want: "deny_instance_size"},
		{kind: "aws_instance", after: `{}`, unknown: `{"instance_type": true}`, want: "warn_instance_size"},
		{kind: "aws_instance", after: `{"instance_type": "t3.micro"}`},
		{kind: "aws_instance", after: `{"instance_type": "m5.24xlarge"}`, settings: "instance_sizes: [m5.24xlarge]"},
		{kind: "aws_launch_template", after: `{"instance_type": null}`},
		{kind: "aws_instance", actions: "update", before: `{"instance_type": "c5.metal"}`, after: `{"instance_type": "c5.metal"}`},
		{kind: "aws_instance", actions: "delete", before: `{"instance_type": "c5.metal"}`},
	},
}

func (e example) plan() string {
	plan := testkit.PlanOf([]testkit.Change{{Address: e.kind + ".it", Actions: cmp.Or(e.actions, "create"), Before: e.before, After: e.after, Unknown: e.unknown}})
	return strings.Replace(plan, `"configuration":{}`, `"variables": {"far": {"value": "ap-south-1"}},
		"configuration": {"provider_config": {"aws": {"name": "aws", "expressions": {`+e.provider+`}}}}`, 1)
}

// Each file is loaded alone, as by someone who copies only that one.
func TestExamples(t *testing.T) {
	for name, cases := range exampleCases {
		for i, e := range cases {
			t.Run(fmt.Sprint(name, "/", i), func(t *testing.T) {
				s := examples()
				s.Paths = []string{"policy/" + name + ".rego"}
				s.Data = nil
				if e.settings != "" {
					s.Data = []string{filepath.Join(t.TempDir(), "settings.yaml")}
					testkit.Write(t, s.Data[0], "settings: {"+e.settings+"}")
				}
				var rules []string
				findings := evaluate(t, load(t, s), e.plan()).Findings
				for _, finding := range findings {
					rules = append(rules, strings.TrimPrefix(finding.Rule, "main."))
					if finding.Address != e.kind+".it" && !strings.HasPrefix(finding.Message, "provider aws: ") {
						t.Errorf("%+v does not name the resource", finding)
					}
				}
				if strings.Join(rules, " ") != e.want {
					t.Errorf("%+v gives %+v", e, findings)
				}
			})
		}
	}
}

func TestExampleSettingsAreTheDefaults(t *testing.T) {
	check := inMain(`deny_settings contains key if {
	defaults := [public_ports, public_buckets, required_tags, allowed_regions, instance_sizes] with data.settings as {}
	some i, key in ["public_ports", "public_buckets", "required_tags", "allowed_regions", "instance_sizes"]
	not data.settings[key] == defaults[i]
}`).source(t)
	s := examples()
	s.Paths = append(s.Paths, check.Dir)
	if got := evaluate(t, load(t, s), "{}"); len(got.Findings) > 0 {
		t.Errorf("settings.yaml differs from the defaults: %+v", got)
	}
}
