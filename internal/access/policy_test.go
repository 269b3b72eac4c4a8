package access_test

import "testing"

func TestIdentityPolicies(t *testing.T) {
	edit := func(before, after string) change { return update("aws_iam_policy", policy(before), policy(after)) }
	allow := func(action, more string) string {
		return `{"Effect":"Allow","Action":` + action + `,"Resource":"arn:aws:s3:::b/*"` + more + `}`
	}
	from := func(cidr string) string { return `,"Condition":{"IpAddress":{"aws:SourceIp":"` + cidr + `"}}` }
	const (
		get  = `"s3:GetObject"`
		deny = `{"Effect":"Deny","Action":"s3:DeleteObject","Resource":"*"}`
	)
	check(t, map[string]row{
		"a new action": {
			change: edit(allow(get, ""), allow(`["s3:GetObject","s3:DeleteObject"]`, "")),
			want:   "private: allows `s3:DeleteObject` on `arn:aws:s3:::b/*`",
		},
		"a wildcard":             {change: edit(allow(get, ""), allow(`"s3:Get*"`, "")), want: "private: allows `s3:Get*` on `arn:aws:s3:::b/*`"},
		"a list of one":          {change: edit(allow(get, ""), allow(`["S3:getobject"]`, `,"Sid":"new"`))},
		"a statement split":      {change: edit(allow(`["s3:A","s3:B"]`, ""), allow(`"s3:B"`, "")+","+allow(`"s3:A"`, ""))},
		"one under its wildcard": {change: edit(allow(`"s3:*"`, ""), allow(`["s3:*","s3:GetObject"]`, ""))},
		"a dropped condition": {
			change: edit(allow(get, from("10.0.0.0/8")), allow(get, "")),
			want:   "private: allows `s3:GetObject` on `arn:aws:s3:::b/*` without the condition `aws:SourceIp`",
		},
		"a wider condition": {
			change: edit(allow(get, from("10.1.0.0/16")), allow(get, from("10.0.0.0/8"))),
			want:   "private: allows `s3:GetObject` on `arn:aws:s3:::b/*` under a wider condition on `aws:SourceIp`, now `10.0.0.0/8`",
		},
		"a dropped Deny": {
			change: edit(allow(`"s3:*"`, "")+","+deny, allow(`"s3:*"`, "")),
			want:   "private: no longer denies `s3:DeleteObject` on every resource",
		},
		"a shorter NotAction": {
			change: edit(`{"Effect":"Allow","NotAction":["iam:*","s3:*"],"Resource":"*"}`, `{"Effect":"Allow","NotAction":"iam:*","Resource":"*"}`),
			want:   "private: allows everything but `iam:*` on every resource",
		},
		"an administrator": {
			change: create("aws_iam_policy", policy(`{"Effect":"Allow","Action":"*","Resource":"*"}`)),
			want:   "administrator: gives administrator access: allows everything on every resource",
		},
		"a way to become one": {
			change: create("aws_iam_policy", policy(`{"Effect":"Allow","Action":"iam:AttachRolePolicy","Resource":"*"}`)),
			want:   "administrator: gives administrator access: allows `iam:AttachRolePolicy` on every resource",
		},
		"an unknown policy": {
			change: update("aws_iam_policy", policy(allow(get, "")), `{}`).withUnknown(`{"policy":true}`),
			want:   "unknown: changes `policy` to what is not known yet",
		},
	})
}

func TestResourcePolicies(t *testing.T) {
	to := func(principal, more string) string {
		return policy(`{"Effect":"Allow","Action":"sqs:SendMessage","Principal":` + principal + more + `}`)
	}
	const github = `{"Federated":"oidc-provider/token.actions.githubusercontent.com"}`
	check(t, map[string]row{
		"anyone": {
			change: update("aws_sqs_queue", to(`{"AWS":"111122223333"}`, ""), to(`"*"`, "")),
			want:   "public: allows `sqs:SendMessage` to anyone",
		},
		"two spellings of anyone":     {change: update("aws_sqs_queue", to(`"*"`, ""), to(`{"AWS":["*"]}`, ""))},
		"two spellings of an account": {change: update("aws_sqs_queue", to(`{"AWS":"111122223333"}`, ""), to(`{"AWS":"arn:aws:iam::111122223333:root"}`, ""))},
		"anyone in the organisation": {
			change: create("aws_sqs_queue", to(`"*"`, `,"Condition":{"StringEquals":{"aws:PrincipalOrgID":"o-1"}}`)),
			want:   "ordinary: allows `sqs:SendMessage` to any principal, depending on `aws:PrincipalOrgID`",
		},
		"anyone with TLS": {
			change: create("aws_sqs_queue", to(`"*"`, `,"Condition":{"Bool":{"aws:SecureTransport":"true"}}`)),
			want:   "public: allows `sqs:SendMessage` to anyone, depending on `aws:SecureTransport`",
		},
		"a new role for a whole account": {
			change: create("aws_iam_role", policy(`{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"AWS":"111122223333"}}`)),
			want:   "private: allows `sts:AssumeRole` to `111122223333`",
		},
		"every repository on GitHub": {
			change: create("aws_iam_role", to(github, "")),
			want:   "public: allows `sqs:SendMessage` to anyone (`oidc-provider/token.actions.githubusercontent.com`)",
		},
	})
}
