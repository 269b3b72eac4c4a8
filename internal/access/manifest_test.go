package access_test

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/access"
	"github.com/tfwarden/tfwarden/internal/secret"
)

func manifest(written, object string) string {
	return `{"manifest":` + written + `,"object":` + object + `}`
}

func ofKind(version, kind, members string) string {
	return `{"apiVersion":"` + version + `","kind":"` + kind + `",` + members + `}`
}

func podManifest(spec string) string { return ofKind("v1", "Pod", `"spec":{`+spec+`}`) }

func TestManifests(t *testing.T) {
	inCode := func(before, after string) change {
		return update("kubernetes_manifest", manifest(before, before), manifest(after, after))
	}
	outside := func(before, after string) change {
		return update("kubernetes_manifest", manifest(before, before), manifest(before, after))
	}
	const (
		rbac       = "rbac.authorization.k8s.io/v1"
		networking = "networking.k8s.io/v1"
	)
	binding := func(subjects string) string {
		return ofKind(rbac, "ClusterRoleBinding", `"roleRef":{"name":"view"},"subjects":[`+subjects+`]`)
	}
	role := func(verbs string) string {
		return ofKind(rbac, "Role", `"rules":[{"apiGroups":[""],"resources":["secrets"],"resourceNames":["db"],"verbs":[`+verbs+`]}]`)
	}
	nonRoot := func(ofContainer string) string {
		return podManifest(`"securityContext":{"runAsNonRoot":true},"initContainers":[{"name":"a","securityContext":{"runAsNonRoot":` + ofContainer + `}}]`)
	}
	fence := func(version, ingress string) string {
		return ofKind(version, "NetworkPolicy", `"spec":{"ingress":[`+ingress+`]}`)
	}
	fromPods := func(more string) string { return fence(networking, `{"from":[{"podSelector":{}`+more+`}]}`) }
	filled := fromPods(`,"ipBlock":{"cidr":null},"namespaceSelector":{"matchLabels":null}`)
	namespace := func(labels string) string { return ofKind("v1", "Namespace", `"metadata":{"labels":{`+labels+`}}`) }
	labelled := manifest(namespace(""), namespace(`"pod-security.kubernetes.io/enforce":"baseline"`))
	check(t, map[string]row{
		"a subject added outside": {
			change: outside(binding(`{"kind":"User","name":"a"}`), binding(`{"kind":"User","name":"a"},{"kind":"User","name":"b"}`)),
			want:   "private: grants `view` to `b`",
		},
		"a verb":          {change: inCode(role(`"get"`), role(`"get","patch"`)), want: "private: allows `patch` on `secrets/db`"},
		"the node's PIDs": {change: outside(podManifest(`"hostPID":null`), podManifest(`"hostPID":true`)), want: "private: shares the node's processes"},
		"a container that overrides its pod": {
			change: inCode(nonRoot("null"), nonRoot("false")), want: "private: no longer keeps container `a` from running as root",
		},
		"a network policy": {
			change: inCode(fence(networking, ""), fence(networking, `{"from":[{"podSelector":{"matchLabels":{"appName":"a"}}}]}`)),
			want:   "private: lets all traffic in from pods with `appName=a` in its namespace",
		},
		"a selector that the provider fills with nulls": {
			change: update("kubernetes_manifest", manifest(fromPods(""), filled), manifest(fromPods(`,"namespaceSelector":{}`), filled)),
			want:   "private: lets all traffic in from every pod in every namespace",
		},
		"an empty rule added outside": {
			change: outside(fence(networking, ""), fence(networking, `{"from":null,"ports":null}`)), want: "private: lets all traffic in from anywhere",
		},
		"a kind of the same name in another group": {change: inCode(fence("example.com/v1", ""), fence("example.com/v1", "{}"))},
		"a field that the provider will fill in":   {change: outside(podManifest(""), podManifest("")).withUnknown(`{"object":{"spec":{"hostPID":true}}}`)},
		"labels that the provider will read again": {
			change: update("kubernetes_manifest", labelled, labelled).withUnknown(`{"object":{"metadata":{"labels":true}}}`),
		},
		"an object that is not known": {
			change: create("kubernetes_manifest", manifest(podManifest(`"hostNetwork":true`), "null")).withUnknown(`{"object":true}`),
			want:   "ordinary: shares the node's network",
		},
	})
}

func TestWhatIsSecretInAManifestIsSoInItsObject(t *testing.T) {
	body := podManifest(`"volumes":[{"hostPath":{"path":"/canary"}}]`)
	c := create("kubernetes_manifest", manifest(body, body)).read(t)
	c.After.Get("manifest").Get("spec").Get("volumes").Hidden = true

	got := words(access.Widenings(c, asItIs))
	if strings.Contains(got, "canary") || !strings.Contains(got, secret.Placeholder) {
		t.Errorf("got %q", got)
	}
}
