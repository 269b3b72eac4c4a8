package access_test

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/access"
	"github.com/tfwarden/tfwarden/internal/value"
)

const canary = "canary"

// changesThatQuote each have a line with the canary in it.
func changesThatQuote() []change {
	passage := deniesIngress + `,"ingress":[{"from":[{"pod_selector":[{"match_labels":{"a":"canary"}}]}],"ports":[{"port":"canary"}]}]`
	return []change{
		create("kubernetes_job", deployment(`{"container":[`+secured(canary, `"capabilities":[{"add":["canary"]}]`)+`]}`)),
		create("kubernetes_service", `{"spec":[{"type":"LoadBalancer","load_balancer_source_ranges":["canary"],"external_ips":["canary"]}]}`),
		update("kubernetes_network_policy", networkPolicy(deniesIngress), networkPolicy(passage)),
		create("vault_policy", vaultPolicy(vaultRule(canary, canary))),
		update("vault_jwt_auth_backend_role", `{"bound_claims":{"a":"b"}}`, `{"bound_claims":{"a":"b,canary"}}`),
		create("postgresql_grant", `{"database":"canary","role":"canary","object_type":"table","privileges":["canary"]}`),
	}
}

func TestASecretIsNeverQuoted(t *testing.T) {
	for _, c := range changesThatQuote() {
		t.Run(c.resourceType, func(t *testing.T) {
			scrubbed := words(access.Widenings(c.read(t), func(text string) string { return strings.ReplaceAll(text, canary, "?") }))
			marked := c.read(t)
			marked.After.Walk(func(v *value.Value) bool {
				v.Hidden = strings.Contains(v.Text, canary)
				return true
			})
			for _, got := range []string{scrubbed, words(access.Widenings(marked, asItIs))} {
				if got == "" || strings.Contains(got, canary) {
					t.Errorf("got %q", got)
				}
			}
		})
	}
}

func TestAnOddValueAnywhereIsReadWithoutAPanic(t *testing.T) {
	oddValues := []value.Value{
		{Kind: value.Null},
		{Kind: value.Unknown},
		{Kind: value.String},
		{Kind: value.Object},
		{Kind: value.List},
		{Kind: value.List, Items: []value.Value{{Kind: value.Null}}},
		{Kind: value.List, Items: []value.Value{{Kind: value.Unknown}}},
	}
	for _, c := range changesThatQuote() {
		read := c.read(t)
		read.After.Walk(func(v *value.Value) bool {
			usual := *v
			for _, odd := range oddValues {
				*v = odd
				v.Key = usual.Key
				access.Widenings(read, asItIs)
			}
			*v = usual
			return true
		})
	}
}
