package redact

import (
	"github.com/tfwarden/tfwarden/internal/value"
)

// nameKeys are where providers keep the name that an object has in their console, the likeliest first.
var nameKeys = []string{
	"identifier", "cluster_identifier", "function_name", "bucket", "name", "display_name", "family", "alarm_name", "domain_name",
	"replication_group_id", "dataset_id", "secret_id", "filename",
}

// maxName is the length of the longest name that is worth a place beside an address.
const maxName = 80

// ownName is the object's name as it is now, or else as it will be. It is "" if that has anything to hide.
func (r Redactor) ownName(before, after *value.Value) string {
	object := before
	if object.IsNull() {
		object = after
	}
	name := nameOf(object)
	if _, why := r.Secrets.ScrubValue(name); why != 0 || len(name) > maxName {
		return ""
	}
	return name
}

func nameOf(object *value.Value) string {
	for _, key := range nameKeys {
		if name := visible(object, key).Str(); name != "" {
			return name
		}
	}
	for _, holder := range []*value.Value{visible(visible(object, "manifest"), "metadata"), visible(object, "metadata").At(0)} {
		if name := visible(holder, "name").Str(); name != "" {
			return name
		}
	}
	return visible(visible(object, "tags"), "Name").Str()
}

func visible(object *value.Value, key string) *value.Value {
	if member := object.Get(key); !object.IsConcealed() && !member.IsConcealed() {
		return member
	}
	return nil
}
