package redact

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// managed is a resource in a plan. Its sides are JSON, and "" is one that does not exist.
type managed struct {
	address       string // in at most one module, which is m
	key           string // its provider_config_key; "" if it has no block
	before, after string
}

func (r managed) local() string { return strings.TrimPrefix(r.address, "module.m.") }

func (r managed) resourceType() string { return strings.Split(r.local(), ".")[0] }

func (r managed) change() string {
	action := "update"
	switch {
	case r.before == "":
		action = "create"
		r.before = "null"
	case r.after == "":
		action = "delete"
		r.after = "null"
	case r.before == r.after:
		action = "no-op"
	}
	return fmt.Sprintf(`{"address":%q,"mode":"managed","type":%q,"change":{"actions":[%q],"before":%s,"after":%s,`+
		`"before_sensitive":{},"after_sensitive":{}}}`, r.address, r.resourceType(), action, r.before, r.after)
}

// planUnder has no configuration if providers is "".
func planUnder(providers string, resources []managed) string {
	var changes, state, inRoot, inModule []string
	for _, r := range resources {
		changes = append(changes, r.change())
		if r.before != "" {
			state = append(state, fmt.Sprintf(`{"address":%q,"mode":"managed","type":%q,"values":%s}`, r.address, r.resourceType(), r.before))
		}
		name, _, _ := strings.Cut(r.local(), "[")
		block := fmt.Sprintf(`{"address":%q,"mode":"managed","provider_config_key":%q}`, name, r.key)
		if r.key != "" && r.local() == r.address {
			inRoot = append(inRoot, block)
		} else if r.key != "" {
			inModule = append(inModule, block)
		}
	}
	configuration := "null"
	if providers != "" {
		configuration = fmt.Sprintf(`{"provider_config":{%s},"root_module":{"resources":[%s],"module_calls":{"m":{"module":{"resources":[%s]}}}}}`,
			providers, strings.Join(inRoot, ","), strings.Join(inModule, ","))
	}
	return fmt.Sprintf(`{"format_version":"1.2","planned_values":{},"resource_changes":[%s],`+
		`"prior_state":{"values":{"root_module":{"resources":[%s]}}},"configuration":%s}`,
		strings.Join(changes, ","), strings.Join(state, ","), configuration)
}

// profiles gives each key credentials of its own.
func profiles(keys ...string) string {
	var blocks []string
	for _, key := range keys {
		blocks = append(blocks, fmt.Sprintf(`%q:{"expressions":{"profile":{"constant_value":%[1]q}}}`, key))
	}
	return strings.Join(blocks, ",")
}

const (
	administrator = `"arn:aws:iam::aws:policy/AdministratorAccess"`
	attached      = `{"role":"r","policy_arn":` + administrator + `}`
	attachment    = "aws_iam_role_policy_attachment"
)

func roleIn(account, policies, tag string) string {
	return fmt.Sprintf(`{"name":"r","arn":"arn:aws:iam::%s:role/r","managed_policy_arns":[%s],"tags":{"v":%q}}`, account, policies, tag)
}

func retagged(address, key string) managed {
	return managed{address, key, roleIn("1", administrator, "a"), roleIn("1", administrator, "b")}
}

func unchanged(address, key, values string) managed { return managed{address, key, values, values} }

func attach(module, key string) managed {
	return managed{module + attachment + ".new", key, "", attached}
}

// handOver empties one resource, which keeps its block, and creates another with the same values.
func handOver(resourceType, from, to, values string) []managed {
	return []managed{{resourceType + ".old[0]", from, values, ""}, {resourceType + ".new", to, "", values}}
}

