package access_test

import "testing"

func TestRoleBindings(t *testing.T) {
	attached := func(name string) string { return `{"role":"app","policy_arn":"arn:aws:iam::aws:policy/` + name + `"}` }
	member := func(role, who string) string { return `{"project":"p","role":"` + role + `","member":"` + who + `"}` }
	assigned := func(scope string) string {
		return `{"principal_id":"u","role_definition_name":"Contributor","scope":"` + scope + `"}`
	}
	bound := func(role string) string {
		return `{"role_ref":[{"name":"` + role + `"}],"subject":[{"kind":"User","name":"u"}]}`
	}
	verbs := func(list string) string {
		return `{"rule":[{"api_groups":[""],"resources":["secrets"],"verbs":` + list + `}]}`
	}
	check(t, map[string]row{
		"AdministratorAccess": {
			change: update("aws_iam_role_policy_attachment", attached("ReadOnlyAccess"), attached("AdministratorAccess")),
			want:   "administrator: gives administrator access: attaches `AdministratorAccess` to `app`",
		},
		"an attachment to an old role": {
			change: create("aws_iam_role_policy_attachment", attached("ReadOnlyAccess")),
			want:   "private: attaches `ReadOnlyAccess` to `app`",
		},
		"a Google owner": {
			change: update("google_project_iam_member", member("roles/viewer", "group:a"), member("roles/owner", "group:a")),
			want:   "administrator: gives administrator access: grants `roles/owner` on `p` to `group:a`",
		},
		"all of Google's users": {
			change: create("google_project_iam_member", member("roles/viewer", "allUsers")),
			want:   "public: grants `roles/viewer` on `p` to anyone (`allUsers`)",
		},
		"a dropped condition": {
			change: update("google_project_iam_member", with(member("r", "u"), `"condition":[{"expression":"a"}]`), member("r", "u")),
			want:   "private: grants `r` on `p` to `u` without its condition",
		},
		"a wider Azure scope": {
			change: update("azurerm_role_assignment", assigned("/subscriptions/s/resourceGroups/g"), assigned("/subscriptions/s")),
			want:   "administrator: gives administrator access: grants `Contributor` on `/subscriptions/s` to `u`",
		},
		"cluster-admin": {
			change: update("kubernetes_cluster_role_binding_v1", bound("view"), bound("cluster-admin")),
			want:   "administrator: gives administrator access: grants `cluster-admin` to `u`",
		},
		"a new verb": {change: update("kubernetes_role", verbs(`["get"]`), verbs(`["list","get"]`)), want: "private: allows `list` on `secrets`"},
	})
}
