package access

import "strings"

var (
	awsAttachment = &dialect{
		allows: "attaches {what}{ to }", what: "a policy", includes: awsPolicyIncludes,
		isAdmin: isAdminAttachment,
	}
	awsMembership   = &dialect{allows: "makes {who} a member of {what}", what: "a group"}
	awsAssignment   = &dialect{allows: "assigns {what}{ on }{ to }", what: "a permission set"}
	awsPermission   = &dialect{allows: "allows {what}{ on }{ to }", what: "an action", isPublic: isPublicPrincipal}
	awsSharing      = &dialect{allows: "shares {what} with {who}", what: "something", isPublic: memberAmong("all")}
	awsServiceRole  = &dialect{allows: "lets it use the role {what}", what: "one"}
	awsEndpoint     = &dialect{allows: "lets {who} ask for a connection", what: "a service"}
	awsShare        = &dialect{allows: "shares {what}{ on }", what: "something"}
	awsClientVPN    = &dialect{allows: "opens {what}{ on }{ to }", what: "a range", includes: rangeIncludes}
	awsLake         = &dialect{allows: "grants {what}{ on }{ to }", what: "a permission", includes: ranked("ALL > *")}
	awsLakeGranting = &dialect{allows: "lets {who} grant others {what}{ on }", what: "a permission", includes: ranked("ALL > *")}
	awsBucketACL    = &dialect{
		allows: "grants {what}{ on }{ to }", what: "a permission", includes: ranked("FULL_CONTROL > *"),
		isPublic: memberAmong("*/global/AllUsers */global/AuthenticatedUsers"),
	}
)

var awsBindings = []bindingType{
	{types: "aws_iam_*_policy_attachment", dialect: awsAttachment, who: "role user group", what: "policy_arn", keys: byLastName},
	{types: "aws_iam_policy_attachment", family: "role", dialect: awsAttachment, who: "roles", what: "policy_arn", keys: byLastName},
	{types: "aws_iam_policy_attachment", family: "user", dialect: awsAttachment, who: "users", what: "policy_arn", keys: byLastName},
	{types: "aws_iam_policy_attachment", family: "group", dialect: awsAttachment, who: "groups", what: "policy_arn", keys: byLastName},
	{
		types: "aws_iam_*_policy_attachments_exclusive", dialect: awsAttachment,
		who: "role_name user_name group_name", what: "policy_arns", keys: byLastName,
	},
	{types: "aws_iam_role", dialect: awsAttachment, who: "name", what: "managed_policy_arns", whatIsComputed: true, keys: byLastName},
	{types: "aws_ssoadmin_managed_policy_attachment", dialect: awsAttachment, who: "permission_set_arn", what: "managed_policy_arn", keys: byLastName},
	{
		types: "aws_eks_access_policy_association", dialect: awsAttachment,
		who: "principal_arn", what: "policy_arn", limits: "access_scope.namespaces", keys: byLastName,
	},
	{types: "aws_iam_user_group_membership", dialect: awsMembership, who: "user", what: "groups"},
	{types: "aws_iam_group_membership", dialect: awsMembership, who: "users", what: "group"},
	{types: "aws_identitystore_group_membership", dialect: awsMembership, who: "member_id", what: "group_id"},
	{types: "aws_ssoadmin_account_assignment", dialect: awsAssignment, who: "principal_id", what: "permission_set_arn", on: "target_id"},
	{
		types: "aws_lambda_permission aws_lambda_layer_version_permission", dialect: awsPermission,
		who: "principal", what: "action", on: "function_name layer_name", limits: "source_arn source_account principal_org_id organization_id",
	},
	{types: "aws_cloudwatch_event_permission", dialect: awsPermission, who: "principal", what: "action", on: "event_bus_name", limits: "condition.value"},
	{types: "aws_kms_grant", dialect: awsPermission, who: "grantee_principal", what: "operations", on: "key_id"},
	{types: "aws_ami_launch_permission", dialect: awsSharing, who: "group account_id organization_arn organizational_unit_arn", what: "image_id"},
	{types: "aws_snapshot_create_volume_permission", dialect: awsSharing, who: "account_id", what: "snapshot_id"},
	{types: "aws_db_snapshot aws_db_cluster_snapshot", dialect: awsSharing, who: "shared_accounts", what: "db_snapshot_identifier db_cluster_snapshot_identifier"},
	{types: "aws_ram_principal_association", dialect: awsSharing, who: "principal", what: "resource_share_arn"},
	{
		types: "aws_ram_resource_share_associations_exclusive", family: "aws_ram_principal_association",
		dialect: awsSharing, who: "principals", what: "resource_share_arn",
	},
	{
		types: "aws_ram_resource_association aws_ram_resource_share_associations_exclusive", family: "share",
		dialect: awsShare, what: "resource_arn resource_arns", on: "resource_share_arn",
	},
	{types: "aws_lakeformation_permissions", dialect: awsLake, who: "principal", what: "permissions", keys: onLakeResource},
	{
		types: "aws_lakeformation_permissions", dialect: awsLakeGranting,
		who: "principal", what: "permissions_with_grant_option", whatIsComputed: true, keys: onLakeResource,
	},
	{
		types: "aws_ec2_client_vpn_authorization_rule", only: is("authorize_all_groups", "true"), dialect: awsClientVPN,
		what: "target_network_cidr", on: "client_vpn_endpoint_id", keys: forEveryone,
	},
	{types: "aws_ec2_client_vpn_authorization_rule", dialect: awsClientVPN, who: "access_group_id", what: "target_network_cidr", on: "client_vpn_endpoint_id"},
	{types: "aws_vpc_endpoint_service", dialect: awsEndpoint, what: "allowed_principals", whatIsComputed: true, isOwn: true, keys: asPrincipals},
	{types: "aws_vpc_endpoint_service_allowed_principal", dialect: awsEndpoint, what: "principal_arn", on: "vpc_endpoint_service_id", keys: asPrincipals},
	{
		types: "aws_rds_cluster aws_redshift_cluster aws_redshiftserverless_namespace", dialect: awsServiceRole,
		what: "iam_roles", whatIsComputed: true, isOwn: true,
	},
	{types: "aws_s3_bucket_acl", at: "access_control_policy.grant", dialect: awsBucketACL, who: "grantee.uri", what: "permission", on: "bucket"},
	{types: "aws_s3_bucket", at: "grant", family: "aws_s3_bucket_acl", dialect: awsBucketACL, who: "uri", what: "permissions", on: "bucket"},
}

