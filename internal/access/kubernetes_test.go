package access_test

import "testing"

func TestPodSecurityLabels(t *testing.T) {
	labelled := func(label, standard string) string {
		return `{"metadata":[{"labels":{"pod-security.kubernetes.io/` + label + `":"` + standard + `"}}]}`
	}
	edit := func(before, after string) change { return update("kubernetes_namespace_v1", before, after) }
	check(t, map[string]row{
		"weaker": {
			change: edit(labelled("enforce", "restricted"), labelled("enforce", "baseline")),
			want:   "private: weakens its pod security standard from `restricted` to `baseline`",
		},
		"only a warning": {
			change: edit(labelled("enforce", "baseline"), labelled("warn", "baseline")), want: "private: stops enforcing the `baseline` pod security standard",
		},
		"unknown labels": {
			change: edit(labelled("enforce", "baseline"), "{}").withUnknown(`{"metadata":[{"labels":true}]}`),
			want:   "unknown: changes `pod-security.kubernetes.io/enforce` to a value that is not known yet",
		},
		"a weaker audit":  {change: edit(labelled("audit", "restricted"), labelled("audit", "baseline"))},
		"a new namespace": {change: edit("", labelled("enforce", "privileged")), want: "ordinary: admits `privileged` pods"},
	})
}

func TestServices(t *testing.T) {
	ofType := func(name string) string { return `{"spec":[{"type":"` + name + `"}]}` }
	balancer := func(ranges string) string {
		return `{"spec":[{"type":"LoadBalancer","load_balancer_source_ranges":[` + ranges + `]}]}`
	}
	annotated := func(name, text string) string {
		return with(balancer(""), `"metadata":[{"annotations":{"service.beta.kubernetes.io/`+name+`":"`+text+`"}}]`)
	}
	edit := func(before, after string) change { return update("kubernetes_service_v1", before, after) }
	internal := annotated("aws-load-balancer-scheme", "internal")
	const (
		isPublic           = "public: admits anyone through a load balancer"
		mayBePublic        = "unknown: changes `annotations` to a value that is not known yet"
		unknownAnnotations = `{"metadata":[{"annotations":true}]}`
	)
	check(t, map[string]row{
		"a node port":        {change: edit(ofType("ClusterIP"), ofType("NodePort")), want: "private: makes it reachable from outside the cluster (`type`)"},
		"a load balancer":    {change: edit(ofType("NodePort"), balancer("")), want: isPublic},
		"an internal one":    {change: edit(ofType("ClusterIP"), internal), want: "private: admits anyone through an internal load balancer"},
		"no longer internal": {change: edit(internal, balancer("")), want: isPublic},
		"dropped ranges":     {change: edit(balancer(`"10.0.0.0/8"`), balancer("")), want: isPublic},
		"a wider range":      {change: edit(balancer(`"10.1.0.0/16"`), balancer(`"10.0.0.0/8"`)), want: "private: admits `10.0.0.0/8` through a load balancer"},
		"an external address": {
			change: edit(ofType("ClusterIP"), `{"spec":[{"external_ips":["192.0.2.1"]}]}`), want: "private: makes it reachable at `192.0.2.1`",
		},
		"unknown annotations of an internal one": {
			change: edit(internal, with(balancer(""), `"metadata":[{}]`)).withUnknown(unknownAnnotations), want: mayBePublic,
		},
		"unknown annotations that had the ranges": {
			change: edit(annotated("load-balancer-source-ranges", "10.0.0.0/8"), with(balancer(""), `"metadata":[{}]`)).withUnknown(unknownAnnotations),
			want:   mayBePublic,
		},
		"dropped ranges beside unknown annotations": {
			change: edit(balancer(`"10.0.0.0/8"`), with(balancer(""), `"metadata":[{}]`)).withUnknown(unknownAnnotations), want: isPublic,
		},
		"anyone, spelled out":     {change: edit(balancer(""), balancer(`"0.0.0.0/0"`))},
		"ranges in an annotation": {change: edit(balancer(`"10.0.0.0/8","192.0.2.0/24"`), annotated("load-balancer-source-ranges", "192.0.2.0/24, 10.0.0.0/8"))},
		"a new load balancer":     {change: edit("", balancer("")), want: "ordinary: admits anyone through a load balancer"},
	})
}

