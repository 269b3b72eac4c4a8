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

func TestABindingInAnotherSpelling(t *testing.T) {
	const (
		admin    = `"policy_arn":"arn:aws:iam::aws:policy/AdministratorAccess"`
		allUsers = `"uri":"groups/global/AllUsers"`
	)
	ofRole := create("aws_iam_role_policy_attachment", `{"role":"ci",`+admin+`}`)
	bucket := `{"bucket":"b","grant":[{` + allUsers + `,"permissions":["READ"]}]}`
	acl := `{"bucket":"b","access_control_policy":[{"grant":[{"grantee":[{` + allUsers + `}],"permission":"READ"}]}]}`
	tell(t, map[string]story{
		"a role's attachment": {change: ofRole, others: []change{remove("aws_iam_policy_attachment", `{"roles":["ci"],`+admin+`}`)}},
		"a user's attachment": {
			change: ofRole, others: []change{remove("aws_iam_policy_attachment", `{"users":["ci"],`+admin+`}`)},
			want: "administrator: gives administrator access: attaches `AdministratorAccess` to `ci`",
		},
		"a bucket's own grant":        {change: create("aws_s3_bucket", bucket), want: "public: grants `READ` on `b` to anyone (`groups/global/AllUsers`)"},
		"a grant that becomes an ACL": {change: create("aws_s3_bucket_acl", acl), others: []change{update("aws_s3_bucket", bucket, bucket)}},
	})
}

func TestEKSAdministrators(t *testing.T) {
	in := func(namespaces string) change {
		return create("aws_eks_access_policy_association",
			`{"principal_arn":"r","policy_arn":"arn:aws:eks::aws:p/AmazonEKSAdminPolicy","access_scope":[{"namespaces":[`+namespaces+`]}]}`)
	}
	checkAdministrators(t, true, in(""))
	checkAdministrators(t, false, in(`"dev"`))
}
