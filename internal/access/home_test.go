package access_test

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/access"
)

// story is a change in a plan, and what is said of it.
type story struct {
	change
	others []change
	want   string
}

// tell takes every change that has two sides for a replacement.
func tell(t *testing.T, stories map[string]story) {
	t.Helper()
	for name, s := range stories {
		t.Run(name, func(t *testing.T) {
			var survey access.Survey
			add := func(c change) *access.Entry {
				read := c.read(t)
				read.Replaced = c.before != "" && c.after != ""
				return survey.Add(read)
			}
			entry := add(s.change)
			for _, other := range s.others {
				add(other)
			}
			if got := words(entry.Widenings(asItIs)); got != s.want {
				t.Errorf("got:  %s\nwant: %s", got, s.want)
			}
		})
	}
}

// with adds members to a JSON object.
func with(object, members string) string { return strings.Replace(object, "{", "{"+members+",", 1) }

func remove(resourceType, before string) change { return update(resourceType, before, "") }

// forgetting is a change in which an attribute becomes unknown, and nothing else happens.
func forgetting(resourceType, values, attribute string) change {
	return update(resourceType, values, values).withUnknown(`{"` + attribute + `":true}`)
}

const opensSSH = "public: opens 22/tcp to anyone (0.0.0.0/0)"

func TestAnUnknownOwnerIsTheOldOneOnlyIfThePlanShowsIt(t *testing.T) {
	rule := func(cidr string) change {
		return forgetting("aws_security_group_rule", with(ingress(22, 22, cidr), `"security_group_id":"sg-1"`), "security_group_id")
	}
	inVPC := func(id string) string { return with(group(), `"vpc_id":"`+id+`"`) }
	replacedGroup := forgetting("aws_security_group", group(), "id")
	admin := forgetting("aws_iam_role_policy", with(policy(`{"Effect":"Allow","Action":"*"}`), `"role":"app"`), "role")
	open := with(policy(`{"Effect":"Allow","Action":"s3:GetObject","Principal":"*"}`), `"id":"b","bucket":"b"`)
	const isAdmin = "administrator: gives administrator access: allows everything"
	tell(t, map[string]story{
		"a public rule on a new group": {change: rule("0.0.0.0/0"), want: opensSSH},
		"a private rule":               {change: rule("10.0.0.0/8")},
		"a rule on a replaced group":   {change: rule("0.0.0.0/0"), others: []change{replacedGroup}},
		"a replaced group's own rule":  {change: forgetting("aws_security_group", group(ingress(22, 22, "0.0.0.0/0")), "id")},
		"a group in another VPC": {
			change: rule("0.0.0.0/0"), want: opensSSH,
			others: []change{update("aws_security_group", inVPC("vpc-1"), inVPC("vpc-2")).withUnknown(`{"id":true}`)},
		},
		"a new administrator":      {change: admin, want: isAdmin},
		"a replaced administrator": {change: admin, others: []change{forgetting("aws_iam_role", `{"name":"app"}`, "name")}},
		"a replaced namesake":      {change: admin, others: []change{forgetting("aws_ecs_service", `{"name":"app"}`, "id")}, want: isAdmin},
		"a policy with its bucket's id": {
			change: forgetting("aws_s3_bucket_policy", open, "bucket"), want: "public: allows `s3:GetObject` to anyone",
		},
		"a policy on a replaced bucket": {
			change: forgetting("aws_s3_bucket_policy", open, "bucket"), others: []change{forgetting("aws_s3_bucket", `{"id":"b"}`, "id")},
		},
	})
}

func TestOwnersOfOneNameDifferByWhereTheyAre(t *testing.T) {
	firewall := func(project, network string) string {
		return `{"project":"` + project + `","network":"` + network + `","allow":[{"protocol":"tcp","ports":["22"]}]}`
	}
	invoker := func(project, location, service string) string {
		return `{"project":"` + project + `","location":"` + location + `","service":"` + service + `","role":"r","member":"allUsers"}`
	}
	azure := func(resourceGroup string) string {
		return `{"resource_group_name":"` + resourceGroup + `","network_security_group_name":"g","access":"Allow","protocol":"Tcp",
			"destination_port_range":"22","source_address_prefix":"0.0.0.0/0"}`
	}
	table := func(dataset string) string {
		return `{"dataset_id":"` + dataset + `","table_id":"s","role":"r","member":"allUsers"}`
	}
	admin := func(owner string) string { return with(policy(`{"Effect":"Allow","Action":"*"}`), owner) }
	const (
		run      = "google_cloud_run_service_iam_member"
		link     = "https://www.googleapis.com/compute/v1/projects/a/global/networks/n"
		isPublic = "public: grants `r` on `s` to anyone (`allUsers`)"
	)
	unknownProject := forgetting(run, invoker("a", "eu", "s"), "project")
	tell(t, map[string]story{
		"a firewall in another project": {change: update("google_compute_firewall", firewall("a", "n"), firewall("b", "n")), want: opensSSH},
		"a firewall made in another project": {
			change: create("google_compute_firewall", firewall("b", "n")), want: opensSSH,
			others: []change{remove("google_compute_firewall", firewall("a", "n"))},
		},
		"a network by its link":         {change: update("google_compute_firewall", firewall("a", link), firewall("a", "n"))},
		"a binding in another project":  {change: update(run, invoker("a", "eu", "s"), invoker("b", "eu", "s")), want: isPublic},
		"a binding in another location": {change: update(run, invoker("a", "eu", "s"), invoker("a", "us", "s")), want: isPublic},
		"a table in another dataset":    {change: update("google_bigquery_table_iam_member", table("a"), table("b")), want: isPublic},
		"a service by its path":         {change: update(run, invoker("a", "eu", "projects/a/locations/eu/services/s"), invoker("a", "eu", "s"))},
		"a path with a version":         {change: update(run, invoker("a", "eu", "v1/projects/a/locations/eu/services/s"), invoker("a", "eu", "s"))},
		"a project by its number":       {change: update(run, invoker("123", "eu", "s"), invoker("a", "eu", "s"))},
		"a computed project":            {change: unknownProject},
		"a project that may be new":     {change: unknownProject, others: []change{create("google_project", `{}`)}, want: isPublic},
		"another resource group":        {change: update("azurerm_network_security_rule", azure("a"), azure("b")), want: opensSSH},
		"a resource group in capitals":  {change: update("azurerm_network_security_rule", azure("A"), azure("a"))},
		"an unknown resource group":     {change: forgetting("azurerm_network_security_rule", azure("a"), "resource_group_name"), want: opensSSH},
		"a denial whose group has a deleted namesake": {
			change: remove("azurerm_network_security_rule", strings.Replace(azure("a"), "Allow", "Deny", 1)),
			others: []change{remove("azurerm_network_security_group", `{"name":"g","resource_group_name":"b"}`)},
			want:   "public: no longer denies 22/tcp to anyone (0.0.0.0/0)",
		},
		"a user with a role's name": {
			change: create("aws_iam_user_policy", admin(`"user":"app"`)), want: "administrator: gives administrator access: allows everything",
			others: []change{remove("aws_iam_role_policy", admin(`"role":"app"`))},
		},
	})
}
