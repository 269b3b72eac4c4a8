package access

import (
	"path"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// Azure ignores the case of roles, actions and scopes, so their keys are in lower case.

var (
	azureRole = &dialect{
		allows: "grants {what}{ on }{ to }", what: "a role", isAdmin: isAzureAdmin,
		includes: ranked("owner > contributor > reader", "storage blob data owner > storage blob data contributor > storage blob data reader"),
	}
	azureCustomRole  = &dialect{allows: "allows {what}{ on }", what: "a permission", isAdmin: isAzureCustomAdmin}
	azureServiceRole = &dialect{allows: "grants {what}{ on }{ to }", what: "a role"}
	azureKey         = &dialect{allows: "lets whoever has its key {what}", what: "do something", includes: ranked("manage > *")}
	azureServerAdmin = &dialect{allows: "makes {what} an administrator of the server", what: "a principal"}
	azureFederation  = &dialect{allows: "trusts {what} from {who}{ on }", what: "a subject"}
	azureDataRole    = &dialect{allows: "allows data access: {what}{ on }", what: "a permission", isAdmin: isLikeContributor}
)

// azureRoleNames are those of the built-in roles that matter here, by their ids.
var azureRoleNames = map[string]string{
	"8e3af657-a8ff-443c-a75c-2fe8c4bcb635": "Owner",
	"b24988ac-6180-42a0-ab88-20f7382dd24c": "Contributor",
	"acdd72a7-3385-48ef-bd42-f606fba81ae7": "Reader",
	"18d7d88d-d35e-4fb5-a5c3-7773c20a72d9": "User Access Administrator",
	"f58310d9-a9f6-439a-9e8d-f62e7b41a168": "Role Based Access Control Administrator",
}

var azureBindings = []bindingType{
	{
		types: "azurerm_role_assignment azurerm_pim_*_role_assignment", dialect: azureRole,
		who: "principal_id", what: "role_definition_name role_definition_id", on: "scope", limits: "condition", keys: withAzureRole,
	},
	{
		types: "azurerm_cosmosdb_*_role_assignment azurerm_synapse_role_assignment azurerm_key_vault_*_role_assignment", dialect: azureServiceRole,
		who: "principal_id", what: "role_name role_definition_id", on: "synapse_spark_pool_id synapse_workspace_id scope",
	},
	{types: "azurerm_*_authorization_rule", dialect: azureKey, flags: "listen send manage", isOwn: true},
	{types: "azurerm_*_active_directory_administrator", dialect: azureServerAdmin, what: "object_id", on: "server_id server_name managed_instance_id"},
	{types: "azurerm_federated_identity_credential", dialect: azureFederation, who: "issuer", what: "subject", on: "user_assigned_identity_id parent_id"},
	{types: "azurerm_role_definition", at: "permissions", dialect: azureCustomRole, what: "actions", isOwn: true, keys: withAzureActions("not_actions")},
	{
		types: "azurerm_role_definition", at: "permissions", dialect: azureDataRole,
		what: "data_actions", isOwn: true, keys: withAzureActions("not_data_actions"),
	},
}

// withAzureRole takes a role by its name if it has one.
func withAzureRole(p *permission, _ place) {
	role := p.what.terms[0]
	if name, ok := azureRoleNames[strings.ToLower(path.Base(role.key))]; ok {
		role.text = name
		role.key = name
	}
	p.what.terms = inLowerCase([]term{role})
	p.on.terms = asAzureScopes(p.on.terms)
}

const assignableScopes = "assignable_scopes"

// withAzureActions reads what a custom role leaves out of its actions, and where it can be assigned.
func withAzureActions(excluded string) func(*permission, place) {
	return func(p *permission, block place) {
		p.what.terms = inLowerCase(p.what.terms)
		p.what.without = inLowerCase(block.terms(excluded))
		scopes := block.terms(assignableScopes)
		isComputed := block.nearest(assignableScopes).value.Get(assignableScopes).Is(value.Unknown)
		if len(scopes) == 0 || isComputed {
			scopes = block.terms("scope")
		}
		p.on = setOf(asAzureScopes(scopes))
	}
}

func inLowerCase(terms []term) []term {
	for i := range terms {
		terms[i].key = strings.ToLower(terms[i].key)
	}
	return terms
}

// asAzureScopes lets each cover those inside it.
func asAzureScopes(terms []term) []term {
	for i, t := range terms {
		terms[i].key = strings.TrimSuffix(strings.ToLower(t.key), "/") + "/*"
	}
	return terms
}

func isWholeSubscription(on set) bool {
	return !on.isUnknown() && !strings.Contains(on.terms[0].key, "/resourcegroups/")
}

// isAzureAdmin counts Contributor only for a whole subscription or more.
func isAzureAdmin(p permission) bool {
	role := p.what.terms[0].key
	assignsRoles := slices.Contains([]string{"owner", "user access administrator", "role based access control administrator"}, role)
	return assignsRoles || role == "contributor" && isWholeSubscription(p.on)
}

var assignsAzureRoles = actionAmong("microsoft.authorization/roleassignments/write")

func isAzureCustomAdmin(p permission) bool { return assignsAzureRoles(p) || isLikeContributor(p) }

// isLikeContributor is for a custom role with every action, but perhaps for some.
func isLikeContributor(p permission) bool {
	return p.what.terms[0].key == everything.key && isWholeSubscription(p.on)
}