// asPrincipals is for a resource that lists who gets the one thing that it gives.
func asPrincipals(p *permission, _ place) {
	p.who = p.what
	p.what = setOf(nil)
	for i, t := range p.who.terms {
		p.who.terms[i].key = principalKey(t.key)
	}
}

func forEveryone(p *permission, _ place) { p.who = setOf([]term{literal("*")}) }

// rangeIncludes is an includes for ranges of addresses.
func rangeIncludes(broad, narrow string) bool {
	return peerOf(literal(broad)).contains(peerOf(literal(narrow)))
}

func awsPolicyIncludes(broad, narrow string) bool {
	service, isFull := strings.CutSuffix(broad, "FullAccess")
	isReadOnly := strings.HasSuffix(narrow, "ReadOnlyAccess") || strings.HasSuffix(narrow, "ReadOnly")
	if isReadOnly && (broad == "ReadOnlyAccess" || isFull && strings.HasPrefix(narrow, service+"ReadOnly")) {
		return true
	}
	return ranked("AdministratorAccess > *", "AmazonEKSClusterAdminPolicy > AmazonEKSAdminPolicy > AmazonEKSEditPolicy > AmazonEKSViewPolicy")(broad, narrow)
}

var (
	googleRole = &dialect{
		allows: "grants {what}{ on }{ to }", what: "a role", includes: googleRoleIncludes, isPublic: memberAmong("allUsers allAuthenticatedUsers"),
		isAdmin: roleAmong("roles/owner, roles/editor, roles/iam.securityAdmin, roles/resourcemanager.projectIamAdmin, " +
			"roles/resourcemanager.folderAdmin, roles/resourcemanager.folderIamAdmin, roles/resourcemanager.organizationAdmin"),
	}
	googleMembership = &dialect{allows: "grants {what}{ on }{ to }", what: "a role", includes: ranked("OWNER > MANAGER > MEMBER")}
	googleCustomRole = &dialect{
		allows: "allows {what}", what: "a permission",
		isAdmin: actionAmong("resourcemanager.projects.setIamPolicy resourcemanager.folders.setIamPolicy resourcemanager.organizations.setIamPolicy"),
	}
)

// googleResources name what a binding is on, the narrowest first.
const googleResources = `table_id dataset_id bucket service_account_id secret_id crypto_key_id key_ring_id topic subscription repository
	cloud_function service database instance instance_name subnetwork name billing_account_id folder org_id project`

var googleBindings = []bindingType{
	{
		types: "google_*_iam_member google_*_iam_binding", dialect: googleRole,
		who: "member members", what: "role", on: googleResources, limits: "condition.expression", keys: byShortName,
	},
	{
		types: "google_*_iam_policy", at: "policy_data.bindings", dialect: googleRole,
		who: "members", what: "role", on: googleResources, limits: "condition.expression", keys: byShortName,
	},
	{types: "google_storage_*_access_control", dialect: googleRole, who: "entity", what: "role", on: "object bucket"},
	{
		types: "google_bigquery_dataset_access", dialect: googleRole,
		who: "special_group iam_member user_by_email group_by_email domain", what: "role", on: "dataset_id",
	},
	{
		types: "google_bigquery_dataset", at: "access", dialect: googleRole,
		who: "special_group iam_member user_by_email group_by_email domain", what: "role", on: "dataset_id",
	},
	{types: "google_cloud_identity_group_membership", dialect: googleMembership, who: "preferred_member_key.id", what: "roles.name", on: "group"},
	{types: "google_*_iam_custom_role", dialect: googleCustomRole, what: "permissions", isOwn: true},
}

func googleRoleIncludes(broad, narrow string) bool {
	service, isAdmin := strings.CutSuffix(broad, ".admin")
	if isAdmin && (narrow == service+".viewer" || narrow == service+".editor" || service == "roles/storage" && strings.HasPrefix(narrow, service+".object")) {
		return true
	}
	return ranked("roles/owner > roles/editor > roles/viewer", "OWNER > WRITER > READER",
		"roles/storage.objectAdmin > roles/storage.objectUser > roles/storage.objectViewer",
		"roles/bigquery.dataOwner > roles/bigquery.dataEditor > roles/bigquery.dataViewer")(broad, narrow)
}
