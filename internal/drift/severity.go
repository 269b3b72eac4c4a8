package drift

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

var severities = []result.Severity{result.Low, result.Medium, result.High}

var (
	// accessTypes are the resource types whose purpose is access control.
	accessTypes = []string{
		"*_iam_*", "*security_group*", "*firewall*", "*_acl", "*_acl_*", "*public_access_block", "*_waf*",
		"aws_*_bucket_policy", "aws_*_queue_policy", "aws_*_topic_policy", "aws_*_key_policy", "aws_*_repository_policy",
		"aws_*_resource_policy", "aws_secretsmanager_secret_policy", "aws_lambda_permission", "aws_kms_grant",
		"aws_organizations_policy*", "aws_ssoadmin_*", "aws_eks_access_*", "aws_ec2_managed_prefix_list*",
		"google_compute_security_policy*", "google_*_access_control", "google_org_policy_*",
		"azurerm_role_*", "azurerm_network_security_*", "azurerm_*_access_policy", "azurerm_*_network_rules",
		"azuread_*", "kubernetes_role*", "kubernetes_cluster_role*", "kubernetes_network_policy*",
	}
	// grantAttributes say who may do what on an access-control type. Its other
	// attributes include etags and counters that change by themselves.
	grantAttributes = []string{
		"ingress", "egress", "rule", "rules", "entry", "allow", "deny", "source_ranges", "source_tags", "security_rule",
		"inline_policy", "managed_policy_arns", "assume_role_policy", "permissions_boundary", "policy_arn", "policy_data",
		"member", "members", "owners", "users", "groups", "roles", "role", "permissions", "subject", "role_ref",
		"cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4", "cidr_ipv6", "from_port", "to_port",
	}
	// accessAttributes control access on any type, at any depth.
	accessAttributes = []string{
		"acl", "grant", "access_policy", "access_policies", "security_groups", "security_group_ids",
		"vpc_security_group_ids", "publicly_accessible", "public_access_cidrs", "endpoint_public_access",
		"iam_instance_profile", "authorized_networks", "master_authorized_networks_config", "public_access_prevention",
		"network_rules", "network_acls", "ip_rules", "ip_restriction", "authorized_ip_ranges",
		"public_network_access_enabled", "allow_nested_items_to_be_public",
	}
	cosmeticAttributes = []string{
		"tags", "tags_all", "labels", "effective_labels", "terraform_labels", "user_labels", "resource_labels",
		"label_fingerprint", "description",
	}
)

func isAccessType(resourceType string) bool {
	return slices.ContainsFunc(accessTypes, func(pattern string) bool { return address.Glob(pattern, resourceType) })
}

// controlsAccess reports whether the attribute at path grants or denies access.
func controlsAccess(resourceType string, path value.Path) bool {
	if len(path) == 0 || isCosmetic(resourceType, path) {
		return false
	}
	top := path[0].Key
	if top == "policy" || passesThrough(path, accessAttributes) {
		return true
	}
	return slices.Contains(grantAttributes, top) && isAccessType(resourceType)
}

func isCosmetic(resourceType string, path value.Path) bool {
	// The tags of a Google instance select the firewall rules that apply to it.
	if len(path) > 0 && path[0].Key == "tags" && strings.HasPrefix(resourceType, "google_compute_instance") {
		return false
	}
	return passesThrough(path, cosmeticAttributes)
}

func passesThrough(path value.Path, names []string) bool {
	return slices.ContainsFunc(path, func(s value.Step) bool { return slices.Contains(names, s.Key) })
}

// severity is high for access control and for deletions, low for what is only
// cosmetic, and else medium.
func severity(resourceType string, f *result.Finding, leaves []diff.Leaf) (s result.Severity, access bool) {
	cosmetic := len(leaves) > 0
	for _, leaf := range leaves {
		cosmetic = cosmetic && isCosmetic(resourceType, leaf.Path)
		access = access || controlsAccess(resourceType, leaf.Path)
	}
	if !access && !cosmetic {
		access = isAccessType(resourceType)
	}
	switch {
	case access, f.Class == result.DeletedOutside, f.Action != "" && f.Action.Destroys():
		return result.High, access
	case cosmetic:
		return result.Low, false
	}
	return result.Medium, false
}
