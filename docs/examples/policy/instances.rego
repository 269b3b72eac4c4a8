# No machine is created or resized beyond settings.instance_sizes. An entry is
# a size of any family, such as large, or one whole type, such as r6g.8xlarge.
package main

import rego.v1

default instance_sizes := ["nano", "micro", "small", "medium", "large", "xlarge", "2xlarge", "serverless"]

instance_sizes := data.settings.instance_sizes

instance_attributes := {
	"aws_db_instance": "instance_class",
	"aws_eks_node_group": "instance_types",
	"aws_elasticache_cluster": "node_type",
	"aws_elasticache_replication_group": "node_type",
	"aws_instance": "instance_type",
	"aws_launch_configuration": "instance_type",
	"aws_launch_template": "instance_type",
	"aws_rds_cluster_instance": "instance_class",
	"aws_spot_instance_request": "instance_type",
}

deny_instance_size contains {"msg": msg, "address": resource.address} if {
	some resource in input.resource_changes
	resource.mode == "managed"
	attribute := instance_attributes[resource.type]
	some type in instance_types(resource.change.after[attribute])
	not instance_keeps(resource.change, attribute, type)
	not type in instance_sizes
	not regex.replace(type, `^.*\.`, "") in instance_sizes
	msg := sprintf("the instance type %s is not allowed; use one of the sizes %s", [type, concat(", ", instance_sizes)])
}

warn_instance_size contains {"msg": msg, "address": resource.address} if {
	some resource in input.resource_changes
	resource.mode == "managed"
	resource.change.after_unknown[instance_attributes[resource.type]] in {true, [true]}
	msg := "the instance type is not known until apply, so it was not checked"
}

instance_types(value) := {type | walk(value, [_, type]); is_string(type); type != ""}

instance_keeps(change, attribute, type) if {
	not "create" in change.actions
	type in instance_types(change.before[attribute])
}
