package access

import "github.com/tfwarden/tfwarden/internal/result"

// switchType is a setting that opens a resource up.
type switchType struct {
	types string
	paths string   // each counts on its own
	open  []string // its values then; "" is unset
	words string
	level result.AccessLevel
	// ifNew is the level on a new resource. "" is for a setting that is open unless someone closes it: that is no news.
	ifNew result.AccessLevel
	// guards says that the resource exists to close its owner. Then its going counts too.
	guards bool
}

const (
	public  = result.AccessPublic
	private = result.AccessPrivate

	reachable = "makes it reachable from the internet"
	readable  = "lets anyone read it"
	anonymous = "lets anyone call it without signing in"
)

var (
	yes   = []string{"true"}
	no    = []string{"false", ""}
	unset = []string{""}
)

var switchTypes = newTable(func(t switchType) string { return t.types }, []switchType{
	{types: "aws_*", paths: "publicly_accessible is_publicly_accessible", open: yes, words: reachable, level: public, ifNew: public},
	{
		types: "aws_s3_bucket_public_access_block aws_s3_account_public_access_block",
		paths: "block_public_acls block_public_policy ignore_public_acls restrict_public_buckets", guards: true,
		open: no, words: "stops blocking public access", level: public, ifNew: public,
	},
	{
		types: "aws_s3_bucket aws_s3_bucket_acl aws_s3_object aws_s3_bucket_object", paths: "acl",
		open: []string{"public-read", "public-read-write", "authenticated-read"}, words: readable, level: public, ifNew: public,
	},
	{
		types: "aws_s3_bucket aws_s3_bucket_acl", paths: "acl",
		open: []string{"public-read-write"}, words: "lets anyone write to it", level: public, ifNew: public,
	},
	{types: "aws_lambda_function_url", paths: "authorization_type", open: []string{"NONE"}, words: anonymous, level: public, ifNew: public},
	{
		types: "aws_api_gateway_method aws_apigatewayv2_route", paths: "authorization authorization_type",
		open: []string{"NONE"}, words: anonymous, level: public, ifNew: private,
	},
	{types: "aws_lb aws_alb aws_elb", paths: "internal", open: []string{"false"}, words: reachable, level: public, ifNew: private},
	{
		types: "aws_instance aws_launch_configuration aws_launch_template aws_ecs_service",
		paths: "associate_public_ip_address network_interfaces.associate_public_ip_address network_configuration.assign_public_ip",
		open:  yes, words: "gives it a public address", level: public, ifNew: private,
	},
	{
		types: "aws_instance aws_launch_template aws_launch_configuration", paths: "metadata_options.http_tokens",
		open: []string{"optional"}, words: "hands out its credentials without a session token", level: private,
	},
	{types: "aws_subnet", paths: "map_public_ip_on_launch", open: yes, words: "gives new instances public addresses", level: public, ifNew: private},
	{types: "aws_eks_cluster", paths: "vpc_config.endpoint_public_access", open: yes, words: reachable, level: public, ifNew: private},
	{
		types: "aws_ebs_snapshot_block_public_access", paths: "state", guards: true,
		open: []string{"unblocked", ""}, words: "stops blocking public access", level: public, ifNew: public,
	},
	{
		types: "aws_ec2_image_block_public_access", paths: "state", // deleting it leaves the setting as it is
		open: []string{"unblocked"}, words: "stops blocking public access", level: public, ifNew: public,
	},
	{
		types: "aws_vpc_block_public_access_options", paths: "internet_gateway_block_mode", guards: true,
		open: []string{"off", ""}, words: "stops blocking public access", level: public,
	},
	{
		types: "aws_vpc_block_public_access_exclusion", paths: "internet_gateway_exclusion_mode",
		open: []string{"allow-bidirectional"}, words: "stops blocking public access", level: public, ifNew: public,
	},
	{
		types: "aws_ram_resource_share", paths: "allow_external_principals",
		open: yes, words: "can be shared outside the organization", level: private, ifNew: private,
	},
	{types: "aws_cognito_identity_pool", paths: "allow_unauthenticated_identities", open: yes, words: anonymous, level: public, ifNew: public},
	{types: "aws_iam_role aws_iam_user", paths: "permissions_boundary", open: unset, words: "loses its permissions boundary", level: private},

	{types: "google_storage_bucket", paths: "public_access_prevention", open: []string{"inherited"}, words: "stops blocking public access", level: public},
	{types: "google_sql_database_instance", paths: "settings.ip_configuration.ipv4_enabled", open: yes, words: "gives it a public address", level: public, ifNew: private},
	{types: "google_compute_instance*", paths: "network_interface.access_config", open: []string{aBlock}, words: "gives it a public address", level: public, ifNew: private},
	{types: "google_container_cluster", paths: "private_cluster_config.enable_private_endpoint", open: no, words: reachable, level: public},
	{types: "google_container_cluster", paths: "master_authorized_networks_config", open: unset, words: "admits anyone to its control plane", level: public},
	{types: "google_cloud_run_v2_service", paths: "ingress", open: []string{"INGRESS_TRAFFIC_ALL"}, words: reachable, level: public},
	{types: "google_cloud_run_v2_service", paths: "invoker_iam_disabled", open: yes, words: anonymous, level: public, ifNew: public},
	{types: "google_*organization_policy", paths: "boolean_policy.enforced", open: no, words: "stops enforcing its constraint", level: private},
	{types: "google_*organization_policy", paths: "list_policy.allow.all", open: yes, words: "allows every value", level: private, ifNew: private},

	{types: "azurerm_*", paths: "public_network_access_enabled public_network_enabled public_data_endpoint_enabled", open: yes, words: reachable, level: public},
	{types: "azurerm_*", paths: "public_network_access", open: []string{"Enabled"}, words: reachable, level: public},
	{types: "azurerm_storage_account", paths: "network_rules.default_action", open: []string{"Allow", ""}, words: "admits any network", level: public},
	{types: azureVaults, paths: "network_acls.default_action", open: []string{"Allow", ""}, words: "admits any network", level: public},
	{
		types: "azurerm_storage_account_network_rules", paths: "default_action", guards: true,
		open: []string{"Allow", ""}, words: "admits any network", level: public,
	},
	{types: "azurerm_storage_account", paths: "allow_nested_items_to_be_public", open: yes, words: "stops blocking public access", level: public},
	{types: "azurerm_storage_container", paths: "container_access_type", open: []string{"blob", "container"}, words: readable, level: public, ifNew: public},
	{types: "azurerm_container_registry", paths: "anonymous_pull_enabled", open: yes, words: readable, level: public, ifNew: public},

	{types: "vault_approle_auth_backend_role", paths: "bind_secret_id", open: []string{"false"}, words: "lets its role ID alone sign in", level: private, ifNew: private},
	{
		types: "vault_transit_secret_backend_key", paths: "exportable allow_plaintext_backup",
		open: yes, words: "lets the key be read out", level: private, ifNew: private,
	},

	{types: "github_repository", paths: "visibility", open: []string{"public"}, words: readable, level: public, ifNew: private},

	{types: "postgresql_role", paths: "login", open: yes, words: "lets it sign in", level: private},
	{types: "postgresql_function", paths: "security_definer", open: yes, words: "runs with its owner's privileges", level: private, ifNew: private},
})

// aBlock is the value of a switch that is on by being there.
const aBlock = "{}"

// switchOwner says what the switches of some types are for. Those of any other type are for the resource itself.
type switchOwner struct {
	types string
	owner string // attributes, as in ruleType
	part  string // those that say which part of the owner
}

var switchOwners = newTable(func(o switchOwner) string { return o.types }, []switchOwner{
	{types: "aws_s3_bucket aws_s3_bucket_acl aws_s3_bucket_public_access_block", owner: "bucket"},
	{types: "aws_s3_object aws_s3_bucket_object", owner: "bucket", part: "key"},
	{types: "aws_s3_account_public_access_block", owner: "account_id"},
	{types: "aws_lambda_function_url", owner: "function_name", part: "qualifier"},
	{types: "aws_api_gateway_method", owner: "rest_api_id", part: "resource_id http_method"},
	{types: "aws_apigatewayv2_route", owner: "api_id", part: "route_key"},
	{types: "azurerm_storage_account_network_rules", owner: "storage_account_id"},
	{types: "azurerm_storage_container", owner: "storage_account_name storage_account_id", part: "name"},
})
