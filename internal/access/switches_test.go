package access_test

import "testing"

func TestSwitches(t *testing.T) {
	database := update("aws_db_instance", `{"publicly_accessible":false}`, `{"publicly_accessible":true}`)
	check(t, map[string]row{
		"a public database": {change: database, want: "public: makes it reachable from the internet (`publicly_accessible`)"},
		"an unknown switch": {
			change: database.withUnknown(`{"publicly_accessible":true}`),
			want:   "unknown: changes `publicly_accessible` to a value that is not known yet",
		},
		"the old metadata service": {
			change: update("aws_instance", `{"metadata_options":[{"http_tokens":"required"}]}`, `{"metadata_options":[{"http_tokens":"optional"}]}`),
			want:   "private: hands out its credentials without a session token (`http_tokens`)",
		},
		"a repository made public": {
			change: update("github_repository", `{"visibility":"private"}`, `{"visibility":"public"}`),
			want:   "public: lets anyone read it (`visibility`)",
		},
		"a new public subnet": {
			change: create("aws_subnet", `{"map_public_ip_on_launch":true}`),
			want:   "ordinary: gives new instances public addresses (`map_public_ip_on_launch`)",
		},
		"a public bucket made writable": {
			change: update("aws_s3_bucket_acl", `{"acl":"public-read"}`, `{"acl":"public-read-write"}`),
			want:   "public: lets anyone write to it (`acl`)",
		},
		"a provider's default": {change: create("azurerm_key_vault", `{"public_network_access_enabled":true}`)},
		"a public container": {
			change: update("azurerm_storage_container", `{"container_access_type":"private"}`, `{"container_access_type":"blob"}`),
			want:   "public: lets anyone read it (`container_access_type`)",
		},
	})
}

func TestASwitchThatMovesIsDeletedAndCreated(t *testing.T) {
	const (
		aclType   = "aws_s3_bucket_acl"
		blockType = "aws_s3_bucket_public_access_block"
		urlType   = "aws_lambda_function_url"
		unblocks  = "public: stops blocking public access (`block_public_acls`, `block_public_policy`, `ignore_public_acls`, `restrict_public_buckets`)"
		isCalled  = "public: lets anyone call it without signing in (`authorization_type`), now on "
	)
	acl := func(bucket string) string { return `{"bucket":"` + bucket + `","acl":"public-read"}` }
	url := func(function string) string {
		return `{"id":"f","function_name":"` + function + `","authorization_type":"NONE"}`
	}
	block := func(bucket string) string {
		return `{"id":"` + bucket + `","bucket":"` + bucket + `",
			"block_public_acls":true,"block_public_policy":true,"ignore_public_acls":true,"restrict_public_buckets":true}`
	}
	bucket := func(name string) string { return `{"id":"` + name + `","bucket":"` + name + `"}` }
	database := func(region string) string { return `{"region":"` + region + `","publicly_accessible":true}` }
	route := func(authorization string) string {
		return `{"api_id":"a","route_key":"GET /","authorization_type":"` + authorization + `"}`
	}
	movedBlock := update(blockType, block("a"), block("b"))
	tell(t, map[string]story{
		"an ACL":           {change: update(aclType, acl("a"), acl("b")), want: "public: lets anyone read it (`acl`), now on `b`"},
		"ACLs that swap":   {change: update(aclType, acl("a"), acl("b")), others: []change{update(aclType, acl("b"), acl("a"))}},
		"a URL":            {change: update(urlType, url("f"), url("g")), want: isCalled + "`g`"},
		"a function's ARN": {change: update(urlType, url("f"), url("arn:aws:lambda:eu:1:function:f"))},
		"a new function":   {change: forgetting(urlType, url("f"), "function_name"), want: isCalled + "something that is not known yet"},
		"a replaced function": {
			change: forgetting(urlType, url("f"), "function_name"), others: []change{forgetting("aws_lambda_function", `{"function_name":"f"}`, "id")},
		},
		"another alias":       {change: update(urlType, with(url("f"), `"qualifier":"test"`), url("f")), want: isCalled + "`f`"},
		"a replaced database": {change: forgetting("aws_db_instance", database("eu"), "id")},
		"a database in another region": {
			change: update("aws_db_instance", database("eu"), database("us")), want: "public: makes it reachable from the internet (`publicly_accessible`)",
		},
		"a block from a bucket that stays": {change: movedBlock, want: unblocks + " on `a`"},
		"a block from a deleted bucket":    {change: movedBlock, others: []change{remove("aws_s3_bucket", bucket("a"))}},
		"a block with a renamed bucket":    {change: movedBlock, others: []change{update("aws_s3_bucket", bucket("a"), bucket("b"))}},
		"blocks that swap":                 {change: movedBlock, others: []change{update(blockType, block("b"), block("a"))}},
		"a block to a new bucket":          {change: forgetting(blockType, block("a"), "bucket"), want: unblocks + " on `a`"},
		"a block with a replaced bucket": {
			change: forgetting(blockType, block("a"), "bucket"), others: []change{forgetting("aws_s3_bucket", bucket("a"), "id")},
		},
		"a block that goes with its bucket's policy": {
			change: remove(blockType, block("a")), others: []change{remove("aws_s3_bucket_policy", bucket("a"))}, want: unblocks,
		},
		"a replaced block of an account": {
			change: forgetting("aws_s3_account_public_access_block", `{"account_id":"1","block_public_acls":true}`, "account_id"),
		},
		"an ACL under another address":   {change: create(aclType, acl("a")), others: []change{remove(aclType, acl("a"))}},
		"an ACL made on another bucket":  {change: create(aclType, acl("b")), others: []change{remove(aclType, acl("a"))}, want: "public: lets anyone read it (`acl`)"},
		"a block under another address":  {change: remove(blockType, block("a")), others: []change{create(blockType, block("a"))}},
		"a block made on another bucket": {change: remove(blockType, block("a")), others: []change{create(blockType, block("b"))}, want: unblocks},
		"a route that is made anew, and open": {
			change: create("aws_apigatewayv2_route", route("NONE")), others: []change{remove("aws_apigatewayv2_route", route("JWT"))},
			want: "public: lets anyone call it without signing in (`authorization_type`)",
		},
		"a deleted block of snapshots": {
			change: remove("aws_ebs_snapshot_block_public_access", `{"state":"block-all-sharing"}`), want: "public: stops blocking public access (`state`)",
		},
		"deleted network rules": {
			change: remove("azurerm_storage_account_network_rules", `{"storage_account_id":"s","default_action":"Deny"}`),
			want:   "public: admits any network (`default_action`)",
		},
	})
}
