package access_test

import (
	"strconv"
	"strings"
	"testing"
)

func vaultPolicy(rules ...string) string {
	return `{"name":"app","policy":` + strconv.Quote(strings.Join(rules, "\n")) + `}`
}

func vaultRule(path string, capabilities ...string) string {
	return `path "` + path + `" { capabilities = ["` + strings.Join(capabilities, `", "`) + `"] }`
}

func TestVaultPolicies(t *testing.T) {
	edit := func(before, after string) change { return update("vault_policy", before, after) }
	reading := func(path string) string { return vaultPolicy(vaultRule(path, "read")) }
	readsAll := vaultRule("kv/*", "read")
	check(t, map[string]row{
		"a capability":        {change: edit(reading("kv/a"), vaultPolicy(vaultRule("kv/a", "update", "read"))), want: "private: allows `update` on `kv/a`"},
		"a glob":              {change: edit(reading("kv/app/db"), reading("kv/app*")), want: "private: allows `read` on `kv/app*`"},
		"any segment":         {change: edit(reading("kv/app/db"), reading("kv/+/db")), want: "private: allows `read` on `kv/+/db`"},
		"more than a segment": {change: edit(reading("kv/+"), reading("kv/*")), want: "private: allows `read` on `kv/*`"},
		"everything": {
			change: edit(reading("kv/a"), vaultPolicy(vaultRule("*", "read", "update"))),
			want:   "administrator: gives administrator access: allows `read`, `update` on `*`",
		},
		"a dropped denial":    {change: edit(vaultPolicy(readsAll, vaultRule("kv/hr/*", "deny")), vaultPolicy(readsAll)), want: "private: allows `read` on `kv/hr/*`"},
		"a denial for others": {change: edit(vaultPolicy(vaultRule("kv/hr", "deny")), ""), want: "private: no longer denies `kv/hr`"},
		"a dropped rule that was more specific": {
			change: edit(vaultPolicy(vaultRule("kv/+/db", "read", "list"), vaultRule("kv/hr/*", "list")), vaultPolicy(vaultRule("kv/+/db", "read", "list"))),
			want:   "private: allows `read` on `kv/hr/db`", bothWays: true,
		},
		"a dropped denial of the start of a segment": {
			change: edit(vaultPolicy(vaultRule("sys/+/acl/*", "update"), vaultRule("sys/policies*", "deny")), vaultPolicy(vaultRule("sys/+/acl/*", "update"))),
			want:   "administrator: gives administrator access: allows `update` on `sys/policies+/acl/*`\nprivate: no longer denies `sys/policies*`",
		},
		"a plus in a name": {change: edit(reading("kv/a"), vaultPolicy(vaultRule("kv/a", "read"), vaultRule("kv/c++", "read"))), want: "private: allows `read` on `kv/c++`"},
		"a plus in a name that outranks a denial": {
			change: edit(vaultPolicy(vaultRule("kv/c*", "deny")), vaultPolicy(vaultRule("kv/c*", "deny"), vaultRule("kv/c++/*", "read"))),
			want:   "private: allows `read` on `kv/c++/*`",
		},
		"a plus that starts a name": {
			change: edit(vaultPolicy(vaultRule("kv/+49*", "read"), vaultRule("kv/+49/+", "deny")), reading("kv/+49*")),
			want:   "private: allows `read` on `kv/+49/+`",
		},
		"a prefix beside a narrower pattern": {
			change: edit(reading("a"), vaultPolicy(vaultRule("a", "read"), vaultRule("kv/*", "read"), vaultRule("kv/+", "read"))),
			want:   "private: allows `read` on `kv/*`, `kv/+`",
		},
		"reading beside an escalation": {
			change: edit(reading("a"), vaultPolicy(vaultRule("*", "read"), vaultRule("sys/policies/acl/*", "update"))),
			want:   "administrator: gives administrator access: allows `update` on `sys/policies/acl/*`\nprivate: allows `read` on `*`",
		},
		"a dropped constraint": {
			change: edit(vaultPolicy("path \"kv/a\" {\ncapabilities = [\"read\"]\ndenied_parameters = { \"*\" = [] }\n}"), reading("kv/a")),
			want:   "private: allows requests to `kv/a` without `denied_parameters`",
		},
		"a rule that a glob had covered": {change: edit(vaultPolicy(readsAll), vaultPolicy(readsAll, "# why", vaultRule("/kv/a", "read")))},
		"the same in JSON":               {change: edit(reading("kv/a"), vaultPolicy(`{"path":{"kv/a":{"capabilities":["read"]}}}`))},
		"the older spelling": {
			change: edit(vaultPolicy(vaultRule("kv/a", "list"), vaultRule("kv/a", "read")), vaultPolicy(`path "kv/a" { policy = "read" }`)),
		},
		"a new policy":      {change: edit("", reading("kv/a")), want: "ordinary: allows `read` on `kv/a`"},
		"an unknown policy": {change: forgetting("vault_policy", reading("kv/a"), "policy"), want: "unknown: changes `policy` to what is not known yet"},
		"another syntax": {
			change: edit(reading("kv/a"), vaultPolicy(`path "kv/a" { capabilities = [read] }`)),
			want:   "unknown: changes `policy`, which is in a syntax that tfwarden does not read", bothWays: true,
		},
	})
}

