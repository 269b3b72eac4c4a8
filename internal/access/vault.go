package access

var (
	vaultAttachment = &dialect{allows: "attaches {what}{ to }", what: "a policy", includes: ranked("root > *"), isAdmin: roleAmong("root")}
	vaultIssuing    = &dialect{allows: "lets its tokens have {what}", what: "a policy", isAdmin: roleAmong("root, *")}
	vaultMembership = &dialect{allows: "makes {what} a member", what: "someone"}
)

var vaultBindings = []bindingType{
	{types: "vault_*_auth_backend vault_*_auth_backend_role", dialect: vaultAttachment, what: "token_policies", isOwn: true},
	{
		types:   "vault_identity_entity vault_identity_group vault_github_team vault_github_user vault_okta_auth_backend_* vault_token",
		dialect: vaultAttachment, what: "policies", isOwn: true,
	},
	{types: "vault_ldap_auth_backend_*", dialect: vaultAttachment, what: "policies", whatIsComputed: true, isOwn: true},
	{types: "vault_identity_entity_policies vault_identity_group_policies", dialect: vaultAttachment, who: "entity_id group_id", what: "policies"},
	{types: "vault_token_auth_backend_role", dialect: vaultIssuing, what: "allowed_policies allowed_policies_glob", isOwn: true},
	{types: "vault_identity_group", dialect: vaultMembership, what: "member_entity_ids member_group_ids", isOwn: true},
	{types: "vault_identity_group_member_*_ids", dialect: vaultMembership, what: "member_entity_ids member_group_ids", on: "group_id"},
	{types: "vault_aws_secret_backend_role", dialect: awsAttachment, what: "policy_arns", isOwn: true, keys: byLastName},
}
