package access

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tfwarden/tfwarden/internal/value"
)

// This file respells a kubernetes_manifest as the typed resource of its kind, so that one row serves both.

// typedKinds has the type that is spelled like each API group's kind.
var typedKinds = map[string]string{
	"Namespace":                       "kubernetes_namespace",
	"Service":                         "kubernetes_service",
	"Pod":                             "kubernetes_pod",
	"ReplicationController":           "kubernetes_replication_controller",
	"apps/Deployment":                 "kubernetes_deployment",
	"apps/ReplicaSet":                 "kubernetes_replica_set",
	"apps/StatefulSet":                "kubernetes_stateful_set",
	"apps/DaemonSet":                  "kubernetes_daemon_set",
	"batch/Job":                       "kubernetes_job",
	"batch/CronJob":                   "kubernetes_cron_job",
	"networking.k8s.io/NetworkPolicy": "kubernetes_network_policy",
	rbacGroup + "/Role":               "kubernetes_role",
	rbacGroup + "/ClusterRole":        "kubernetes_cluster_role",
	rbacGroup + "/RoleBinding":        "kubernetes_role_binding",
	rbacGroup + "/ClusterRoleBinding": "kubernetes_cluster_role_binding",
}

// typedKeys are those that the provider does not just put in snake case.
var typedKeys = map[string]string{
	"containers": "container", "initContainers": "init_container", "volumes": "volume", "rules": "rule", "subjects": "subject",
	"hostPID": "host_pid", "hostIPC": "host_ipc", "externalIPs": "external_ips", "nonResourceURLs": "non_resource_urls",
}

// labelMaps have keys that are data.
var labelMaps = []string{"labels", "annotations", "matchLabels"}

// asTyped returns any other change as it is. A manifest that becomes one of another kind counts as new.
func (c Change) asTyped() Change {
	if c.Type != "kubernetes_manifest" {
		return c
	}
	oldType := typeOfManifest(c.Before)
	typed := Change{Type: typeOfManifest(c.After), Replaced: c.Replaced, Provider: c.Provider}
	if c.isDelete() {
		typed.Type = oldType
	}
	if typed.Type == "" {
		return c
	}
	planned := c.After.Get("object")
	if oldType == typed.Type {
		typed.Before = typedSide(c.Before, planned)
	}
	if !c.isDelete() {
		typed.After = typedSide(c.After, planned)
	}
	return typed
}

func typeOfManifest(resource *value.Value) string {
	for _, attribute := range []string{"manifest", "object"} { // an imported one has only its object
		body := resource.Get(attribute)
		if kind := body.Get("kind").Str(); kind != "" {
			version := body.Get("apiVersion").Str()
			return typedKinds[version[:strings.LastIndexByte(version, '/')+1]+kind]
		}
	}
	return ""
}

func typedSide(resource, planned *value.Value) *value.Value {
	manifest := resource.Get("manifest")
	body := manifest
	if object := resource.Get("object"); object.Is(value.Object) {
		body = inForce(object, manifest, planned)
	}
	typed := respelled(*cmp.Or(body, &value.Value{}))
	typed.Hidden = typed.Hidden || resource.IsConcealed()
	return &typed
}

// inForce returns the object, which is what the cluster has. The provider plans whatever the manifest leaves out as unknown,
// so there both sides go by their manifests. What is secret in the manifest is so in the object, which no plan marks.
func inForce(object, manifest, planned *value.Value) *value.Value {
	if object.Is(value.Unknown) || planned.Is(value.Unknown) {
		written := *cmp.Or(manifest, &value.Value{})
		written.Key = object.Key
		written.Hidden = written.Hidden || object.IsConcealed()
		return &written
	}
	merged := *object
	merged.Hidden = merged.Hidden || manifest.IsConcealed()
	merged.Items = make([]value.Value, len(object.Items))
	for i := range object.Items {
		item := &object.Items[i]
		if object.Is(value.List) {
			merged.Items[i] = *inForce(item, manifest.At(i), planned.At(i))
		} else {
			written := manifest.Get(item.Key)
			merged.Items[i] = withoutFiller(*inForce(item, written, planned.Get(item.Key)), written)
		}
	}
	return &merged
}

// withoutFiller tells a block that is not there from an empty one, such as a selector of every namespace.
// The provider gives both all their attributes as null, so only the manifest knows.
func withoutFiller(member value.Value, written *value.Value) value.Value {
	isSet := func(attribute value.Value) bool { return attribute.Kind != value.Null }
	if member.Kind == value.Object && written.IsNull() && !slices.ContainsFunc(member.Items, isSet) {
		return value.Value{Key: member.Key}
	}
	return member
}

func respelled(v value.Value) value.Value {
	if len(v.Items) == 0 || slices.Contains(labelMaps, v.Key) {
		return v
	}
	items := make([]value.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = respelled(item)
		items[i].Key = cmp.Or(typedKeys[item.Key], snakeCase(item.Key))
	}
	if v.Kind == value.Object {
		items = value.NewMap(items).Items
	}
	v.Items = items
	return v
}

func snakeCase(key string) string {
	var snake strings.Builder
	for _, letter := range key {
		if unicode.IsUpper(letter) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(letter))
	}
	return snake.String()
}