func TestADeletedVaultPolicy(t *testing.T) {
	const isAdmin = "administrator: gives administrator access: allows `update` on `*`"
	admin := vaultPolicy(vaultRule("*", "update"))
	deleted := []change{remove("vault_policy", admin)}
	tell(t, map[string]story{
		"under another address": {change: create("vault_policy", admin), others: deleted},
		"in another namespace":  {change: create("vault_policy", with(admin, `"namespace":"prod"`)), others: deleted, want: isAdmin},
		"in another syntax":     {change: remove("vault_policy", vaultPolicy(`path "kv/a" { capabilities = [read] }`))},
	})
}

func FuzzVaultPolicy(f *testing.F) {
	f.Add(vaultRule("kv/+/a*", "read"), vaultRule("+/b/*", "deny"))
	f.Add(`{"path":{"*":{"policy":"sudo"}}}`, vaultRule("", "list"))
	f.Fuzz(func(t *testing.T, a, b string) {
		side := func(text string) string { return vaultPolicy(strings.Map(printableASCII, text)) }
		update("vault_policy", side(a), side(b)).words(t)
		if got := update("vault_policy", side(a), side(a)).words(t); got != "" {
			t.Errorf("a policy that stays gives %q", got)
		}
	})
}

func printableASCII(letter rune) rune {
	if letter < ' ' || letter > '~' {
		return '\n'
	}
	return letter
}

func TestVaultRoles(t *testing.T) {
	const appRole = "vault_approle_auth_backend_role"
	list := func(resourceType, attribute, before, after string) change {
		return update(resourceType, `{"`+attribute+`":[`+before+`]}`, `{"`+attribute+`":[`+after+`]}`)
	}
	claims := func(before, after string) change {
		return update("vault_jwt_auth_backend_role", `{"bound_claims":{`+before+`}}`, `{"bound_claims":{`+after+`}}`)
	}
	check(t, map[string]row{
		"a policy":       {change: list(appRole, "token_policies", `"app"`, `"admin","app"`), want: "private: attaches `admin`"},
		"root":           {change: list("vault_token", "policies", `"app"`, `"root"`), want: "administrator: gives administrator access: attaches `root`"},
		"a member":       {change: list("vault_identity_group", "member_entity_ids", "", `"e1"`), want: "private: makes `e1` a member"},
		"dropped ranges": {change: list(appRole, "token_bound_cidrs", `"10.0.0.0/8"`, ""), want: "private: is no longer limited by `token_bound_cidrs`"},
		"a wider range": {
			change: list(appRole, "secret_id_bound_cidrs", `"10.1.0.0/16"`, `"10.0.0.0/8"`), want: "private: widens `secret_id_bound_cidrs` to `10.0.0.0/8`",
		},
		"an address read back": {change: list(appRole, "token_bound_cidrs", `"10.0.0.1/32"`, `"10.0.0.1"`)},
		"any service account": {
			change: list("vault_kubernetes_auth_backend_role", "bound_service_account_names", `"app"`, `"*"`),
			want:   "private: widens `bound_service_account_names` to `*`",
		},
		"a dropped claim": {change: claims(`"ref":"main","repository":"a/b"`, `"repository":"a/b"`), want: "private: is no longer limited by `bound_claims.ref`"},
		"a wider claim":   {change: claims(`"ref":"main"`, `"ref":"dev,main"`), want: "private: widens `bound_claims.ref` to `dev`"},
		"unknown claims": {
			change: claims(`"ref":"main"`, "").withUnknown(`{"bound_claims":true}`), want: "unknown: changes `bound_claims` to a value that is not known yet",
		},
		"a policy no longer kept out": {
			change: list("vault_token_auth_backend_role", "disallowed_policies", `"admin"`, ""), want: "private: drops `admin` from `disallowed_policies`",
		},
		"no secret ID": {
			change: update(appRole, `{"bind_secret_id":true}`, `{"bind_secret_id":false}`), want: "private: lets its role ID alone sign in (`bind_secret_id`)",
		},
		"a new role":                {change: create(appRole, `{"token_policies":["app"],"token_bound_cidrs":["10.0.0.0/8"]}`), want: "ordinary: attaches `app`"},
		"a policy for an old group": {change: create("vault_identity_group_policies", `{"group_id":"g","policies":["app"]}`), want: "private: attaches `app` to `g`"},
	})
}
