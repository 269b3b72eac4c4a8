package access

var ruleTypes = newTable(func(t ruleType) string { return t.types }, awsRules, googleRules, azureRules, allowLists)

const (
	securityGroup = "security group"
	networkACL    = "network ACL"
	routeTable    = "route table"

	groupPeers = "cidr_blocks ipv6_cidr_blocks prefix_list_ids security_groups"
	rulePeers  = "cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id"
	aclPeers   = "cidr_block ipv6_cidr_block"
)

var awsRules = []ruleType{
	{
		types: "aws_security_group aws_default_security_group", at: "ingress", slot: securityGroup, owner: "id",
		peers: groupPeers, self: "self", protocol: "protocol", from: "from_port", to: "to_port",
	},
	{
		types: "aws_security_group aws_default_security_group", at: "egress", slot: securityGroup, owner: "id", outbound: always,
		peers: groupPeers, self: "self", protocol: "protocol", from: "from_port", to: "to_port",
	},
	{
		types: "aws_security_group_rule", slot: securityGroup, owner: "security_group_id", outbound: is("type", "egress"),
		peers: "cidr_blocks ipv6_cidr_blocks prefix_list_ids source_security_group_id", self: "self",
		protocol: "protocol", from: "from_port", to: "to_port",
	},
	{
		types: "aws_vpc_security_group_ingress_rule", slot: securityGroup, owner: "security_group_id",
		peers: rulePeers, protocol: "ip_protocol", from: "from_port", to: "to_port",
	},
	{
		types: "aws_vpc_security_group_egress_rule", slot: securityGroup, owner: "security_group_id", outbound: always,
		peers: rulePeers, protocol: "ip_protocol", from: "from_port", to: "to_port",
	},
	{
		types: "aws_network_acl aws_default_network_acl", at: "ingress", slot: networkACL, owner: "id", usualIfNew: true,
		denies: is("action", "deny"), priority: "rule_no", peers: aclPeers, protocol: "protocol", from: "from_port", to: "to_port",
	},
	{
		types: "aws_network_acl aws_default_network_acl", at: "egress", slot: networkACL, owner: "id", usualIfNew: true, outbound: always,
		denies: is("action", "deny"), priority: "rule_no", peers: aclPeers, protocol: "protocol", from: "from_port", to: "to_port",
	},
	{
		types: "aws_network_acl_rule", slot: networkACL, owner: "network_acl_id", usualIfNew: true, outbound: is("egress", "true"),
		denies: is("rule_action", "deny"), peers: aclPeers, protocol: "protocol", from: "from_port", to: "to_port",
	},
	{
		types: "aws_route", slot: routeTable, owner: "route_table_id", manner: routed, usualIfNew: true,
		gateway: "gateway_id", peers: "destination_cidr_block destination_ipv6_cidr_block",
	},
	{
		types: "aws_route_table aws_default_route_table", at: "route", slot: routeTable, owner: "id default_route_table_id",
		manner: routed, usualIfNew: true, gateway: "gateway_id", peers: aclPeers,
	},
	{
		types: "aws_lightsail_instance_public_ports", at: "port_info", slot: "instance", owner: "instance_name",
		peers: "cidrs ipv6_cidrs", noPeerIsAnyone: true, protocol: "protocol", from: "from_port", to: "to_port",
	},
}

const (
	googleSources = "source_ranges source_tags source_service_accounts"
	googleTargets = "target_tags target_service_accounts"
)

var googleRules = []ruleType{
	{
		types: "google_compute_firewall", at: "allow", slot: "network", owner: "network", off: is("disabled", "true"),
		outbound: is("direction", "egress"), peers: googleSources, outboundPeers: "destination_ranges", noPeerIsAnyone: true,
		targets: googleTargets, protocol: "protocol", ports: "ports",
	},
	{
		types: "google_compute_firewall", at: "deny", slot: "network", owner: "network", off: is("disabled", "true"), denies: always,
		outbound: is("direction", "egress"), peers: googleSources, outboundPeers: "destination_ranges", noPeerIsAnyone: true,
		targets: googleTargets, protocol: "protocol", ports: "ports",
	},
	{
		types: "google_compute_*firewall_policy_rule", at: "match.layer4_configs", slot: "firewall policy", owner: "firewall_policy",
		off: is("disabled", "true"), unless: is("action", "goto_next"), denies: is("action", "deny"), outbound: is("direction", "egress"),
		peers: "src_ip_ranges src_address_groups src_fqdns src_region_codes src_secure_tags.name", outboundPeers: "dest_ip_ranges dest_fqdns",
		targets: "target_service_accounts target_secure_tags.name", protocol: "ip_protocol", ports: "ports",
	},
}

