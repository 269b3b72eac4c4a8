# Nothing is created or updated outside settings.allowed_regions.
package main

import rego.v1

default allowed_regions := ["us-east-1", "us-east-2", "us-west-2", "eu-west-1", "eu-central-1"]

allowed_regions := data.settings.allowed_regions

# From version 6 of the AWS provider on, every regional resource names its region.
deny_region contains {"msg": msg, "address": resource.address} if {
	some resource in region_resources
	msg := region_problem(resource.change.after.region)
}

# Before that only the provider does, and the plan shows a constant or a variable of the root.
deny_region contains {"msg": sprintf("provider %s: %s", [key, region_problem(region)])} if {
	count(region_resources) > 0
	some key, provider in input.configuration.provider_config
	provider.name == "aws"
	region := region_of(provider)
}

region_resources contains resource if {
	some resource in input.resource_changes
	resource.mode == "managed"
	startswith(resource.type, "aws_")
	some action in resource.change.actions
	action in {"create", "update"}
}

region_of(provider) := provider.expressions.region.constant_value

region_of(provider) := input.variables[trim_prefix(reference, "var.")].value if {
	not provider.module_address
	[reference] := provider.expressions.region.references
}

region_problem(region) := msg if {
	regex.match(`^[a-z]+(-[a-z]+)+-\d+$`, region)
	not region in allowed_regions
	msg := sprintf("the region %s is not allowed; use one of %s", [region, concat(", ", allowed_regions)])
}
