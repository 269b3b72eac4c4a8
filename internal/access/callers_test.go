package access_test

import (
	"fmt"
	"strings"
	"testing"
)

func when(operator, key, value string) string {
	return fmt.Sprintf(`"Condition":{%q:{%q:%q}}`, operator, key, value)
}

// checkPublic says of each change whether it gives public access. Each must give some access.
func checkPublic(t *testing.T, want bool, changes ...change) {
	t.Helper()
	for _, c := range changes {
		if got := c.words(t); got == "" || strings.Contains(got, "public: ") != want {
			t.Errorf("%s\npublic should be %v: %q", c.after, want, got)
		}
	}
}

const (
	githubClaim = "token.actions.githubusercontent.com:"
	forGitHub   = `"Action":"sts:AssumeRoleWithWebIdentity","Principal":{"Federated":"oidc-provider/token.actions.githubusercontent.com"}`
)

func TestOnlyAnOwnerLimitsGitHub(t *testing.T) {
	under := func(operator, claim, value string) change {
		return create("aws_iam_role", policy(`{"Effect":"Allow",`+forGitHub+`,`+when(operator, githubClaim+claim, value)+`}`))
	}
	subject := func(pattern string) change { return under("StringLike", "sub", pattern) }
	checkPublic(t, true,
		subject("*"),
		subject("repo:*:ref:refs/heads/main"),
		subject("repo:*/*:ref:refs/heads/main"),
		subject("*:environment:prod"),
		subject("repo:*/infra:*"),
		subject("repo:acme*"),
		subject("repo:acm?/app:*"),
		under("StringEquals", "sub", "environment:prod"),
		under("StringEquals", "ref", "refs/heads/main"),
		under("StringEquals", "iss", "https://token.actions.githubusercontent.com"),
		under("StringEquals", "aud", "repo:acme/app"),
		under("StringLike", "repository", "*/app"),
		under("StringNotLike", "sub", "repo:acme/app:*"),
		under("StringEqualsIfExists", "job_workflow_ref", "acme/app/a.yml@main"),
	)
	checkPublic(t, false,
		subject("repo:acme/*"),
		subject("repo:acme/app:*"),
		subject("repo:acme@*/app@*:*"),
		subject("repository_owner_id:1:*"),
		subject("environment:prod:repository_owner:acme"),
		under("StringEquals", "repository_id", "1"),
		under("StringEquals", "repository_owner", "acme"),
		under("StringLike", "job_workflow_ref", "acme/app/*"),
		under("ForAllValues:StringLike", "sub", "repo:acme/app:*"),
		under("StringLikeIfExists", "sub", "repo:acme/app:*"),
	)
	check(t, map[string]row{
		"a qualifier": {change: update("aws_iam_role", subject("repo:a/b:*").after, under("ForAnyValue:StringLike", "sub", "repo:a/b:*").after)},
	})
}

