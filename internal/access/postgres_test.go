package access_test

import "testing"

func TestPostgresRoles(t *testing.T) {
	edit := func(before, after string) change {
		return update("postgresql_role", `{"name":"app",`+before+`}`, `{"name":"app",`+after+`}`)
	}
	membership := func(hasOption string) string {
		return `{"role":"app","grant_role":"readers","with_admin_option":` + hasOption + `}`
	}
	check(t, map[string]row{
		"a superuser":  {change: edit(`"create_database":true`, `"superuser":true`), want: "administrator: gives administrator access: grants it `superuser`"},
		"an attribute": {change: edit(`"replication":false`, `"replication":true`), want: "private: grants it `replication`"},
		"a login":      {change: edit(`"login":false`, `"login":true`), want: "private: lets it sign in (`login`)"},
		"a cloud's superuser": {
			change: edit(`"roles":[]`, `"roles":["rds_superuser"]`), want: "administrator: gives administrator access: makes `app` a member of `rds_superuser`",
		},
		"the admin option": {
			change: update("postgresql_grant_role", membership("false"), membership("true")), want: "private: lets `app` make others members of `readers`",
		},
		"another owner": {change: update("postgresql_schema", `{"owner":"a"}`, `{"owner":"b"}`), want: "private: makes `b` its owner", bothWays: true},
		"a new role":    {change: create("postgresql_role", `{"name":"app","login":true,"superuser":false}`)},
	})
	tell(t, map[string]story{
		"a membership that becomes a resource": {
			change: create("postgresql_grant_role", membership("false")), others: []change{edit(`"roles":["readers"]`, `"roles":[]`)},
		},
	})
}

func TestPostgresGrants(t *testing.T) {
	grant := func(role, objectType, privileges string) string {
		return `{"database":"shop","schema":"sales","role":"` + role + `","object_type":"` + objectType + `","privileges":[` + privileges + `]}`
	}
	edit := func(before, after string) change { return update("postgresql_grant", before, after) }
	reads := grant("app", "table", `"SELECT"`)
	ofOrders := with(reads, `"objects":["orders"]`)
	check(t, map[string]row{
		"a privilege": {change: edit(reads, grant("app", "table", `"DELETE","SELECT"`)), want: "private: grants `DELETE` on `table shop.sales.*` to `app`"},
		"every table": {change: edit(ofOrders, reads), want: "private: grants `SELECT` on `table shop.sales.*` to `app`"},
		"every column": {
			change: edit(with(grant("app", "column", `"SELECT"`), `"objects":["orders"],"columns":["id"]`), ofOrders),
			want:   "private: grants `SELECT` on `table shop.sales.orders` to `app`",
		},
		"every role": {change: edit(reads, grant("public", "table", `"SELECT"`)), want: "public: grants `SELECT` on `table shop.sales.*` to anyone (`PUBLIC`)"},
		"what PUBLIC has by default": {
			change: edit(grant("public", "database", ""), grant("public", "database", `"CONNECT"`)), want: "private: grants `CONNECT` on `database shop` to `PUBLIC`",
		},
		"the grant option": {change: edit(reads, with(reads, `"with_grant_option":true`)), want: "private: lets `app` grant others `SELECT` on `table shop.sales.*`"},
		"ALL, read back":   {change: edit(grant("app", "schema", `"ALL"`), grant("app", "schema", `"USAGE","CREATE"`))},
		"ALL of a function": {
			change: edit(grant("public", "function", ""), grant("public", "function", `"ALL"`)),
			want:   "private: grants `EXECUTE` on `function shop.sales.*` to `PUBLIC`",
		},
		"default privileges": {
			change: create("postgresql_default_privileges", with(reads, `"owner":"migrator"`)),
			want:   "private: grants `SELECT` by default on `table shop.sales.*` to `app`",
		},
	})
	tell(t, map[string]story{
		"in a new database": {
			change: create("postgresql_grant", reads), others: []change{create("postgresql_database", `{"name":"shop"}`)},
			want: "ordinary: grants `SELECT` on `table shop.sales.*` to `app`",
		},
	})
}
