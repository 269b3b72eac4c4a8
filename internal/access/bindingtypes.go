package access

import (
	"slices"
	"strings"
)

var (
	awsAttachment = &dialect{
		allows: "attaches {what}{ to }", what: "a policy", includes: awsPolicyIncludes,
		isAdmin: roleAmong("AdministratorAccess, PowerUserAccess, IAMFullAccess, AmazonEKSClusterAdminPolicy"),
	}
	awsMembership = &dialect{allows: "makes {who} a member of {what}", what: "a group"}
	awsAssignment = &dialect{allows: "assigns {what}{ on }{ to }", what: "a permission set"}
	awsPermission = &dialect{allows: "allows {what}{ on }{ to }", what: "an action", isPublic: isPublicUnlessLimited}
	awsSharing    = &dialect{allows: "shares {what} with {who}", what: "something", isPublic: memberAmong("all")}
	awsBucketACL  = &dialect{
		allows: "grants {what}{ on }{ to }", what: "a permission", includes: ranked("FULL_CONTROL > *"),
		isPublic: memberAmong("*/global/AllUsers */global/AuthenticatedUsers"),
	}
)

var awsBindings = []bindingType{
	{
		types: "aws_iam_*_policy_attachment aws_iam_policy_attachment", dialect: awsAttachment,
		who: "role user group roles users groups", what: "policy_arn", keys: byLastName,
	},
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
}

func awsPolicyIncludes(broad, narrow string) bool {
	service, isFull := strings.CutSuffix(broad, "FullAccess")
	isReadOnly := strings.HasSuffix(narrow, "ReadOnlyAccess") || strings.HasSuffix(narrow, "ReadOnly")
	if isReadOnly && (broad == "ReadOnlyAccess" || isFull && strings.HasPrefix(narrow, service+"ReadOnly")) {
		return true
	}
	return ranked("AdministratorAccess > *", "AmazonEKSClusterAdminPolicy > AmazonEKSAdminPolicy > AmazonEKSEditPolicy > AmazonEKSViewPolicy")(broad, narrow)
}

func isPublicUnlessLimited(who set, conditions []condition) bool {
	return who.terms[0].text == "*" && len(conditions) == 0
}

var (
	googleRole = &dialect{
		allows: "grants {what}{ on }{ to }", what: "a role", includes: googleRoleIncludes, isPublic: memberAmong("allUsers allAuthenticatedUsers"),
		isAdmin: roleAmong("roles/owner, roles/editor, roles/iam.securityAdmin, roles/resourcemanager.projectIamAdmin, " +
			"roles/resourcemanager.folderAdmin, roles/resourcemanager.folderIamAdmin, roles/resourcemanager.organizationAdmin"),
	}
	// customRole is the definition of one, in any cloud.
	customRole = &dialect{allows: "allows {what}", what: "a permission", isAdmin: func(p permission) bool { return p.what.isEverything() }}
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
	{types: "google_*_iam_custom_role", dialect: customRole, what: "permissions", isOwn: true},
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

var azureRole = &dialect{
	allows: "grants {what}{ on }{ to }", what: "a role", includes: ranked("Owner > Contributor > Reader",
		"Storage Blob Data Owner > Storage Blob Data Contributor > Storage Blob Data Reader"),
	isAdmin: isAzureAdmin,
}

// azureRoleNames are those of the built-in roles that matter here, by their ids.
var azureRoleNames = map[string]string{
	"8e3af657-a8ff-443c-a75c-2fe8c4bcb635": "Owner",
	"b24988ac-6180-42a0-ab88-20f7382dd24c": "Contributor",
	"acdd72a7-3385-48ef-bd42-f606fba81ae7": "Reader",
	"18d7d88d-d35e-4fb5-a5c3-7773c20a72d9": "User Access Administrator",
}

var azureBindings = []bindingType{
	{
		types: "azurerm_role_assignment azurerm_pim_active_role_assignment", dialect: azureRole,
		who: "principal_id", what: "role_definition_name role_definition_id", on: "scope", limits: "condition", keys: withAzureKeys,
	},
	{types: "azurerm_role_definition", at: "permissions", dialect: customRole, what: "actions data_actions", isOwn: true},
}

// withAzureKeys takes a role by its name if it has one, and lets a scope cover those inside it.
func withAzureKeys(p *permission, _ place) {
	role := p.what.terms[0]
	if name, ok := azureRoleNames[role.key[strings.LastIndexByte(role.key, '/')+1:]]; ok {
		role.text = name
		role.key = name
	}
	p.what.terms = []term{role}
	for i, t := range p.on.terms {
		p.on.terms[i].key = strings.TrimSuffix(strings.ToLower(t.key), "/") + "/*"
	}
}

// isAzureAdmin counts Contributor only for a whole subscription or more.
func isAzureAdmin(p permission) bool {
	role := p.what.terms[0].key
	isBroad := !p.on.isUnknown() && !strings.Contains(p.on.terms[0].key, "/resourcegroups/")
	return slices.Contains([]string{"Owner", "User Access Administrator", "Role Based Access Control Administrator"}, role) || role == "Contributor" && isBroad
}

var (
	kubernetesRole = &dialect{allows: "allows {what}{ on }", what: "a verb", isAdmin: func(p permission) bool {
		return p.what.isEverything() && p.on.isEverything() || slices.Contains([]string{"escalate", "impersonate"}, p.what.terms[0].key)
	}}
	kubernetesBinding = &dialect{
		allows: "grants {what}{ on }{ to }", what: "a role", includes: ranked("cluster-admin > *", "admin > edit > view"),
		isPublic: memberAmong("system:anonymous system:unauthenticated system:authenticated"),
		isAdmin: func(p permission) bool {
			return p.what.has("cluster-admin") || p.what.has("admin") && p.on.isEverything()
		},
	}
)

var kubernetesBindings = []bindingType{
	{
		types: "kubernetes_role kubernetes_role_v1 kubernetes_cluster_role kubernetes_cluster_role_v1", at: "rule",
		dialect: kubernetesRole, what: "verbs", isOwn: true, keys: withKubernetesResources,
	},
	{
		types: "kubernetes_manifest", at: "manifest.rules", only: is("kind", "role", "clusterrole"),
		dialect: kubernetesRole, what: "verbs", isOwn: true, keys: withKubernetesResources,
	},
	{
		types:   "kubernetes_*role_binding kubernetes_*role_binding_v1",
		dialect: kubernetesBinding, who: "subject.name", what: "role_ref.name", on: "metadata.namespace", keys: withSubjectKinds,
	},
	{
		types: "kubernetes_manifest", at: "manifest", only: is("kind", "rolebinding", "clusterrolebinding"),
		dialect: kubernetesBinding, who: "subjects.name", what: "roleRef.name", on: "metadata.namespace", keys: withSubjectKinds,
	},
}
