package drift

// These tables say where access is controlled. What a change there means, package access says for fewer types.

// accessTypes are the resource types whose purpose is access control.
const accessTypes patterns = `*_iam_* *security_group* *firewall* *_acl *_acl_* *public_access_block *_waf*
	aws_*_bucket_policy aws_*_queue_policy aws_*_topic_policy aws_*_key_policy aws_*_repository_policy aws_*_resource_policy
	aws_secretsmanager_secret_policy aws_lambda_permission aws_kms_grant aws_organizations_policy* aws_ssoadmin_* aws_eks_access_*
	aws_ec2_managed_prefix_list* aws_identitystore_group_membership aws_lakeformation_permissions aws_ram_*
	aws_ami_launch_permission aws_snapshot_create_volume_permission aws_cloudwatch_event_permission
	aws_ec2_client_vpn_authorization_rule aws_vpc_block_public_access_*
	google_compute_security_policy* google_*_access_control google_org_policy_* google_access_context_manager_*
	google_*organization_policy google_service_account_key google_cloud_identity_group_membership
	azurerm_role_* azurerm_network_security_* azurerm_*_access_policy azurerm_*_network_rules azuread_*
	azurerm_federated_identity_credential azurerm_pim_* azurerm_*_role_assignment azurerm_*_authorization_rule
	azurerm_*_active_directory_administrator azurerm_network_manager_admin_rule
	kubernetes_role* kubernetes_cluster_role* kubernetes_network_policy*
	vault_policy vault_egp_policy vault_rgp_policy vault_identity_*_policies vault_identity_group_member_*
	postgresql_grant* postgresql_default_privileges
	github_repository_collaborator* github_team_member* github_team_repository github_membership github_branch_protection*
	github_*_ruleset github_repository_deploy_key`

// grantAttributes say who may do what on an access-control type. It has others, which change by themselves.
const grantAttributes patterns = `ingress egress rule rules entry allow deny source_ranges source_tags security_rule
	inline_policy managed_policy_arns assume_role_policy permissions_boundary policy_arn policy_data
	member members member_* owners users groups roles role permissions privileges policies principal principals subject role_ref
	cidr_blocks ipv6_cidr_blocks cidr_ipv4 cidr_ipv6 from_port to_port`

// accessAttributes control access on some types, at any depth.
var accessAttributes = []struct{ types, names patterns }{
	{"*", `acl grant access_policy access_policies security_groups security_group_ids vpc_security_group_ids publicly_accessible
		public_access_cidrs endpoint_public_access iam_instance_profile authorized_networks master_authorized_networks_config
		public_access_prevention network_rules network_acls ip_rules ip_restriction authorized_ip_ranges
		public_network_access_enabled allow_nested_items_to_be_public`},

	{"aws_vpc_endpoint_service", "allowed_principals"},
	{"aws_rds_cluster aws_redshift_cluster aws_redshiftserverless_namespace", "iam_roles"},
	{"aws_lambda_function aws_ecs_task_definition", "role task_role_arn execution_role_arn"},
	{"aws_instance aws_launch_template", "http_tokens"},
	{"google_bigquery_dataset", "access"},
	// The tags of an instance select the firewall rules that apply to it.
	{"google_compute_instance*", "tags service_account"},
	{"google_compute_instance* google_compute_project_metadata", "ssh-keys enable-oslogin block-project-ssh-keys serial-port-enable"},

	{"kubernetes_*", `security_context host_network host_pid host_ipc host_path host_port service_account_name
		automount_service_account_token load_balancer_source_ranges external_ips`},
	{"kubernetes_manifest", `securityContext hostNetwork hostPID hostIPC hostPath hostPort serviceAccountName
		automountServiceAccountToken loadBalancerSourceRanges externalIPs subjects roleRef verbs`},
	{"kubernetes_*", `pod-security.kubernetes.io/enforce* eks.amazonaws.com/role-arn iam.gke.io/gcp-service-account
		azure.workload.identity/* rbac.authorization.k8s.io/aggregate-to-* */*load-balancer-internal */*load-balancer-scheme
		*/*source-range */*source-ranges alb.ingress.kubernetes.io/scheme */inbound-cidrs *ingress.kubernetes.io/auth-*`},

	{"github_repository", "visibility"},
	{"vault_*", `policies token_policies allowed_policies* disallowed_policies* member_entity_ids member_group_ids bound_* *_bound_cidrs
		bind_secret_id allowed_roles allowed_users allowed_domains allow_any_name policy_document policy_arns role_arns`},
	{"postgresql_role", "superuser create_role create_database login replication bypass_row_level_security inherit roles valid_until"},
	{"postgresql_database postgresql_schema", "owner"},
	{"postgresql_function", "security_definer"},
}

// restrictions let in anyone once they are empty.
const restrictions patterns = "ip_restriction"

// orderlessTypes have only lists whose order means nothing, though the provider would put it back.
const orderlessTypes patterns = "kubernetes_role* kubernetes_cluster_role* kubernetes_network_policy*"

// notAccessPolicies are the types whose attribute policy is about something else.
const notAccessPolicies patterns = "*lifecycle_policy *_password_policy *data_protection_policy"

const cosmeticAttributes patterns = `tags tags_all labels effective_labels terraform_labels user_labels resource_labels
	annotations effective_annotations description comment`

// payloads are maps whose keys are the user's own, so that one called acl or description says nothing.
const payloads patterns = "data binary_data variables environment_variables app_settings"
