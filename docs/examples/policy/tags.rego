# Whatever is created or updated and can be tagged has settings.required_tags,
# its own or the provider's default tags. An Expiry is a date or "never".
package main

import rego.v1

default required_tags := ["Owner", "Expiry"]

required_tags := data.settings.required_tags

deny_required_tags contains {"msg": msg, "address": resource.address} if {
	some resource in tags_resources
	not tags_may_come_later(resource.change)
	msg := sprintf("missing tags: %s; add them to tags or to the provider's default_tags", [tags_missing(resource.change)])
}

warn_required_tags contains {"msg": msg, "address": resource.address} if {
	some resource in tags_resources
	tags_may_come_later(resource.change)
	msg := sprintf("the tags are not known until apply, so these were not found: %s", [tags_missing(resource.change)])
}

deny_expiry contains {"msg": msg, "address": resource.address} if {
	some resource in tags_resources
	expiry := tags_in(resource.change.after).Expiry
	not expiry in {"never", "", null}
	not tags_is_date(expiry)
	msg := "the tag Expiry is not a date; write it as 2030-12-31, or as never"
}

warn_expiry contains {"msg": msg, "address": resource.address} if {
	some resource in tags_resources
	expiry := tags_in(resource.change.after).Expiry
	tags_is_date(expiry)
	expiry < time.format([time.now_ns(), "UTC", "2006-01-02"])
	msg := sprintf("expired on %s; destroy it, or move the tag Expiry", [expiry])
}

# Only the types that can be tagged have tags_all.
tags_resources contains resource if {
	some resource in input.resource_changes
	resource.mode == "managed"
	some action in resource.change.actions
	action in {"create", "update"}
	some side in [resource.change.after, resource.change.after_unknown]
	"tags_all" in object.keys(side)
}

# Of the mask of unknown values, this gives true for each tag whose value is unknown.
tags_in(values) := object.union_n([tags | some field in ["tags_all", "tags"]; tags := values[field]; is_object(tags)])

tags_missing(change) := concat(", ", missing) if {
	known := tags_in(change.after)
	unknown := tags_in(change.after_unknown)
	missing := [tag |
		some tag in required_tags
		object.get(known, tag, null) in {null, ""}
		object.get(unknown, tag, false) != true
	]
	missing != []
}

tags_may_come_later(change) if change.after_unknown.tags == true

# A new resource with no tags at all has an unknown tags_all too, so that alone excuses nothing.
tags_may_come_later(change) if {
	change.after_unknown.tags_all == true
	input.configuration.provider_config[_].expressions.default_tags
}

# Only month and day are parsed, since time cannot hold a year such as 9999.
tags_is_date(text) if {
	regex.match(`^\d{4}-\d\d-\d\d$`, text)
	time.parse_ns("2006-01-02", concat("", ["2024", substring(text, 4, -1)]))
}