const (
	azureSources      = "source_address_prefix source_address_prefixes source_application_security_group_ids"
	azureDestinations = "destination_address_prefix destination_address_prefixes destination_application_security_group_ids"
	azurePorts        = "destination_port_range destination_port_ranges"
)

var azureRules = []ruleType{
	{
		types: "azurerm_network_security_group", at: "security_rule", slot: securityGroup, owner: "name", hasAzureDefaults: true,
		outbound: is("direction", "outbound"), denies: is("access", "deny"), priority: "priority",
		peers: azureSources, outboundPeers: azureDestinations, targets: azureDestinations, protocol: "protocol", ports: azurePorts,
	},
	{
		types: "azurerm_network_security_rule", slot: securityGroup, owner: "network_security_group_name",
		outbound: is("direction", "outbound"), denies: is("access", "deny"),
		peers: azureSources, outboundPeers: azureDestinations, targets: azureDestinations, protocol: "protocol", ports: azurePorts,
	},
	{
		types: "azurerm_network_manager_admin_rule", slot: "rule collection", owner: "admin_rule_collection_id",
		unless:   is("action", "allow"), // it leaves the decision to the security groups, which AlwaysAllow does not
		outbound: is("direction", "outbound"), denies: is("action", "deny"), noPeerIsAnyone: true,
		peers: "source.address_prefix", outboundPeers: "destination.address_prefix", targets: "destination.address_prefix",
		protocol: "protocol", ports: "destination_port_ranges",
	},
	azureNAT("azurerm_firewall_nat_rule_collection", "rule", "azure_firewall_name"),
	azureNAT("azurerm_firewall_policy_rule_collection_group", "nat_rule_collection.rule", "firewall_policy_id"),
	azureEgress("azurerm_firewall_network_rule_collection", "rule", "azure_firewall_name"),
	azureEgress("azurerm_firewall_policy_rule_collection_group", "network_rule_collection.rule", "firewall_policy_id"),
}

// azureNAT is for the only rules of an Azure Firewall that let the internet in.
func azureNAT(types, at, owner string) ruleType {
	return ruleType{
		types: types, at: at, slot: "firewall", owner: owner, denies: is("action", "deny"), priority: "priority",
		peers: "source_addresses source_ip_groups", targets: "destination_address destination_addresses destination_fqdns destination_ip_groups",
		protocol: "protocols", ports: "destination_ports",
	}
}

// azureEgress is for its network rules, whose sources are in the networks behind it.
func azureEgress(types, at, owner string) ruleType {
	t := azureNAT(types, at, owner)
	t.outbound = always
	t.outboundPeers = t.targets
	t.outboundTargets = t.peers
	return t
}

// azureVaults are the types that have network_acls.
const azureVaults = "azurerm_key_vault azurerm_key_vault_managed_hardware_security_module azurerm_cognitive_account azurerm_ai_services"

// allowLists name who may reach a service, on whichever port it has.
var allowLists = []ruleType{
	{
		types: "aws_eks_cluster", at: "vpc_config", manner: admitted, slot: "endpoint",
		off: is("endpoint_public_access", "false"), peers: "public_access_cidrs", defaultIsAnyone: true,
	},
	{types: "google_sql_database_instance", at: "settings.ip_configuration.authorized_networks", manner: admitted, slot: "instance", peers: "value"},
	{
		types: "google_container_cluster", at: "master_authorized_networks_config.cidr_blocks", manner: admitted, slot: "endpoint",
		peers: "cidr_block", unlimited: is("master_authorized_networks_config"),
	},
	{
		types: "azurerm_*sql*_firewall_rule azurerm_mariadb_firewall_rule azurerm_synapse_firewall_rule azurerm_mongo_cluster_firewall_rule",
		slot:  "server", owner: "server_id server_name cluster_id synapse_workspace_id mongo_cluster_id",
		manner: admitted, peers: "start_ip_address", lastPeer: "end_ip_address",
	},
	{types: "azurerm_redis_firewall_rule", slot: "server", owner: "redis_cache_name", manner: admitted, peers: "start_ip", lastPeer: "end_ip"},
	{
		types: "azurerm_storage_account", at: "network_rules", manner: admitted, slot: "account", owner: "id",
		peers: "ip_rules", unlimited: is("network_rules.default_action", "allow"),
	},
	{
		types: "azurerm_storage_account_network_rules", manner: admitted, slot: "account", owner: "storage_account_id",
		peers: "ip_rules", unlimited: is("default_action", "allow"),
	},
	{
		types: azureVaults, at: "network_acls", manner: admitted, slot: "account",
		peers: "ip_rules", unlimited: is("network_acls.default_action", "allow"),
	},
	{
		types: "azurerm_kubernetes_cluster", at: "api_server_access_profile", manner: admitted, slot: "endpoint",
		off: is("private_cluster_enabled", "true"), peers: "authorized_ip_ranges", noPeerIsAnyone: true,
	},
}
