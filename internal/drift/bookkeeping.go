package drift

import (
	"strings"

	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/value"
)

// bookkeeping is what a service writes down about an object by itself. It moves with any edit, or with none.
var bookkeeping = []struct {
	types, except patterns
	paths         string // with spaces between them, and no indexes
	unless        string // an attribute that is true where they do count
}{
	// The etag of a stored file is the digest of its content.
	{types: "*", except: "*_object *_blob *_file", paths: "etag e_tag"},
	{types: "*", paths: `resource_version revision_id update_token lock_token
		last_modified last_modified_date last_modified_time last_modified_at last_updated last_updated_date last_updated_time
		last_updated_at last_updated_timestamp last_update_time last_update_timestamp update_time updated updated_at updated_date
		updated_on modified_on last_used_date last_accessed_date`},

	{types: "kubernetes_*", paths: "metadata.resource_version metadata.generation status"},
	{types: "kubernetes_manifest", paths: `object.metadata.resourceVersion object.metadata.generation object.metadata.managedFields
		object.status object.metadata.annotations["deployment.kubernetes.io/revision"]
		object.metadata.annotations["deprecated.daemonset.template.generation"]`},

	{types: "aws_*", paths: `attachment_count latest_restorable_time number_of_associations number_of_mount_targets size_in_bytes
		recovery_points available_ip_address_count resource_record_set_count rule_count role_last_used estimated_number_of_users
		in_progress_validation_batches registered_container_instances_count`},
	// Of a value that is write-only, the version is all that shows an edit.
	{types: "aws_ssm_parameter", paths: "version", unless: "has_value_wo"},
	{types: "aws_instance aws_eip", paths: "private_dns public_dns"}, // they spell the addresses

	{types: "*", except: "azurerm_*", paths: "generation metageneration observed_generation"}, // Azure's is a model
	{types: "google_*", paths: `fingerprint label_fingerprint metadata_fingerprint tags_fingerprint settings.version
		num_bytes num_long_term_bytes num_rows`},
	{types: "azurerm_*", paths: "earliest_restore_date number_of_record_sets"},
	{types: "github_repository", paths: "pushed_at"},
	{types: "vault_*", paths: "lease_start_time"},
}

type bookkeepingPath struct {
	path   value.Path
	unless string
}

var bookkeepingOfType = memo.Func(func(resourceType string) []bookkeepingPath {
	var paths []bookkeepingPath
	for _, row := range bookkeeping {
		if !row.types.match(resourceType) || row.except.match(resourceType) {
			continue
		}
		for text := range strings.FieldsSeq(row.paths) {
			path, _ := value.ParsePath(text) // a test parses them all
			paths = append(paths, bookkeepingPath{path: path, unless: row.unless})
		}
	}
	return paths
})

// bookkeepingOf returns the paths for a resource.
func bookkeepingOf(resourceType string, values *value.Value) []value.Path {
	var paths []value.Path
	for _, known := range bookkeepingOfType(resourceType) {
		if known.unless == "" || values.Get(known.unless).Str() != "true" {
			paths = append(paths, known.path)
		}
	}
	return paths
}