func TestGrantsCoverEachOtherOnlyUnderOneProviderConfiguration(t *testing.T) {
	const (
		regions   = `"aws":{"expressions":{"region":{"constant_value":"a"}}},"aws.b":{"expressions":{"region":{"constant_value":"b"}}}`
		templates = `"aws":{"expressions":{"profile":{"references":["var.p"]}}},"aws.b":{"expressions":{"profile":{"references":["var.p"]}}}`
		repeated  = `"aws.b":{"expressions":{"profile":{"references":["each.key"]}}}`
		ssh       = `{"security_group_id":"sg-1","ip_protocol":"tcp","from_port":22,"to_port":22,"cidr_ipv4":"0.0.0.0/0"}`
		binding   = `{"role_ref":[{"name":"cluster-admin"}],"subject":[{"kind":"User","name":"u"}]}`
		openURL   = `{"function_name":"f","authorization_type":"NONE"}`
		block     = `{"bucket":"b","block_public_acls":true,"block_public_policy":true,"ignore_public_acls":true,"restrict_public_buckets":true}`
		invoke    = `{"function_name":"arn:aws:lambda:x:1:function:f","principal":"*","action":"lambda:InvokeFunction"}`
	)
	two := profiles("aws", "aws.b")
	clusters := profiles("kubernetes", "kubernetes.b")
	projects := profiles("google", "google.b")
	role := retagged("aws_iam_role.a", "aws")
	detached := managed{attachment + ".old", "", attached, ""}
	denial := `{"role":"r","policy":` + strconv.Quote(`{"Statement":[{"Effect":"Deny","Action":"s3:*","Resource":"*"}]}`) + `}`
	cases := map[string]struct {
		providers string
		resources []managed
		want      string // the levels of all lines
	}{
		"a namesake":                {two, []managed{role, attach("", "aws.b")}, "administrator"},
		"the same role":             {two, []managed{role, attach("", "aws")}, ""},
		"a module given the other":  {two, []managed{role, attach("module.m.", "aws.b")}, "administrator"},
		"a module given the same":   {two, []managed{role, attach("module.m.", "aws")}, ""},
		"a module with its own":     {profiles("aws", "module.m:aws"), []managed{role, attach("module.m.", "module.m:aws")}, "administrator"},
		"an old plan with two":      {two, []managed{role, attach("module.m.", "m:aws")}, "administrator"},
		"an old plan with one":      {profiles("aws") + `,"module.m:aws":{"module_address":"module.m"}`, []managed{role, attach("module.m.", "m:aws")}, ""},
		"a default without a block": {profiles("aws.b"), []managed{role, attach("", "aws.b")}, "administrator"},
		"ARNs of one account": {two, []managed{
			role, attach("", "aws.b"), unchanged("aws_iam_user.u", "aws.b", `{"arn":"arn:aws:iam::1:user/u"}`),
		}, ""},
		"two instances of a provider": {repeated, []managed{retagged(`aws_iam_role.a["x"]`, "aws.b"), {attachment + `.new["y"]`, "aws.b", "", attached}}, "administrator"},
		"one instance of a provider":  {repeated, []managed{retagged(`aws_iam_role.a["x"]`, "aws.b"), {attachment + `.new["x"]`, "aws.b", "", attached}}, ""},

		"no configuration": {"", []managed{detached, attach("", "")}, ""},
		"no configuration, and two accounts": {"", []managed{
			role, attach("", ""), unchanged("aws_iam_role.b", "", roleIn("2", "", "a")),
		}, "administrator"},

		"deleted under the only one":     {profiles("aws"), []managed{detached, attach("module.m.", "aws")}, ""},
		"deleted under one of two":       {two, []managed{detached, attach("", "aws.b")}, "administrator"},
		"deleted under one of two areas": {regions, []managed{detached, attach("", "aws")}, ""},
		"deleted under like templates":   {templates, []managed{detached, attach("", "aws")}, "administrator"},
		"deleted, and its role lists it": {two, []managed{detached, attach("", "aws"), unchanged("aws_iam_role.a", "aws", role.before)}, ""},
		"deleted, and a namesake lists it": {two, []managed{
			detached, attach("", "aws.b"), unchanged("aws_iam_role.a", "aws", role.before),
		}, "administrator"},
		"deleted within a module":   {two, []managed{{"module.m." + detached.address, "", attached, ""}, attach("module.m.", "aws.b")}, ""},
		"a private grant, in doubt": {two, handOver(attachment, "", "aws.b", `{"role":"r","policy_arn":"p"}`), ""},
		"a private grant, apart":    {two, handOver(attachment, "aws", "aws.b", `{"role":"r","policy_arn":"p"}`), "private"},

		"a group by its id":          {two, handOver("aws_vpc_security_group_ingress_rule", "aws", "aws.b", ssh), ""},
		"a function by its ARN":      {two, handOver("aws_lambda_permission", "aws", "aws.b", invoke), ""},
		"a switch of a namesake":     {two, handOver("aws_lambda_function_url", "aws", "aws.b", openURL), "public"},
		"a switch of the same":       {two, handOver("aws_lambda_function_url", "aws.b", "aws.b", openURL), ""},
		"a block of a namesake":      {two, handOver("aws_s3_bucket_public_access_block", "aws", "aws.b", block), "public"},
		"a bucket's block, in doubt": {two, handOver("aws_s3_bucket_public_access_block", "", "aws.b", block), ""},
		"two clusters":               {clusters, handOver("kubernetes_cluster_role_binding", "kubernetes", "kubernetes.b", binding), "administrator"},
		"one cluster":                {clusters, handOver("kubernetes_cluster_role_binding", "kubernetes.b", "kubernetes.b", binding), ""},
		"a project that is named":    {projects, handOver("google_project_iam_member", "google", "google.b", `{"project":"p","role":"roles/owner","member":"user:u"}`), ""},
		"projects of the providers":  {projects, handOver("google_pubsub_topic_iam_member", "google", "google.b", `{"topic":"t","role":"r","member":"allUsers"}`), "public"},

		"a denial goes to a namesake": {two, handOver("aws_iam_role_policy", "aws", "aws.b", denial), "private"},
		"a denial goes, and a namesake too": {two, []managed{
			{"aws_iam_role_policy.deny[0]", "aws.b", denial, ""}, {"aws_iam_role.a[0]", "aws", role.before, ""},
		}, "private"},
		"a denial goes with its role": {two, []managed{{"aws_iam_role_policy.deny", "", denial, ""}, {"aws_iam_role.a", "", role.before, ""}}, ""},
		"a namesake is new": {two, []managed{
			{"aws_iam_role.a", "aws", "", `{"name":"r"}`}, {attachment + ".new", "aws.b", "", `{"role":"r","policy_arn":"p"}`},
		}, "private"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			var levels []string
			for _, change := range redactPlanJSON(t, planUnder(c.providers, c.resources)).Changes {
				for _, widening := range change.Access {
					if !widening.Ordinary {
						levels = append(levels, string(widening.Level))
					}
				}
			}
			if got := strings.Join(levels, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
