package access_test

import (
	"fmt"
	"strings"
	"testing"
)

func ingress(from, to int, cidr string) string {
	return fmt.Sprintf(`{"protocol":"tcp","from_port":%d,"to_port":%d,"cidr_blocks":[%q]}`, from, to, cidr)
}

func group(rules ...string) string {
	return `{"id":"sg-1","ingress":[` + strings.Join(rules, ",") + `]}`
}

func TestSecurityGroups(t *testing.T) {
	const anyone = "0.0.0.0/0"
	edit := func(before, after string) change { return update("aws_security_group", before, after) }
	separate := `{"security_group_id":"sg-1","type":"ingress","protocol":"6","from_port":22,"to_port":22,"ipv6_cidr_blocks":["::/0"]}`
	check(t, map[string]row{
		"a new port": {
			change: edit(group(ingress(443, 443, anyone)), group(ingress(443, 443, anyone), ingress(22, 22, anyone))),
			want:   "public: opens 22/tcp to anyone (0.0.0.0/0)",
		},
		"a wider range": {
			change: edit(group(ingress(22, 22, "10.0.1.0/24")), group(ingress(22, 22, "10.0.0.0/16"))),
			want:   "private: opens 22/tcp to `10.0.0.0/16`",
		},
		"only the ports that are new": {
			change: edit(group(ingress(80, 90, anyone)), group(ingress(80, 100, anyone))),
			want:   "public: opens 91-100/tcp to anyone (0.0.0.0/0)",
		},
		"two halves joined": {
			change: edit(group(ingress(22, 22, "10.0.0.0/24"), ingress(22, 22, "10.0.1.0/24")), group(ingress(22, 22, "10.0.0.0/23"))),
		},
		"two port ranges joined": {change: edit(group(ingress(1000, 1999, anyone), ingress(2000, 2999, anyone)), group(ingress(1000, 2999, anyone)))},
		"half the internet": {
			change: edit(group(), group(ingress(22, 22, "0.0.0.0/1"))),
			want:   "public: opens 22/tcp to `0.0.0.0/1`",
		},
		"a new private group": {
			change: create("aws_security_group", group(ingress(22, 22, "100.64.0.0/10"))).withUnknown(`{"id":true}`),
			want:   "ordinary: opens 22/tcp to `100.64.0.0/10`",
		},
		"half of the shared space": {change: edit(group(), group(ingress(22, 22, "100.96.0.0/11"))), want: "private: opens 22/tcp to `100.96.0.0/11`"},
		"a new rule on an old group": {
			change: create("aws_vpc_security_group_ingress_rule", `{"security_group_id":"sg-1","ip_protocol":"-1","cidr_ipv4":"10.0.0.0/8"}`),
			want:   "private: opens all traffic to `10.0.0.0/8`",
		},
		"a separate rule": {change: create("aws_security_group_rule", separate), want: "public: opens 22/tcp to anyone (`::/0`)"},
		"every protocol": {
			change: create("aws_vpc_security_group_ingress_rule", `{"ip_protocol":"-1","cidr_ipv4":"0.0.0.0/0"}`),
			want:   "public: opens all traffic to anyone (0.0.0.0/0)",
		},
		"egress is not public": {
			change: create("aws_vpc_security_group_egress_rule", `{"ip_protocol":"-1","cidr_ipv4":"0.0.0.0/0"}`),
			want:   "ordinary: lets all traffic out to anywhere (0.0.0.0/0)",
		},
		"an unknown range": {
			change: edit(group(), group(ingress(22, 22, ""))).withUnknown(`{"ingress":[{"cidr_blocks":[true]}]}`),
			want:   "unknown: opens 22/tcp to a peer that is not known yet",
		},
		"unknown rules": {change: edit(group(), `{"id":"sg-1"}`).withUnknown(`{"ingress":true}`), want: "unknown: changes `ingress` to what is not known yet"},
	})
}

func TestACLsAndRoutes(t *testing.T) {
	acl := func(rules ...string) string { return `{"id":"acl-1","ingress":[` + strings.Join(rules, ",") + `]}` }
	entry := func(number int, action string, from, to int) string {
		return fmt.Sprintf(`{"rule_no":%d,"action":%q,"protocol":"tcp","from_port":%d,"to_port":%d,"cidr_block":"0.0.0.0/0"}`, number, action, from, to)
	}
	route := func(gateway string) string {
		return `{"route_table_id":"rtb-1","destination_cidr_block":"0.0.0.0/0","gateway_id":"` + gateway + `"}`
	}
	check(t, map[string]row{
		"a dropped denial": {
			change: update("aws_network_acl", acl(entry(1, "deny", 22, 22), entry(2, "allow", 20, 30)), acl(entry(2, "allow", 20, 30))),
			want:   "public: no longer denies 22/tcp to anyone (0.0.0.0/0)",
		},
		"a dropped denial that nothing gets past": {change: update("aws_network_acl", acl(entry(1, "deny", 22, 22)), acl())},
		"a dropped last denial":                   {change: update("aws_network_acl", acl(entry(1, "allow", 22, 22), entry(9, "deny", 0, 65535)), acl(entry(1, "allow", 22, 22)))},
		"a dropped denial beside a last one": {
			change: update("aws_network_acl", acl(entry(1, "deny", 22, 22), entry(2, "allow", 20, 30), entry(9, "deny", 0, 65535)),
				acl(entry(2, "allow", 20, 30), entry(9, "deny", 0, 65535))),
			want: "public: no longer denies 22/tcp to anyone (0.0.0.0/0)",
		},
		"other numbers": {
			change: update("aws_network_acl", acl(entry(1, "deny", 22, 22), entry(2, "allow", 20, 30)), acl(entry(5, "deny", 22, 22), entry(6, "allow", 20, 30))),
		},
		"a route to an internet gateway": {
			change: update("aws_route", route("vgw-1"), route("igw-1")),
			want:   "public: routes traffic for anywhere (0.0.0.0/0) to an internet gateway",
		},
	})
}

