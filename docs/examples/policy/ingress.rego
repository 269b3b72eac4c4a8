# No security group lets everyone in, except on settings.public_ports.
package main

import rego.v1

default public_ports := []

public_ports := data.settings.public_ports

deny_open_ingress contains {"msg": msg, "address": resource.address} if {
	some resource in input.resource_changes
	resource.mode == "managed"
	some rule in ingress_rules(resource.type, resource.change.after)
	some cidr in ingress_sources(rule)
	endswith(cidr, "/0")
	not ingress_is_public_port(rule)
	msg := sprintf("ingress from %s is open to everyone on %s; narrow the range", [cidr, ingress_ports(rule)])
}

warn_open_ingress contains {"msg": msg, "address": resource.address} if {
	some resource in input.resource_changes
	resource.mode == "managed"

	# The mask has the shape of the values, but lacks the rule's type.
	unknown := object.union(resource.change.after_unknown, object.filter(resource.change.after, ["type"]))
	some rule in ingress_rules(resource.type, unknown)
	true in ingress_sources(rule)
	msg := "an ingress range is not known until apply, so it was not checked"
}

ingress_rules(type, values) := values.ingress if type in {"aws_security_group", "aws_default_security_group"}

ingress_rules("aws_security_group_rule", values) := [values] if values.type == "ingress"

ingress_rules("aws_vpc_security_group_ingress_rule", values) := [values]

ingress_sources(rule) := lists | singles if {
	fields := object.filter(rule, ["cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4", "cidr_ipv6"])
	lists := {cidr | some field in fields; some cidr in field}
	singles := {field | some field in fields; not is_array(field)}
}

ingress_is_public_port(rule) if {
	ingress_has_ports(rule)
	rule.from_port == rule.to_port
	rule.from_port in public_ports
}

# Any other protocol ignores the ports, or reads them as ICMP types.
ingress_has_ports(rule) if {
	some protocol in object.filter(rule, ["protocol", "ip_protocol"])
	lower(protocol) in {"tcp", "udp", "6", "17"}
}

ingress_ports(rule) := sprintf("port %v", [rule.from_port]) if {
	ingress_has_ports(rule)
	rule.from_port == rule.to_port
} else := sprintf("ports %v-%v", [rule.from_port, rule.to_port]) if {
	ingress_has_ports(rule)
} else := "a whole protocol"
