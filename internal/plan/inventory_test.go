package plan

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func stateOf(t *testing.T, lineage, resourceType, attributes string) Inventory {
	t.Helper()
	const file = `{"lineage":%q,"resources":[{"mode":"managed","type":%q,"name":"a","instances":[{"attributes":%s}]}]}`
	inventory, err := ReadInventory(fmt.Appendf(nil, file, lineage, resourceType, attributes))
	if err != nil {
		t.Fatal(err)
	}
	return inventory
}

func TestAnObjectThatCannotRepeatShowsACopy(t *testing.T) {
	for resourceType, attributes := range map[string]string{
		"aws_iam_role":            `{"id":"deploy","name":"deploy","arn":"arn:aws:iam::123456789012:role/deploy"}`,
		"aws_route53_record":      `{"id":"Z04812345ABCDEF_www_A","name":"www","zone_id":"Z04812345ABCDEF"}`,
		"azurerm_resource_group":  `{"id":"/subscriptions/s/resourceGroups/web","name":"web"}`,
		"google_pubsub_topic":     `{"id":"projects/shop/topics/orders","name":"orders","project":"shop"}`,
		"google_storage_bucket":   `{"id":"logs","name":"logs","self_link":"https://storage.example/b/logs"}`,
		"github_repository":       `{"id":"web","name":"web","node_id":"R_kgDOabc"}`,
		"kubernetes_namespace_v1": `{"id":"web","metadata":[{"name":"web","uid":"7"}]}`,
		"kubectl_manifest":        `{"id":"/api/v1/namespaces/web","live_uid":"7"}`,
		"helm_release":            `{"id":"api","metadata":{"first_deployed":1700000000}}`,
		"vault_mount":             `{"id":"kv","path":"kv","accessor":"kv_1"}`,
		"datadog_monitor":         `{"id":"148213377","name":"errors"}`,
		"null_resource":           `{"id":"5577006791947779410","triggers":null}`,
		"terraform_data":          `{"id":"34363586-a041-1e55-57b0-c1a9457f4d63","input":null}`,
		"random_pet":              `{"id":"wanted-gecko","length":2}`,
		"aws_s3tables_bucket":     `{"arn":"arn:aws:s3tables:eu-west-1:123456789012:bucket/a"}`,
	} {
		if stateOf(t, "new", resourceType, attributes).IsLookalikeOf(stateOf(t, "old", resourceType, attributes)) {
			t.Errorf("a copy of %s is taken for a lookalike", resourceType)
		}
	}
}

func TestNamesShowACopyOnlyInTheSameFile(t *testing.T) {
	for resourceType, attributes := range map[string]string{
		"postgresql_role":     `{"id":"reporting2024","name":"reporting2024"}`,
		"postgresql_grant":    `{"id":"reporting2024_shop_public_table","role":"reporting2024","database":"shop"}`,
		"vault_auth_role":     `{"id":"auth/kubernetes/role/api","role_name":"api"}`,
		"minio_s3_bucket":     `{"id":"uploads","arn":"arn:aws:s3:::uploads"}`,
		"opensearch_policy":   `{"id":"retain30d","policy_id":"retain30d"}`,
		"grafana_team":        `{"id":"1:14","name":"platform"}`,
		"local_file":          `{"id":"24b55fe81e9e7b11798d3a4e4677dd48ffc81559","content_sha1":"24b55fe81e9e7b11798d3a4e4677dd48ffc81559"}`,
		"random_password":     `{"id":"none"}`,
		"with_an_empty_arn":   `{"id":"a","arn":""}`,
		"without_an_id":       `{"name":"a"}`,
		"without_attributes":  `null`,
		"with_other_metadata": `{"id":"a","metadata":"text"}`,
	} {
		old := stateOf(t, "old", resourceType, attributes)
		if !stateOf(t, "new", resourceType, attributes).IsLookalikeOf(old) {
			t.Errorf("another %s of that name is taken for a copy", resourceType)
		}
		if stateOf(t, "old", resourceType, attributes).IsLookalikeOf(old) {
			t.Errorf("a copy of the file with %s is taken for a lookalike", resourceType)
		}
	}
}

func TestAStateThatWasSeededFromAnotherAndKeptPaceIsNoCopy(t *testing.T) {
	old := stateOf(t, "shared", "postgresql_role", `{"id":"reader","connection_limit":50}`)
	seeded := stateOf(t, "shared", "postgresql_role", `{"id":"reader","connection_limit":5}`)
	if !seeded.IsLookalikeOf(old) {
		t.Error("it is taken for the same file")
	}
}

func TestOutputsTellTwoFilesApartAndTheOrderOfChecksDoesNot(t *testing.T) {
	pulled := func(rest string) Inventory {
		const file = `{"lineage":"a","serial":3,%s,"resources":[
			{"mode":"managed","type":"a_role","name":"a","instances":[{"attributes":{"id":"reader","name":"reader"}}]}]}`
		inventory, err := ReadInventory(fmt.Appendf(nil, file, rest))
		testkit.NoError(t, err)
		return inventory
	}
	if pulled(`"check_results":["var.a","var.b"]`).IsLookalikeOf(pulled(`"check_results":["var.b","var.a"]`)) {
		t.Error("a copy of the file is taken for a lookalike")
	}
	if !pulled(`"outputs":{"host":{"value":"staging"}}`).IsLookalikeOf(pulled(`"outputs":{"host":{"value":"prod"}}`)) {
		t.Error("a state with another output is taken for a copy")
	}
}

func TestAnObjectWithoutAnIDIsKnownByItsARNToo(t *testing.T) {
	lacking := stateOf(t, "", "a_table", `{"arn":"account-2"}`).Lacking(stateOf(t, "", "a_table", `{"arn":"account-1"}`))
	if !slices.Equal(lacking, []string{"a_table.a"}) {
		t.Errorf("got %q", lacking)
	}
}
