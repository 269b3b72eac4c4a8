package access

import "strings"

var (
	awsAttachment = &dialect{
		allows: "attaches {what}{ to }", what: "a policy", includes: awsPolicyIncludes,
		isAdmin: isAdminAttachment,
	}
	awsMembership = &dialect{allows: "makes {who} a member of {what}", what: "a group"}
	awsAssignment = &dialect{allows: "assigns {what}{ on }{ to }", what: "a permission set"}
	awsPermission = &dialect{allows: "allows {what}{ on }{ to }", what: "an action", isPublic: isPublicPrincipal}
	awsSharing    = &dialect{allows: "shares {what} with {who}", what: "something", isPublic: memberAmong("all")}
	awsBucketACL  = &dialect{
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
	{types: "aws_s3_bucket_acl", at: "access_control_policy.grant", dialect: awsBucketACL, who: "grantee.uri", what: "permission", on: "bucket"},
	{types: "aws_s3_bucket", at: "grant", family: "aws_s3_bucket_acl", dialect: awsBucketACL, who: "uri", what: "permissions", on: "bucket"},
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
