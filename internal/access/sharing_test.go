package access_test

import "testing"

func TestAWSSharing(t *testing.T) {
	lake := func(table string) string {
		return `{"principal":"r","permissions":["SELECT"],"table":[{"database_name":"sales",` + table + `}]}`
	}
	columns := func(names string) string {
		return `{"principal":"r","permissions":["SELECT"],"table_with_columns":[{"database_name":"sales","name":"orders","column_names":[` + names + `]}]}`
	}
	vpn := func(members string) string { return `{"client_vpn_endpoint_id":"e",` + members + `}` }
	ofGroup := vpn(`"access_group_id":"g","target_network_cidr":"10.1.0.0/16"`)
	check(t, map[string]row{
		"every table of a lake": {
			change: update("aws_lakeformation_permissions", lake(`"name":"orders"`), lake(`"name":"ALL_TABLES","wildcard":true`)),
			want:   "private: grants `SELECT` on `sales.*` to `r`",
		},
		"another column of a lake": {
			change: update("aws_lakeformation_permissions", columns(`"id"`), columns(`"id","card"`)),
			want:   "private: grants `SELECT` on `sales.orders.card` to `r`",
		},
		"a table in place of its columns": {
			change: update("aws_lakeformation_permissions", columns(`"id"`), lake(`"name":"orders"`)),
			want:   "private: grants `SELECT` on `sales.orders` to `r`",
		},
		"blocks that the provider computes": {
			change: create("aws_lakeformation_permissions", lake(`"name":"orders"`)).withUnknown(`{"database":true,"lf_tag":true}`),
			want:   "private: grants `SELECT` on `sales.orders` to `r`",
		},
		"a VPN for all": {
			change: update("aws_ec2_client_vpn_authorization_rule", ofGroup, vpn(`"authorize_all_groups":true,"target_network_cidr":"10.0.0.0/8"`)),
			want:   "private: opens `10.0.0.0/8` on `e` to any principal",
		},
		"a shared resource": {change: create("aws_ram_resource_association", `{"resource_arn":"r","resource_share_arn":"s"}`), want: "private: shares `r` on `s`"},
		"a share for strangers": {
			change: update("aws_ram_resource_share", "{}", `{"allow_external_principals":true}`),
			want:   "private: can be shared outside the organization (`allow_external_principals`)",
		},
		"an endpoint service": {
			change: update("aws_vpc_endpoint_service", `{"allowed_principals":["a"]}`, `{"allowed_principals":["*"]}`), want: "private: lets any principal ask for a connection",
		},
		"a cluster's role": {change: update("aws_rds_cluster", `{"iam_roles":[]}`, `{"iam_roles":["r"]}`), want: "private: lets it use the role `r`"},
		"a new cluster":    {change: create("aws_rds_cluster", "{}").withUnknown(`{"iam_roles":true}`)},
		"a VPC's block": {
			change: remove("aws_vpc_block_public_access_options", `{"internet_gateway_block_mode":"block-ingress"}`),
			want:   "public: stops blocking public access (`internet_gateway_block_mode`)",
		},
	})
}

func TestGoogleOrganizations(t *testing.T) {
	member := func(roles string) string {
		return `{"group":"groups/g","preferred_member_key":[{"id":"u"}],"roles":[` + roles + `]}`
	}
	restricting := func(services string) string { return `{"status":[{"restricted_services":[` + services + `]}]}` }
	check(t, map[string]row{
		"a group's owner": {
			change: update("google_cloud_identity_group_membership", member(`{"name":"MEMBER"}`), member(`{"name":"MEMBER"},{"name":"OWNER"}`)),
			want:   "private: grants `OWNER` on `groups/g` to `u`",
		},
		"a constraint": {
			change: update("google_project_organization_policy", `{"boolean_policy":[{"enforced":true}]}`, `{"boolean_policy":[{"enforced":false}]}`),
			want:   "private: stops enforcing its constraint (`enforced`)",
		},
		"a perimeter": {
			change: update("google_access_context_manager_service_perimeter", restricting(`"a","b"`), restricting(`"a"`)),
			want:   "private: drops `b` from `status.restricted_services`",
		},
	})
}

func TestAzureServices(t *testing.T) {
	adminRule := func(action string) string {
		return `{"admin_rule_collection_id":"c","action":"` + action + `","direction":"Inbound","protocol":"Tcp",
			"destination_port_ranges":["22"],"source":[{"address_prefix":"Internet"}]}`
	}
	check(t, map[string]row{
		"a key that manages": {
			change: update("azurerm_eventhub_authorization_rule", `{"listen":true,"manage":false}`, `{"listen":true,"manage":true}`),
			want:   "private: lets whoever has its key `manage`",
		},
		"a federated credential": {
			change: create("azurerm_federated_identity_credential", `{"issuer":"i","subject":"s","parent_id":"p"}`), want: "private: trusts `s` from `i` on `p`",
		},
		"a server's administrator": {
			change: create("azurerm_mysql_flexible_server_active_directory_administrator", `{"object_id":"u","server_id":"s"}`),
			want:   "private: makes `u` an administrator of the server",
		},
		"a workspace's role": {
			change: create("azurerm_synapse_role_assignment", `{"principal_id":"u","role_name":"r","synapse_workspace_id":"w"}`), want: "private: grants `r` on `w` to `u`",
		},
		"an eligible owner": {
			change: create("azurerm_pim_eligible_role_assignment", `{"principal_id":"u","role_definition_id":"/x/8e3af657-a8ff-443c-a75c-2fe8c4bcb635","scope":"/s"}`),
			want:   "administrator: gives administrator access: grants `Owner` on `/s` to `u`",
		},
		"a rule above the security groups": {
			change: update("azurerm_network_manager_admin_rule", adminRule("Allow"), adminRule("AlwaysAllow")), want: "public: opens 22/tcp to anyone",
		},
	})
}
