package redact

import (
	"regexp"

	"github.com/tfwarden/tfwarden/internal/value"
)

// nameKeys are where most types keep the name that an object has in their console, the likeliest first.
var nameKeys = []string{"name", "display_name"}

// nameKeyOfType has the types that keep it elsewhere. On any other type, such a key names the parent or a setting.
var nameKeyOfType = map[string]string{
	"aws_acm_certificate":                   "domain_name",
	"aws_api_gateway_domain_name":           "domain_name",
	"aws_apigatewayv2_domain_name":          "domain_name",
	"aws_cloudwatch_composite_alarm":        "alarm_name",
	"aws_cloudwatch_metric_alarm":           "alarm_name",
	"aws_db_instance":                       "identifier",
	"aws_docdb_cluster":                     "cluster_identifier",
	"aws_docdb_cluster_instance":            "identifier",
	"aws_ecs_task_definition":               "family",
	"aws_elasticache_cluster":               "cluster_id",
	"aws_elasticache_replication_group":     "replication_group_id",
	"aws_elasticsearch_domain":              "domain_name",
	"aws_lambda_function":                   "function_name",
	"aws_neptune_cluster":                   "cluster_identifier",
	"aws_neptune_cluster_instance":          "identifier",
	"aws_opensearch_domain":                 "domain_name",
	"aws_rds_cluster":                       "cluster_identifier",
	"aws_rds_cluster_instance":              "identifier",
	"aws_redshift_cluster":                  "cluster_identifier",
	"aws_s3_bucket":                         "bucket",
	"aws_s3_bucket_object":                  "key",
	"aws_s3_directory_bucket":               "bucket",
	"aws_s3_object":                         "key",
	"google_bigquery_dataset":               "dataset_id",
	"google_bigquery_table":                 "table_id",
	"google_folder":                         "display_name",
	"google_secret_manager_regional_secret": "secret_id",
	"google_secret_manager_secret":          "secret_id",
	"google_service_account":                "account_id",
	"local_file":                            "filename",
	"local_sensitive_file":                  "filename",
}

// partOfAnother matches the types that manage a part of another object, and give that one's name as theirs.
var partOfAnother = regexp.MustCompile(
	`^google_.*_iam_(binding|member|policy)$|^kubernetes_(annotations|env|labels|node_taint|.*_v1_data)$`)

// maxName is the length of the longest name that is worth a place beside an address.
const maxName = 80

// ownName is the object's name as it is now, or else as it will be. It is "" if that has anything to hide.
func (r Redactor) ownName(resourceType string, before, after *value.Value) string {
	object := before
	if object.IsNull() {
		object = after
	}
	name := nameOf(resourceType, object)
	if _, why := r.Secrets.ScrubValue(name); why != 0 || len(name) > maxName {
		return ""
	}
	return name
}

func nameOf(resourceType string, object *value.Value) string {
	if partOfAnother.MatchString(resourceType) {
		return ""
	}
	if key, isListed := nameKeyOfType[resourceType]; isListed {
		return visible(object, key).Str()
	}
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
