# No S3 bucket is public, except through the resources in settings.public_buckets.
package main

import rego.v1

default public_buckets := []

public_buckets := data.settings.public_buckets

deny_public_bucket contains {"msg": msg, "address": resource.address} if {
	some resource in bucket_resources
	some msg in bucket_exposures(resource.change.after)
}

deny_public_bucket contains {"msg": msg, "address": resource.address} if {
	some resource in bucket_resources
	endswith(resource.type, "_public_access_block")
	some setting in ["block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"]
	resource.change.after[setting] in {false, null}
	msg := sprintf("%s is off; set it to true", [setting])
}

warn_public_bucket contains {"msg": msg, "address": resource.address} if {
	some resource in bucket_resources
	resource.type == "aws_s3_bucket_policy"
	resource.change.after_unknown.policy == true
	msg := "the bucket policy is not known until apply, so it was not checked"
}

bucket_resources contains resource if {
	some resource in input.resource_changes
	resource.type in {
		"aws_s3_bucket", "aws_s3_bucket_acl", "aws_s3_bucket_policy",
		"aws_s3_bucket_public_access_block", "aws_s3_account_public_access_block",
	}
	resource.mode == "managed"
	not resource.address in public_buckets
}

bucket_exposures(values) := (acls | grants) | policies if {
	acls := {sprintf("the ACL %s makes the bucket public; use private", [values.acl]) |
		values.acl in {"public-read", "public-read-write", "authenticated-read"}
	}
	grants := {"a grant to all users makes the bucket public; remove it" |
		some uri in bucket_grantees(values)
		regex.match(`/global/(All|Authenticated)Users$`, uri)
	}
	policies := {"the bucket policy allows everyone without a condition; name the principals" |
		some statement in bucket_list(json.unmarshal(values.policy).Statement)
		statement.Effect == "Allow"
		bucket_names_everyone(statement)
		object.get(statement, "Condition", {}) == {}
	}
}

bucket_names_everyone(statement) if statement.Principal == "*"

bucket_names_everyone(statement) if "*" in bucket_list(statement.Principal.AWS)

bucket_names_everyone(statement) if statement.NotPrincipal

# IAM lets one item stand for a list of one.
bucket_list(value) := value if {
	is_array(value)
} else := [value]

bucket_grantees(values) := inline | separate if {
	inline := {uri | uri := values.grant[_].uri}
	separate := {uri | uri := values.access_control_policy[_].grant[_].grantee[_].uri}
}
