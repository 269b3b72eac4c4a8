package access_test

import (
	"strconv"
	"strings"
	"testing"
)

const (
	readByAnyone = `{"Effect":"Allow","Principal":"*","Action":"s3:Get*","Resource":"b/*"}`
	allOfIt      = `"Principal":"*","Action":"s3:*","Resource":"b/*"`
	allowsAll    = `{"Effect":"Allow","Action":"*","Resource":"*"}`
)

func denial(members ...string) string { return `{"Effect":"Deny",` + strings.Join(members, ",") + `}` }

func outside(addresses string) string {
	return `"Condition":{"NotIpAddress":{"aws:SourceIp":[` + addresses + `]}}`
}

func TestADenyFencesAPublicAllow(t *testing.T) {
	beside := func(members ...string) change {
		return create("aws_s3_bucket_policy", policy(readByAnyone, denial(members...)))
	}
	office := outside(`"192.0.2.0/24"`)
	checkPublic(t, false,
		beside(allOfIt),
		beside(allOfIt, office),
		beside(allOfIt, when("StringNotEquals", "aws:SourceVpce", "vpce-1")),
		beside(allOfIt, when("StringNotEqualsIfExists", "aws:PrincipalOrgID", "o-1")),
		beside(allOfIt, when("ForAllValues:StringNotLike", "aws:PrincipalOrgPaths", "o-1/*")),
		beside(allOfIt, `"Condition":{"StringNotEquals":{"aws:SourceVpc":"v","aws:PrincipalAccount":"1"}}`),
		beside(`"NotPrincipal":{"AWS":"r"},"Action":"*","Resource":"*"`),
		create("aws_iam_role", policy(`{"Effect":"Allow",`+forGitHub+`}`, denial(forGitHub, when("StringNotLike", githubClaim+"sub", "repo:a/*")))),
	)
	checkPublic(t, true,
		beside(`"Principal":"*","Action":"s3:GetObject","Resource":"b/*"`, office),
		beside(`"Principal":"*","NotAction":"s3:GetObject","Resource":"b/*"`, office),
		beside(`"Principal":"*","Action":"s3:*","Resource":"b/own/*"`, office),
		beside(`"Principal":"*","Action":"s3:*","NotResource":"b/public/*"`, office),
		beside(`"Principal":{"AWS":"111122223333"},"Action":"s3:*","Resource":"b/*"`, office),
		beside(`"NotPrincipal":{"AWS":"*"},"Action":"*","Resource":"*"`),
		beside(allOfIt, outside(`"192.0.2.0/24","0.0.0.0/1"`)),
		beside(allOfIt, when("IpAddress", "aws:SourceIp", "192.0.2.0/24")),
		beside(allOfIt, when("Bool", "aws:SecureTransport", "false")),
		beside(allOfIt, when("StringNotLike", "aws:Referer", "example.com/*")),
		beside(allOfIt, when("ArnNotLike", "aws:PrincipalArn", "arn:aws:iam::*:role/a")),
		beside(allOfIt, when("ForAnyValue:StringNotEquals", "aws:SourceVpce", "vpce-1")),
		beside(allOfIt, `"Condition":{"StringNotEquals":{"aws:SourceVpc":"v"},"Bool":{"aws:ViaAWSService":"false"}}`),
		beside(allOfIt, `"Condition":{"StringNotEquals":{"aws:SourceVpc":"v","aws:UserAgent":"a"}}`),
	)
}

func TestADenyTakesAnAdministratorsRights(t *testing.T) {
	beside := func(members ...string) change { return create("aws_iam_policy", policy(allowsAll, denial(members...))) }
	checkAdministrators(t, false,
		beside(`"Action":"iam:*","Resource":"*"`),
		beside(`"NotAction":"s3:*","Resource":"*"`),
	)
	checkAdministrators(t, true,
		beside(`"Action":"iam:Attach*","Resource":"*"`),
		beside(`"Action":"iam:*","Resource":"arn:aws:iam::1:role/admin"`),
		beside(`"NotAction":"iam:PutRolePolicy","Resource":"*"`),
		beside(`"Action":"*","Resource":"*"`, outside(`"192.0.2.0/24"`)),
	)
}