func networkPolicy(spec string) string {
	return `{"metadata":[{"name":"fence","namespace":"shop"}],"spec":[{` + spec + `}]}`
}

const deniesIngress = `"policy_types":["Ingress"],"pod_selector":[{}]`

func TestNetworkPolicies(t *testing.T) {
	edit := func(before, after string) change {
		return update("kubernetes_network_policy_v1", networkPolicy(before), networkPolicy(after))
	}
	from := func(peer, port string) string {
		return deniesIngress + `,"ingress":[{"from":[` + peer + `],"ports":[` + port + `]}]`
	}
	pods := func(labels string) string { return `{"pod_selector":[{"match_labels":{` + labels + `}}]}` }
	tiers := func(values string) string {
		return `{"pod_selector":[{"match_expressions":[{"key":"tier","operator":"In","values":[` + values + `]}]}]}`
	}
	addresses := func(except string) string { return `{"ip_block":[{"cidr":"10.0.0.0/8","except":[` + except + `]}]}` }
	web := pods(`"tier":"web"`)
	check(t, map[string]row{
		"everything": {change: edit(deniesIngress, from("", "")), want: "private: lets all traffic in from anywhere"},
		"more ports": {
			change: edit(from(web, `{"port":"80","end_port":0}`), from(web, `{"port":"80","end_port":90,"protocol":"TCP"},{"port":"dns","protocol":"UDP"}`)),
			want:   "private: lets `80-90/tcp`, `dns/udp` in from pods with `tier=web` in its namespace",
		},
		"fewer labels": {
			change: edit(from(pods(`"app":"a","tier":"web"`), ""), from(web, "")), want: "private: lets all traffic in from pods with `tier=web` in its namespace",
		},
		"more values": {
			change: edit(from(web, ""), from(tiers(`"web","job"`), "")), want: "private: lets all traffic in from pods with `tier in (web,job)` in its namespace",
		},
		"every namespace": {
			change: edit(from(web, ""), from(with(web, `"namespace_selector":[null]`), "")),
			want:   "private: lets all traffic in from pods with `tier=web` in every namespace",
		},
		"a dropped exception": {change: edit(from(addresses(`"10.1.0.0/16"`), ""), from(addresses(""), "")), want: "private: lets all traffic in from `10.0.0.0/8`"},
		"a dropped direction": {change: edit(`"policy_types":["Ingress","Egress"]`, deniesIngress), want: "private: no longer limits traffic from every pod"},
		"a denial for fewer pods": {
			change: edit(deniesIngress, `"policy_types":["Ingress"],"pod_selector":[{"match_labels":{"app":"a"}}]`),
			want:   "private: no longer limits traffic to every pod",
		},
		"an unknown peer": {
			change: edit(from(web, ""), from(web, "")).withUnknown(`{"spec":[{"ingress":[{"from":true}]}]}`),
			want:   "unknown: lets all traffic in from a peer that is not known yet",
		},
		"a label as an expression":   {change: edit(from(web, ""), from(tiers(`"web"`), ""))},
		"a new policy that isolates": {change: create("kubernetes_network_policy", networkPolicy(from(web, "")))},
		"a new policy that opens":    {change: create("kubernetes_network_policy", networkPolicy(from("", ""))), want: "private: lets all traffic in from anywhere"},
	})
}

func TestADeletedNetworkPolicy(t *testing.T) {
	deleted := remove("kubernetes_network_policy", networkPolicy(deniesIngress))
	tell(t, map[string]story{
		"alone":              {change: deleted, want: "private: no longer limits traffic to every pod"},
		"with its namespace": {change: deleted, others: []change{remove("kubernetes_namespace_v1", `{"metadata":[{"name":"shop"}]}`)}},
		"under another type": {change: deleted, others: []change{create("kubernetes_network_policy_v1", networkPolicy(deniesIngress))}},
	})
}
