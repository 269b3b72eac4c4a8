package redact

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestAnObjectGoesByItsOwnNameOrByNone(t *testing.T) {
	for _, c := range []struct{ resourceType, object, mask, want string }{
		{"aws_s3_bucket", `{"bucket":"data"}`, "", "data"},
		{"aws_s3_object", `{"bucket":"data","key":"a/b"}`, "", "a/b"},
		{"aws_s3_object", `{"bucket":"data","key":"a/b"}`, `{"key":true}`, ""},
		{"aws_s3_bucket_policy", `{"bucket":"data"}`, "", ""},
		{"aws_lambda_function", `{"function_name":"f"}`, "", "f"},
		{"aws_lambda_alias", `{"function_name":"f","name":"live"}`, "", "live"},
		{"aws_lambda_permission", `{"function_name":"f"}`, "", ""},
		{"aws_db_instance", `{"identifier":"orders","name":"schema"}`, "", "orders"},
		{"aws_db_instance", `{"identifier":null,"name":"schema"}`, "", ""},
		{"aws_rds_cluster_instance", `{"cluster_identifier":"c","identifier":null}`, "", ""},
		{"aws_vpc_dhcp_options", `{"domain_name":"example.internal","tags":{"Name":"main"}}`, "", "main"},
		{"aws_ec2_tag", `{"key":"team"}`, "", ""},
		{"google_bigquery_dataset", `{"dataset_id":"analytics"}`, "", "analytics"},
		{"google_bigquery_table", `{"dataset_id":"analytics","table_id":"tmp"}`, "", "tmp"},
		{"google_cloud_run_v2_service_iam_member", `{"name":"api"}`, "", ""},
		{"kubernetes_config_map_v1", `{"metadata":[{"name":"aws-auth"}]}`, "", "aws-auth"},
		{"kubernetes_config_map_v1_data", `{"metadata":[{"name":"aws-auth"}]}`, "", ""},
	} {
		deleted := testkit.Change{Address: c.resourceType + ".x", Actions: "delete", Before: c.object, BeforeMask: c.mask}
		root := redactPlanJSON(t, testkit.PlanOf([]testkit.Change{deleted}))
		if got := root.Changes[0].Name; got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.resourceType, c.object, got, c.want)
		}
	}
}
