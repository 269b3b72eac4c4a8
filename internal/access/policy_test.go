package access_test

import (
	"strings"
	"testing"
)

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
		"wildcards and writes first": {
			change: create("aws_iam_policy", policy(allow(`["s3:GetObject","s3:List*","s3:PutObject","kms:*"]`, ""))),
			want:   "ordinary: allows `kms:*`, `s3:PutObject`, `s3:List*`, `s3:GetObject` on `arn:aws:s3:::b/*`",
		},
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
			want:   "public: allows `sqs:SendMessage` to any GitHub repository",
		},
	})
}

func TestTrustPolicies(t *testing.T) {
	trust := func(actions, principal string) string {
		return strings.Replace(policy(`{"Effect":"Allow","Action":`+actions+`,"Principal":`+principal+`}`), "policy", "assume_role_policy", 1)
	}
	github := func(subject string) string {
		return trust(`"sts:AssumeRoleWithWebIdentity"`, `{"Federated":"oidc-provider/token.actions.githubusercontent.com"},
			"Condition":{"StringLike":{"token.actions.githubusercontent.com:sub":"`+subject+`"}}`)
	}
	const tagging = `["sts:AssumeRole","sts:TagSession"]`
	check(t, map[string]row{
		"a service": {change: create("aws_iam_role", trust(tagging, `{"Service":"ec2"}`)), want: "ordinary: can be assumed by `ec2`"},
		"only tags": {
			change: update("aws_iam_role", trust(`"sts:AssumeRole"`, `{"Service":"ec2"}`), trust(tagging, `{"Service":"ec2"}`)),
			want:   "private: allows `sts:TagSession` to `ec2`",
		},
		"one repository": {
			change: create("aws_iam_role", github("repo:a/b:*")),
			want:   "ordinary: can be assumed by GitHub Actions, depending on `token.actions.githubusercontent.com:sub`",
		},
		"every repository": {
			change: update("aws_iam_role", github("repo:a/b:*"), github("repo:*")),
			want:   "public: can be assumed by any GitHub repository under a wider condition on `token.actions.githubusercontent.com:sub`, now `repo:*`",
		},
	})
}

func TestADroppedDenyHasTheLevelOfWhatItCutInto(t *testing.T) {
	drop := func(resourceType, allow, deny string) change {
		return update(resourceType, policy(allow, deny), policy(allow))
	}
	deny := func(more string) string { return `{"Effect":"Deny",` + more + `}` }
	const (
		bucket     = "aws_s3_bucket_policy"
		toAnyone   = `{"Effect":"Allow","Principal":"*","Action":"s3:GetObject","Resource":"b/public/*"}`
		toARole    = `{"Effect":"Allow","Principal":{"AWS":"r"},"Action":"s3:GetObject"}`
		overTLS    = `{"Effect":"Allow","Principal":"*","Action":"s3:*","Condition":{"Bool":{"aws:SecureTransport":"true"}}}`
		inARegion  = `{"Effect":"Allow","Action":"*","Condition":{"StringEquals":{"aws:RequestedRegion":"eu"}}}`
		everything = `{"Effect":"Allow","Action":"*"}`
		outsideVPC = `"Principal":"*","Action":"s3:*","Condition":{"StringNotEquals":{"aws:SourceVpc":"v"}}`
	)
	check(t, map[string]row{
		"public":  {change: drop(bucket, toAnyone, deny(outsideVPC)), want: "public: no longer denies `s3:*` to anyone, depending on `aws:SourceVpc`"},
		"private": {change: drop(bucket, toARole, deny(outsideVPC)), want: "private: no longer denies `s3:*` to anyone, depending on `aws:SourceVpc`"},
		"all but one principal": {
			change: drop(bucket, toAnyone, deny(`"NotPrincipal":{"AWS":"r"},"Action":"s3:Get*"`)),
			want:   "public: no longer denies `s3:Get*` to anyone but `r`",
		},
		"another action":   {change: drop(bucket, toAnyone, deny(`"Action":"s3:Put*"`)), want: "private: no longer denies `s3:Put*`"},
		"another resource": {change: drop(bucket, toAnyone, deny(`"Action":"s3:*","Resource":"b/own/*"`)), want: "private: no longer denies `s3:*` on `b/own/*`"},
		"all but that action": {
			change: drop(bucket, toAnyone, deny(`"NotAction":"s3:Get*"`)), want: "private: no longer denies everything but `s3:Get*`",
		},
		"the opposite switch": {
			change: drop(bucket, overTLS, deny(`"Action":"s3:*","Condition":{"Bool":{"aws:SecureTransport":"false"}}`)),
			want:   "private: no longer denies `s3:*`, depending on `aws:SecureTransport`",
		},
		"the opposite condition": {
			change: drop("aws_iam_policy", inARegion, deny(`"Action":"s3:*","Condition":{"StringNotEquals":{"aws:RequestedRegion":["eu","us"]}}`)),
			want:   "private: no longer denies `s3:*`, depending on `aws:RequestedRegion`",
		},
		"administrator": {
			change: drop("aws_iam_policy", everything, deny(`"Action":"iam:*"`)),
			want:   "administrator: gives administrator access: no longer denies `iam:*`",
		},
		"a policy that grants nothing": {
			change: drop("aws_organizations_policy", everything, deny(`"Action":"iam:*"`)), want: "private: no longer denies `iam:*`",
		},
	})
	ofRole := func(statement string) string { return with(policy(statement), `"role":"app"`) }
	tell(t, map[string]story{
		"another policy of the role": {
			change: remove("aws_iam_role_policy", ofRole(deny(`"Action":"iam:*"`))),
			others: []change{update("aws_iam_role_policy", ofRole(everything), ofRole(everything))},
			want:   "administrator: gives administrator access: no longer denies `iam:*`",
		},
	})
}