func TestASubnetOnATableWithAnInternetRoute(t *testing.T) {
	const association = "aws_route_table_association"
	on := func(table string) string { return `{"subnet_id":"s","route_table_id":"` + table + `"}` }
	routed := func(table string) change {
		values := `{"id":"` + table + `","route":[{"cidr_block":"0.0.0.0/0","gateway_id":"igw-1"}]}`
		return update("aws_route_table", values, values)
	}
	const leads = " on a route table that leads to an internet gateway"
	moves := update(association, on("a"), on("b"))
	tell(t, map[string]story{
		"onto it":               {change: moves, others: []change{routed("b")}, want: "public: puts `s`" + leads},
		"off it":                {change: moves, others: []change{routed("a")}},
		"from one such":         {change: moves, others: []change{routed("a"), routed("b")}},
		"staying":               {change: forgetting(association, on("b"), "id"), others: []change{routed("b")}},
		"under another address": {change: create(association, on("b")), others: []change{remove(association, on("b")), routed("b")}},
		"a new subnet": {
			change: create(association, on("b")).withUnknown(`{"subnet_id":true}`), others: []change{routed("b")},
			want: "ordinary: puts a subnet that is not known yet" + leads,
		},
	})
}

func TestGoogleAndAzureFirewalls(t *testing.T) {
	google := func(more string) string {
		return `{"network":"n","allow":[{"protocol":"tcp","ports":["22"]}],` + more + `}`
	}
	azure := func(source string) string {
		return `{"network_security_group_name":"g","direction":"Inbound","access":"Allow","protocol":"Tcp",
			"destination_port_range":"3389","destination_address_prefix":"*","source_address_prefix":"` + source + `"}`
	}
	check(t, map[string]row{
		"a firewall turned on": {
			change: update("google_compute_firewall", google(`"disabled":true,"source_ranges":["0.0.0.0/0"]`), google(`"source_ranges":["0.0.0.0/0"]`)),
			want:   "public: opens 22/tcp to anyone (0.0.0.0/0)",
		},
		"a dropped target": {
			change: update("google_compute_firewall", google(`"source_tags":["a"],"target_tags":["b"]`), google(`"source_tags":["a"]`)),
			want:   "private: opens 22/tcp to `a`",
		},
		"a rule for the internet": {
			change: update("azurerm_network_security_rule", azure("10.0.0.0/8"), azure("Internet")),
			want:   "public: opens 3389/tcp to anyone",
		},
		"another word for anyone": {change: update("azurerm_network_security_rule", azure("*"), azure("Internet"))},
		"a database for every address": {
			change: create("azurerm_mssql_firewall_rule", `{"server_id":"s","start_ip_address":"0.0.0.0","end_ip_address":"255.255.255.255"}`),
			want:   "public: admits anyone (0.0.0.0/0)",
		},
	})
}

func TestADroppedAzureDenialLeavesTheDefaultRules(t *testing.T) {
	entry := func(priority, access, direction, source, destination string) string {
		return `{"priority":` + priority + `,"access":"` + access + `","direction":"` + direction + `","protocol":"*","destination_port_range":"*",
			"source_address_prefix":"` + source + `","destination_address_prefix":"` + destination + `"}`
	}
	edit := func(before, after string) change {
		return update("azurerm_network_security_group", `{"name":"g","security_rule":[`+before+`]}`, `{"name":"g","security_rule":[`+after+`]}`)
	}
	from := func(source string) string { return entry("200", "Deny", "Inbound", source, "*") }
	check(t, map[string]row{
		"to the internet": {
			change: edit(entry("200", "Deny", "Outbound", "*", "Internet"), ""), want: "private: no longer denies all traffic out to anywhere",
		},
		"from anyone":           {change: edit(from("*"), ""), want: "private: no longer denies all traffic to `VirtualNetwork`"},
		"from a private range":  {change: edit(from("10.1.0.0/16"), ""), want: "private: no longer denies all traffic to `10.1.0.0/16`"},
		"from the internet":     {change: edit(from("Internet"), "")},
		"from a public range":   {change: edit(from("192.0.2.0/24"), "")},
		"with another priority": {change: edit(from("*"), entry("4096", "Deny", "Inbound", "*", "*"))},
		"before a last denial":  {change: edit(from("10.1.0.0/16")+","+entry("4096", "Deny", "Inbound", "*", "*"), entry("4096", "Deny", "Inbound", "*", "*"))},
		"behind an allowance": {
			change: edit(entry("100", "Allow", "Inbound", "VirtualNetwork", "*")+","+from("*"), entry("100", "Allow", "Inbound", "VirtualNetwork", "*")),
		},
	})
}