func TestWhatIsFreedIsJudgedByTheDenialsThatRemain(t *testing.T) {
	edit := func(before, after string) change {
		return update("aws_s3_bucket_policy", policy(readByAnyone, before), policy(readByAnyone, after))
	}
	const (
		office  = `"192.0.2.0/24"`
		two     = office + `,"198.51.100.7/32"`
		ownPart = `"Principal":"*","Action":"s3:*","Resource":"b/own/*"`
		changes = " to anyone in as many cases: the condition on `aws:SourceIp` changes to `192.0.2.0/24`, "
	)
	fence := denial(allOfIt, outside(office))
	withoutTLS := denial(allOfIt, when("Bool", "aws:SecureTransport", "false"))
	check(t, map[string]row{
		"a new fenced grant": {
			change: update("aws_sqs_queue", policy(fence), policy(readByAnyone, fence)),
			want:   "private: allows `s3:Get*` on `b/*` to any principal, except where its `Deny` applies",
		},
		"another address": {change: edit(fence, denial(allOfIt, outside(two))), want: "private: no longer denies `s3:*` on `b/*`" + changes + "`198.51.100.7/32`"},
		"every address": {
			change: edit(fence, denial(allOfIt, outside(office+`,"0.0.0.0/0"`))), want: "public: no longer denies `s3:*` on `b/*`" + changes + "`0.0.0.0/0`",
		},
		"another address for a part": {
			change: edit(denial(ownPart, outside(office)), denial(ownPart, outside(two))),
			want:   "private: no longer denies `s3:*` on `b/own/*`" + changes + "`198.51.100.7/32`",
		},
		"a smaller fence": {
			change: edit(fence, denial(ownPart, outside(office))), want: "public: no longer denies `s3:*` on `b/*` to anyone, depending on `aws:SourceIp`",
		},
		"a gap in the fence": {
			change: edit(fence, strings.Replace(fence, `"NotIp`, `"Bool":{"aws:SecureTransport":"false"},"NotIp`, 1)),
			want:   "public: no longer denies `s3:*` on `b/*` to anyone in every case: the denial now depends on `aws:SecureTransport`",
		},
		"a denial behind the fence": {
			change: edit(fence+","+denial(ownPart), fence),
			want:   "private: no longer denies `s3:*` on `b/own/*` to anyone",
		},
		"a fence dropped beside another denial": {
			change: edit(fence+","+withoutTLS, withoutTLS),
			want:   "public: no longer denies `s3:*` on `b/*` to anyone, depending on `aws:SourceIp`",
		},
		"a condition that becomes a fence": {
			change:   update("aws_s3_bucket_policy", policy(with(readByAnyone, when("IpAddress", "aws:SourceIp", "192.0.2.0/24"))), policy(readByAnyone, fence)),
			bothWays: true,
		},
	})
}

func TestAStaleCopyOfADenialCoversNothing(t *testing.T) {
	denied := `{"Statement":[` + allowsAll + `,` + denial(`"Action":"iam:*"`) + `]}`
	role := `{"name":"app","inline_policy":[{"policy":` + strconv.Quote(denied) + `}]}`
	const entry = `"protocol":"tcp","from_port":22,"to_port":22,"cidr_block":"0.0.0.0/0"`
	acl := `{"id":"acl-1","ingress":[{"action":"deny",` + entry + `}]}`
	tell(t, map[string]story{
		"in a role": {
			change: update("aws_iam_role_policy", `{"role":"app","policy":`+strconv.Quote(denied)+`}`, with(policy(allowsAll), `"role":"app"`)),
			others: []change{update("aws_iam_role", role, role)},
			want:   "administrator: gives administrator access: no longer denies `iam:*`",
		},
		"in an ACL": {
			change: remove("aws_network_acl_rule", `{"network_acl_id":"acl-1","rule_action":"deny",`+entry+`}`),
			others: []change{update("aws_network_acl", acl, acl)},
			want:   "public: no longer denies 22/tcp to anyone (0.0.0.0/0)",
		},
	})
}

func TestAnUnknownPolicyDoesNotHideAFreedAdministrator(t *testing.T) {
	role := func(statements ...string) string {
		return `{"name":"app","inline_policy":[` + policy(statements...) + `,{}]}`
	}
	check(t, map[string]row{
		"beside it": {
			change: update("aws_iam_role", role(allowsAll, denial(`"Action":"iam:*"`)), role(allowsAll)).withUnknown(`{"inline_policy":[{},{"policy":true}]}`),
			want:   "administrator: gives administrator access: no longer denies `iam:*`\nunknown: changes `inline_policy` to what is not known yet",
		},
	})
}
