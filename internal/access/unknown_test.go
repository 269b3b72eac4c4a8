package access_test

import "testing"

func TestWhatIsUnknownIsFoldedOnlyOnANewOwner(t *testing.T) {
	unknown := func(resourceType, values, attribute string) change {
		return create(resourceType, values).withUnknown(`{"` + attribute + `":true}`)
	}
	rule := func(mask string) change {
		return create("aws_security_group_rule", `{"security_group_id":"sg-1","protocol":"tcp","from_port":22,"to_port":22}`).withUnknown(mask)
	}
	ofRole := unknown("aws_iam_role_policy", `{"role":"app"}`, "policy")
	ofProject := unknown("google_project_iam_policy", `{"project":"p"}`, "policy_data")
	route := create("aws_apigatewayv2_route", `{"api_id":"a","authorization_type":"NONE"}`)
	table := create("aws_default_route_table", `{"default_route_table_id":"rtb-1","route":[{"cidr_block":"0.0.0.0/0","gateway_id":"igw-1"}]}`)
	const (
		gets     = ": gets `policy`, which is not known yet"
		getsData = ": gets `policy_data`, which is not known yet"
		opens    = ": opens 22/tcp to a peer that is not known yet"
		isCalled = ": lets anyone call it without signing in (`authorization_type`)"
		routes   = ": routes traffic for anywhere (0.0.0.0/0) to an internet gateway"
	)
	tell(t, map[string]story{
		"an old bucket":         {change: unknown("aws_s3_bucket_policy", `{"bucket":"b"}`, "policy"), want: "unknown" + gets},
		"a new bucket":          {change: create("aws_s3_bucket_policy", `{}`).withUnknown(`{"bucket":true,"policy":true}`), want: "ordinary" + gets},
		"a policy of its own":   {change: unknown("aws_iam_policy", `{"name":"p"}`, "policy"), want: "ordinary" + gets},
		"an old role":           {change: ofRole, want: "unknown" + gets},
		"a new role":            {change: ofRole, others: []change{create("aws_iam_role", `{"name":"app"}`)}, want: "ordinary" + gets},
		"a new namesake":        {change: ofRole, others: []change{create("aws_ecs_service", `{"name":"app"}`)}, want: "unknown" + gets},
		"an old project":        {change: ofProject, want: "unknown" + getsData},
		"a new project":         {change: ofProject, others: []change{create("google_project", `{"project_id":"p"}`)}, want: "ordinary" + getsData},
		"ranges on a group":     {change: rule(`{"cidr_blocks":true,"source_security_group_id":true}`), want: "unknown" + opens},
		"ranges on a new group": {change: rule(`{"cidr_blocks":true,"security_group_id":true}`), want: "ordinary" + opens},
		"a new group as a peer": {change: rule(`{"source_security_group_id":true}`), want: "ordinary" + opens},
		"an old API":            {change: route, want: "private" + isCalled},
		"a new API":             {change: route.withUnknown(`{"api_id":true}`), want: "ordinary" + isCalled},
		"an adopted table":      {change: table.withUnknown(`{"id":true}`), want: "public" + routes},
		"a new VPC's table":     {change: table.withUnknown(`{"id":true,"default_route_table_id":true}`), want: "ordinary" + routes},
	})
}

func TestAnUnknownListThatSomeoneWroteIsTold(t *testing.T) {
	const (
		role      = "aws_iam_role"
		fromGroup = `{"protocol":"tcp","from_port":22,"to_port":22,"security_groups":["sg-2"]}`
	)
	check(t, map[string]row{
		"a role's attachments": {
			change: forgetting(role, `{"name":"r"}`, "managed_policy_arns"), want: "unknown: changes `managed_policy_arns` to what is not known yet",
		},
		"a role's first inline policy": {
			change: forgetting(role, `{"name":"r"}`, "inline_policy"), want: "unknown: changes `inline_policy` to what is not known yet",
		},
		"a new role's inline policy": {
			change: create(role, `{"name":"r","inline_policy":[{"name":"p"}]}`).withUnknown(`{"inline_policy":[{"policy":true}]}`),
			want:   "ordinary: gets `inline_policy`, which is not known yet",
		},
		"what a new role leaves out": {change: create(role, `{"name":"r"}`).withUnknown(`{"managed_policy_arns":true,"inline_policy":true}`)},
		"ranges beside a group": {
			change: update("aws_security_group", group(fromGroup), group(fromGroup)).withUnknown(`{"ingress":[{"cidr_blocks":true}]}`),
			want:   "unknown: opens 22/tcp to a peer that is not known yet",
		},
		"a computed group beside ranges": {
			change: forgetting("aws_security_group_rule", ingress(22, 22, "10.0.0.0/8"), "source_security_group_id"),
		},
	})
}
