package access

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
)

var (
	kubernetesRole    = &dialect{allows: "allows {what}{ on }", what: "a verb", isAdmin: isKubernetesAdmin}
	kubernetesBinding = &dialect{
		allows: "grants {what}{ on }{ to }", what: "a role", includes: ranked("cluster-admin > *", "admin > edit > view"),
		isPublic: memberAmong("system:anonymous system:unauthenticated system:authenticated"),
		isAdmin: func(p permission) bool {
			return p.what.has("cluster-admin") || p.what.has("admin") && p.on.isEverything()
		},
	}
)

var kubernetesBindings = []bindingType{
	{
		types: "kubernetes_role kubernetes_role_v1 kubernetes_cluster_role kubernetes_cluster_role_v1", at: "rule",
		dialect: kubernetesRole, what: "verbs", isOwn: true, keys: withKubernetesResources,
	},
	{
		types:   "kubernetes_*role_binding kubernetes_*role_binding_v1",
		dialect: kubernetesBinding, who: "subject.name", what: "role_ref.name", on: "metadata.namespace", keys: withSubjectKinds,
	},
}

const rbacGroup = "rbac.authorization.k8s.io"

// isKubernetesAdmin counts bind unless it is only for a role by name, and a lesser one.
func isKubernetesAdmin(p permission) bool {
	switch p.what.terms[0].key {
	case "escalate", "impersonate":
		return true
	case "bind":
		return isOnRBAC(p.on, "cluster-admin") || isOnRBAC(p.on, "admin")
	case everything.key:
		return isOnRBAC(p.on, "")
	}
	return false
}

// isOnRBAC reports whether one of singles has roles or bindings of that name. "" is any name.
func isOnRBAC(on set, name string) bool {
	group, rest, _ := strings.Cut(on.terms[0].key, " ")
	resource, ownName, _ := strings.Cut(rest, " ")
	isOfRBAC := slices.ContainsFunc([]string{"roles", "clusterroles", "rolebindings", "clusterrolebindings"}, func(kind string) bool {
		return address.Glob(group, rbacGroup) && address.Glob(resource, kind)
	})
	return on.isEverything() || isOfRBAC && (name == "" || address.Glob(ownName, name))
}

// withSubjectKinds tells a Kubernetes user from a service account of the same name, and one namespace's from another's.
func withSubjectKinds(p *permission, block place) {
	p.who.terms = nil
	for _, subject := range block.all("subject") {
		subject = subject.alone()
		for _, name := range subject.terms("name") {
			name.key = subject.first("kind") + "/" + name.key
			if subject.first("kind") == "ServiceAccount" {
				name.key += "/" + subject.first("namespace")
			}
			p.who.terms = append(p.who.terms, name)
		}
	}
	p.who = setOf(p.who.terms)
}

// withKubernetesResources makes what a rule is on out of its groups, resources and names.
func withKubernetesResources(p *permission, rule place) {
	rule = rule.alone()
	groups := rule.all("api_groups")
	p.on.terms = rule.terms("non_resource_urls")
	for _, resource := range rule.terms("resources") {
		for _, group := range groups {
			for _, name := range setOf(rule.terms("resource_names")).terms {
				p.on.terms = append(p.on.terms, kubernetesResource(group.term(), resource, name))
			}
		}
	}
}

func kubernetesResource(group, resource, name term) term {
	t := term{text: resource.text, key: group.key + " " + resource.key + " " + name.key}
	t.hidden = group.hidden || resource.hidden || name.hidden
	t.unknown = group.unknown || resource.unknown || name.unknown
	if group.text != "" {
		t.text += "." + group.text
	}
	if name.text != "" {
		t.text += "/" + name.text
	}
	if t.key == "* * *" {
		t.key = everything.key
	}
	return t
}
