package access

import "strings"

// ownerKind is what an attribute that names an owner refers to.
type ownerKind struct {
	types string // "" is the resource itself
	// computed says that the provider fills the attribute in if the code leaves it out.
	computed bool
}

// ownerKinds has the attributes, with spaces between them.
var ownerKinds = byAttribute(map[string]ownerKind{
	"id name": {},

	"project":             {types: "google_project", computed: true},
	"vpc_id":              {types: "aws_vpc aws_default_vpc", computed: true},
	"account_id":          {types: "aws_organizations_account", computed: true},
	"resource_group_name": {types: "azurerm_resource_group"},
	"metadata.namespace manifest.metadata.namespace": {types: "kubernetes_namespace kubernetes_namespace_v1"},

	"security_group_id":                     {types: "aws_security_group aws_default_security_group"},
	"network_acl_id":                        {types: "aws_network_acl aws_default_network_acl"},
	"route_table_id default_route_table_id": {types: "aws_route_table aws_default_route_table aws_vpc"},
	"instance_name":                         {types: "aws_lightsail_instance"},
	"role":                                  {types: "aws_iam_role"},
	"user":                                  {types: "aws_iam_user"},
	"group":                                 {types: "aws_iam_group"},
	"permission_set_arn":                    {types: "aws_ssoadmin_permission_set"},
	"bucket":                                {types: "aws_s3_bucket aws_s3_directory_bucket aws_s3control_bucket"},
	"access_point_arn":                      {types: "aws_s3_access_point"},
	"function_name":                         {types: "aws_lambda_function"},
	"rest_api_id":                           {types: "aws_api_gateway_rest_api"},
	"api_id":                                {types: "aws_apigatewayv2_api"},
	"queue_url":                             {types: "aws_sqs_queue"},
	"arn":                                   {types: "aws_sns_topic"},
	"secret_arn":                            {types: "aws_secretsmanager_secret"},
	"key_id":                                {types: "aws_kms_key aws_kms_external_key aws_kms_replica_key"},
	"file_system_id":                        {types: "aws_efs_file_system"},
	"backup_vault_name":                     {types: "aws_backup_vault"},
	"event_bus_name":                        {types: "aws_cloudwatch_event_bus"},
	"destination_name":                      {types: "aws_cloudwatch_log_destination"},
	"vpc_endpoint_id":                       {types: "aws_vpc_endpoint"},
	"domain domain_name":                    {types: "aws_*_domain"},
	"resource_arn":                          {types: "aws_*_table aws_*_stream aws_*_project aws_*_group aws_*_authority aws_*_firewall_policy"},
	"repository repository_name":            {types: "aws_*_repository"},

	"database": {types: "postgresql_database"},

	"network":         {types: "google_compute_network"},
	"firewall_policy": {types: "google_compute_*firewall_policy"},

	"network_security_group_name":             {types: "azurerm_network_security_group"},
	"admin_rule_collection_id":                {types: "azurerm_network_manager_admin_rule_collection"},
	"azure_firewall_name":                     {types: "azurerm_firewall"},
	"firewall_policy_id":                      {types: "azurerm_firewall_policy"},
	"server_id server_name":                   {types: "azurerm_*_server"},
	"cluster_id mongo_cluster_id":             {types: "azurerm_*_cluster"},
	"synapse_workspace_id":                    {types: "azurerm_synapse_workspace"},
	"redis_cache_name":                        {types: "azurerm_redis_cache"},
	"storage_account_id storage_account_name": {types: "azurerm_storage_account"},
})

func byAttribute(rows map[string]ownerKind) map[string]ownerKind {
	kinds := map[string]ownerKind{}
	for attributes, kind := range rows {
		for attribute := range strings.FieldsSeq(attributes) {
			kinds[attribute] = kind
		}
	}
	return kinds
}

// kindOf gives an attribute without a row a kind of its own, which no resource is of.
func kindOf(attribute string) ownerKind {
	kind, hasRow := ownerKinds[attribute]
	if !hasRow {
		return ownerKind{types: attribute}
	}
	return kind
}