func TestAConditionThatAnyAccountCanMeetLimitsNoOne(t *testing.T) {
	under := func(operator, key, value string) change {
		return create("aws_sqs_queue", policy(`{"Effect":"Allow","Action":"sqs:*","Principal":"*",`+when(operator, key, value)+`}`))
	}
	invoked := func(source string) change {
		return create("aws_lambda_permission", `{"function_name":"f","action":"a","principal":"*","source_arn":"`+source+`"}`)
	}
	checkPublic(t, true,
		under("ArnLike", "aws:PrincipalArn", "arn:aws:iam::*:role/deploy"),
		under("ArnEquals", "aws:PrincipalArn", "arn:aws:iam::????????????:root"),
		under("StringLike", "aws:PrincipalArn", "arn:aws:*"),
		under("ArnLike", "aws:SourceArn", "arn:aws:s3:*:*:*"),
		under("ArnLike", "aws:SourceArn", "arn:aws:s3:::logs-*"),
		under("ArnLike", "aws:SourceArn", "arn:aws:sns:*:*:topic"),
		under("StringLike", "s3:DataAccessPointArn", "arn:aws:s3:*:*:accesspoint/a"),
		under("StringEquals", "kms:ViaService", "s3.eu-west-1.amazonaws.com"),
		under("StringEquals", "aws:username", "ann"),
		under("IpAddress", "aws:VpcSourceIp", "10.0.0.0/16"),
		under("IpAddress", "aws:SourceIp", "0.0.0.0/0"),
		under("StringLike", "aws:SourceVpc", "vpc-*"),
		under("StringLike", "aws:PrincipalOrgID", "o-*"),
		under("StringLike", "aws:userid", "*:ann"),
		invoked("arn:aws:s3:::*"),
	)
	checkPublic(t, false,
		under("ArnLike", "aws:PrincipalArn", "arn:aws:iam::111122223333:role/*"),
		under("ArnLike", "aws:SourceArn", "arn:*:sns:*:111122223333:*"),
		under("ArnLike", "aws:SourceArn", "arn:aws:s3:*:*:logs"),
		under("ArnEquals", "aws:SourceArn", "arn:aws:s3:::logs"),
		under("StringEquals", "kms:CallerAccount", "111122223333"),
		under("ForAnyValue:StringLike", "aws:PrincipalOrgPaths", "o-1/*"),
		under("StringLike", "aws:userid", "AROA1:*"),
		under("ArnLike", "aws:SourceVpcArn", "arn:aws:ec2:*:111122223333:vpc/*"),
		under("StringEquals", "aws:VpceOrgID", "o-1"),
		under("StringEquals", "vpc-lattice-svcs:SourceVpc", "vpc-1"),
		under("StringLike", "sns:Endpoint", "*@example.com"),
		under("IpAddress", "aws:SourceIp", "192.0.2.0/24"),
		invoked("arn:aws:execute-api:eu-west-1:111122223333:a/*"),
		invoked("").withUnknown(`{"source_arn":true}`),
	)
}

func TestForAllValuesLimitsCallersOnlyIfItsKeyIsDemanded(t *testing.T) {
	beside := func(path, null string) change {
		conditions := `"Condition":{"ForAllValues:StringLike":{"aws:PrincipalOrgPaths":"` + path + `"},"Null":{` + null + `}}`
		return create("aws_sqs_queue", policy(`{"Effect":"Allow","Action":"sqs:*","Principal":"*",`+conditions+`}`))
	}
	const demanded = `"aws:PrincipalOrgPaths":"false"`
	checkPublic(t, false,
		beside("o-1/*", demanded),
		beside("o-1/*", `"aws:principalorgpaths":false`),
	)
	checkPublic(t, true,
		beside("o-1/*", ""),
		beside("o-*", demanded),
		beside("o-1/*", `"aws:PrincipalOrgPaths":"true"`),
		beside("o-1/*", `"aws:PrincipalOrgPaths":["false","true"]`),
		beside("o-1/*", `"aws:SourceVpc":"false"`),
		update("aws_sqs_queue", beside("o-1/*", demanded).after, beside("o-1/*", "").after),
	)
}

func TestAStackPolicyGrantsNothing(t *testing.T) {
	in := func(attribute string) change {
		document := policy(`{"Effect":"Allow","Action":"Update:*","Principal":"*","Resource":"*"}`)
		return create("aws_cloudformation_stack", strings.Replace(document, "policy", attribute, 1))
	}
	checkPublic(t, false, in("policy_body"))
	checkPublic(t, true, in("template_body"))
}

func TestASearchDomainInAVPCIsNotPublic(t *testing.T) {
	open := policy(`{"Effect":"Allow","Action":"es:*","Principal":"*"}`)
	check(t, map[string]row{
		"in it": {
			change: create("aws_opensearch_domain", with(open, `"vpc_options":[{}]`)),
			want:   "ordinary: allows `es:*` to any principal, depending on `vpc_options`",
		},
		"leaving it": {
			change: update("aws_opensearch_domain", with(open, `"vpc_options":[{}]`), with(open, `"vpc_options":[]`)),
			want:   "public: allows `es:*` to anyone without the condition `vpc_options`",
		},
	})
}
