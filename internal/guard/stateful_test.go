package guard

import "testing"

func TestHoldsData(t *testing.T) {
	for resourceType, want := range map[string]bool{
		"aws_kms_replica_key":                   true,
		"azurerm_cosmosdb_gremlin_graph":        true,
		"google_healthcare_fhir_store":          true,
		"kubernetes_persistent_volume_claim_v1": true,
		"postgresql_schema":                     true,
		"vault_kv_secret_v2":                    true,
		"postgresql_grant":                      false,
		"vault_policy":                          false,
	} {
		if got := holdsData(resourceType); got != want {
			t.Errorf("%s: got %t", resourceType, got)
		}
	}
}
