package access_test

import (
	"strings"
	"testing"
)

// checkAdministrators says of each change whether it gives administrator access. Each must give some access.
func checkAdministrators(t *testing.T, want bool, changes ...change) {
	t.Helper()
	for _, c := range changes {
		if got := c.words(t); got == "" || strings.Contains(got, "administrator: ") != want {
			t.Errorf("%s\nadministrator should be %v: %q", c.after, want, got)
		}
	}
}

func TestAWSAdministrators(t *testing.T) {
	on := func(action, resource string) change {
		return create("aws_iam_policy", policy(`{"Effect":"Allow","Action":"`+action+`","Resource":"`+resource+`"}`))
	}
	under := func(action, operator, key, value string) change {
		condition := `{"` + operator + `":{"` + key + `":"` + value + `"}}`
		return create("aws_iam_policy", policy(`{"Effect":"Allow","Action":"`+action+`","Resource":"*","Condition":`+condition+`}`))
	}
	const attach = "iam:AttachRolePolicy"
	checkAdministrators(t, true,
		on("iam:*", "arn:aws:iam::123:*"),
		on("iam:*", "arn:aws:iam::123:role/*"),
		on("*", "arn:aws:*"),
		on("iam:Put*", "arn:*:iam::*:group*"),
		on(attach, "arn:aws-cn:iam::123:role/*"),
		on("iam:PutUserPolicy", "arn:aws:iam::*:user/${aws:username}"),
		under(attach, "Bool", "aws:MultiFactorAuthPresent", "true"),
		under(attach, "StringEquals", "aws:RequestedRegion", "us-east-1"),
		under(attach, "ArnLike", "iam:PolicyARN", "arn:aws:iam::aws:policy/*"),
		under(attach, "ArnEquals", "iam:PolicyARN", "arn:aws:iam::aws:policy/AdministratorAccess"),
		under(attach, "ArnNotEquals", "iam:PolicyARN", "arn:aws:iam::aws:policy/AdministratorAccess"),
		under(attach, "StringLike", "iam:PermissionsBoundary", "*"),
		under(attach, "StringEqualsIfExists", "iam:PermissionsBoundary", "b"),
		under("iam:PutRolePolicy", "ArnEqualsIfExists", "iam:PolicyARN", "arn:aws:iam::aws:policy/ReadOnlyAccess"),
	)
	checkAdministrators(t, false,
		on("iam:*", "arn:aws:iam::123:role/app-*"),
		on("iam:*", "arn:aws:iam::123:mfa/*"),
		on("*", "arn:aws:s3:::*"),
		on("iam:PassRole", "arn:aws:iam::123:role/*"),
		on(attach, "arn:aws:iam::123:user/*"),
		on("iam:CreateAccessKey", "arn:aws:iam::*:user/${aws:username}"),
		on("iam:CreateAccessKey", "arn:aws:iam::*:user/*/${aws:username}"),
		under(attach, "StringEquals", "iam:PermissionsBoundary", "b"),
		under(attach, "ForAllValues:ArnLike", "iam:PolicyARN", "arn:aws:iam::aws:policy/service-role/*"),
		under(attach, "StringEquals", "aws:ResourceTag/team", "a"),
	)
}

func azureDefinition(scope, permissions string) string {
	return `{"scope":"` + scope + `","permissions":[{` + permissions + `}]}`
}

const (
	subscription    = "/subscriptions/s"
	resourceGroup   = "/subscriptions/s/resourceGroups/g"
	likeContributor = `"actions":["*"],"not_actions":["Microsoft.Authorization/*/Write"]`
)

func TestAzureAdministrators(t *testing.T) {
	assign := func(role string) change {
		return create("azurerm_role_assignment", `{"principal_id":"u","scope":"`+resourceGroup+`",`+role+`}`)
	}
	define := func(scope, permissions string) change {
		return create("azurerm_role_definition", azureDefinition(scope, permissions))
	}
	checkAdministrators(t, true,
		assign(`"role_definition_name":"owner"`),
		assign(`"role_definition_id":"/providers/Microsoft.Authorization/roleDefinitions/F58310D9-a9f6-439a-9e8d-f62e7b41a168"`),
		define(resourceGroup, `"actions":["Microsoft.Authorization/roleAssignments/write"]`),
		define(resourceGroup, `"actions":["microsoft.authorization/*"]`),
		define(resourceGroup, `"actions":["*/write"],"not_actions":["Microsoft.Compute/*"]`),
		define(subscription, likeContributor),
		define(resourceGroup, likeContributor).withUnknown(`{"permissions":[{"not_actions":true}]}`),
	)
	checkAdministrators(t, false,
		assign(`"role_definition_name":"contributor"`),
		define(subscription, `"actions":["*/read"]`),
		define(subscription, `"actions":["Microsoft.Authorization/*"],"not_actions":["Microsoft.Authorization/roleAssignments/*"]`),
		define(resourceGroup, likeContributor),
	)
}

func TestWhatAnAzureRoleLeavesOut(t *testing.T) {
	edit := func(before, after string) change {
		return update("azurerm_role_definition", azureDefinition(resourceGroup, before), azureDefinition(resourceGroup, after))
	}
	const on = " on `" + resourceGroup + "`"
	check(t, map[string]row{
		"the last exclusion": {change: edit(likeContributor, `"actions":["*"]`), want: "administrator: gives administrator access: allows everything" + on},
		"one of two": {
			change: edit(`"actions":["a/*"],"not_actions":["a/x","a/y"]`, `"actions":["a/*"],"not_actions":["a/x"]`),
			want:   "private: allows `a/*` but `a/x`" + on,
		},
		"of data": {
			change: edit(`"data_actions":["a/*"],"not_data_actions":["a/x"]`, `"data_actions":["a/*"]`),
			want:   "private: allows data access: `a/*`" + on,
		},
		"one that took nothing out":  {change: edit(`"actions":["a/*/read"],"not_actions":["b/x","a/*/write"]`, `"actions":["a/*/read"]`)},
		"an action that is left out": {change: edit(`"actions":["a"],"not_actions":["b/*"]`, `"actions":["a","b/x"],"not_actions":["b/*"]`)},
		"another case":               {change: edit(likeContributor, strings.ToLower(likeContributor))},
	})
}

func TestGoogleAndKubernetesAdministrators(t *testing.T) {
	google := func(permission string) change {
		return create("google_project_iam_custom_role", `{"permissions":["`+permission+`"]}`)
	}
	rule := func(verb, group, resource, names string) change {
		return create("kubernetes_cluster_role",
			`{"rule":[{"verbs":["`+verb+`"],"api_groups":["`+group+`"],"resources":["`+resource+`"],"resource_names":[`+names+`]}]}`)
	}
	const rbac = "rbac.authorization.k8s.io"
	checkAdministrators(t, true,
		google("resourcemanager.projects.setIamPolicy"),
		google("resourcemanager.folders.setIamPolicy"),
		google("resourcemanager.organizations.setIamPolicy"),
		rule("*", "*", "*", ""),
		rule("*", rbac, "*", ""),
		rule("*", "*", "clusterroles", ""),
		rule("bind", rbac, "clusterroles", ""),
		rule("bind", rbac, "clusterroles", `"cluster-admin"`),
		rule("escalate", rbac, "roles", ""),
	)
	checkAdministrators(t, false,
		google("resourcemanager.projects.getIamPolicy"),
		rule("*", "apps", "*", ""),
		rule("list", rbac, "*", ""),
		rule("bind", rbac, "clusterroles", `"view"`),
	)
}
