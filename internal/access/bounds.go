package access

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// boundType has attributes that each limit who may use a resource, unless they are empty.
type boundType struct {
	types string
	lists string
	// maps have a bound under each key, with commas between its values.
	maps string
	// withholds says that the values are what is kept out.
	withholds bool
}

var boundTypes = []boundType{
	{types: "vault_*_auth_backend vault_*_auth_backend_role", lists: "token_bound_cidrs"},
	{types: "vault_approle_auth_backend_role", lists: "secret_id_bound_cidrs"},
	{types: "vault_approle_auth_backend_role_secret_id", lists: "cidr_list token_bound_cidrs"},
	{types: "vault_kubernetes_auth_backend_role", lists: "bound_service_account_names bound_service_account_namespaces audience"},
	{types: "vault_jwt_auth_backend", lists: "bound_issuer"},
	{types: "vault_jwt_auth_backend_role", lists: "bound_audiences bound_subject", maps: "bound_claims"},
	{types: "vault_saml_auth_backend_role", lists: "bound_subjects", maps: "bound_attributes"},
	{types: "vault_cert_auth_backend_role", lists: "allowed_names allowed_common_names allowed_dns_sans allowed_email_sans allowed_uri_sans"},
	{
		types: "vault_aws_auth_backend_role",
		lists: `bound_account_ids bound_ami_ids bound_ec2_instance_ids bound_iam_instance_profile_arns bound_iam_principal_arns
			bound_iam_role_arns bound_regions bound_subnet_ids bound_vpc_ids`,
	},
	{
		types: "vault_azure_auth_backend_role",
		lists: "bound_group_ids bound_locations bound_resource_groups bound_scale_sets bound_service_principal_ids bound_subscription_ids",
	},
	{types: "vault_gcp_auth_backend_role", lists: "bound_instance_groups bound_projects bound_regions bound_service_accounts bound_zones"},
	{types: "vault_token_auth_backend_role", lists: "disallowed_policies disallowed_policies_glob", withholds: true},

	{types: "google_*organization_policy", lists: "list_policy.deny.values", withholds: true},
	{types: "google_access_context_manager_service_perimeter", lists: "status.restricted_services", withholds: true},
}

func boundPostures() []postureType {
	var rows []postureType
	for _, t := range boundTypes {
		rows = append(rows, postureType{types: t.types, judge: judgeOf(t.read, t.compare)})
	}
	return rows
}

// bounds has the values of each that is set, by its name.
type bounds struct {
	names  []term
	values map[string][]term
}

func (b *bounds) add(name term, values []term) {
	if len(values) > 0 {
		b.names = append(b.names, name)
		b.values[name.key] = values
	}
}

func (t boundType) read(resource place) *bounds {
	b := &bounds{values: map[string][]term{}}
	for attribute := range strings.FieldsSeq(t.lists) {
		b.add(literal(attribute), resource.terms(attribute))
	}
	for attribute := range strings.FieldsSeq(t.maps) {
		if resource.value.Get(attribute).Is(value.Unknown) {
			b.add(literal(attribute), resource.terms(attribute))
			continue
		}
		for _, member := range resource.members(attribute) {
			b.add(joined(".", literal(attribute), member.name()), splitAtCommas(member.term()))
		}
	}
	return b
}

func (t boundType) compare(w wording, before, after *bounds) []result.Widening {
	if before == nil || after == nil {
		return nil
	}
	var widenings []result.Widening
	for _, name := range before.names {
		attribute, _, _ := strings.Cut(name.key, ".")
		old := before.values[name.key]
		now := slices.Concat(after.values[name.key], filter(after.values[attribute], term.isUnknown))
		if slices.ContainsFunc(now, term.isUnknown) {
			widenings = append(widenings, becomesUnknown(attribute))
		}
		if text := t.loosening(w, name, old, now); text != "" {
			widenings = append(widenings, line(private, text))
		}
	}
	return widenings
}

// loosening is "" if the bound keeps out as much as it did.
func (t boundType) loosening(w wording, name term, old, now []term) string {
	bound := w.terms([]term{name}, "")
	switch {
	case t.withholds && slices.ContainsFunc(now, term.isUnknown):
		return ""
	case t.withholds:
		if dropped := uncoveredTerms(old, now, boundIncludes); len(dropped) > 0 {
			return "drops " + w.terms(dropped, "") + " from " + bound
		}
		return ""
	case slices.ContainsFunc(old, func(t term) bool { return t.key == everything.key }):
		return ""
	case len(now) == 0:
		return "is no longer limited by " + bound
	}
	return after("widens "+bound+" to ", w.terms(uncoveredTerms(now, old, boundIncludes), ""))
}

func boundIncludes(broad, narrow string) bool {
	isRange := peerOf(literal(narrow)).prefix.IsValid()
	return address.Glob(broad, narrow) || isRange && rangeIncludes(broad, narrow)
}
