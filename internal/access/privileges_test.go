package access_test

import "testing"

// deployment has one pod spec, as a typed resource spells it.
func deployment(spec string) string {
	return `{"metadata":[{"name":"api","namespace":"shop"}],"spec":[{"template":[{"spec":[` + spec + `]}]}]}`
}

func secured(name, context string) string {
	return `{"name":"` + name + `","security_context":[{` + context + `}]}`
}

func TestContainerPrivileges(t *testing.T) {
	edit := func(before, after string) change {
		return update("kubernetes_deployment_v1", deployment(`{"container":[`+before+`]}`), deployment(`{"container":[`+after+`]}`))
	}
	context := func(before, after string) change { return edit(secured("app", before), secured("app", after)) }
	const (
		privileged = `"privileged":true`
		nonRoot    = `"run_as_non_root":true`
	)
	check(t, map[string]row{
		"privileged": {change: context(`"privileged":false`, privileged), want: "administrator: gives administrator access: makes container `app` privileged"},
		"root":       {change: context(`"run_as_user":""`, `"run_as_user":"0"`), want: "private: runs container `app` as root"},
		"non-root":   {change: context(nonRoot, `"run_as_non_root":false`), want: "private: no longer keeps container `app` from running as root"},
		"escalation": {change: context(`"allow_privilege_escalation":false`, ""), want: "private: lets container `app` escalate privileges"},
		"a capability": {
			change: context(`"capabilities":[{"add":["CAP_CHOWN"]}]`, `"capabilities":[{"add":["NET_ADMIN","chown"]}]`),
			want:   "private: adds `NET_ADMIN` to the capabilities of container `app`",
		},
		"every capability": {
			change: context(`"capabilities":[{"add":["CHOWN"]}]`, `"capabilities":[{"add":["ALL"]}]`),
			want:   "administrator: gives administrator access: adds `ALL` to the capabilities of container `app`",
		},
		"fewer dropped": {
			change: context(`"capabilities":[{"drop":["ALL"]}]`, `"capabilities":[{"drop":["NET_RAW"]}]`),
			want:   "private: no longer drops `ALL` from the capabilities of container `app`",
		},
		"privileged in place of a capability": {
			change: context(`"capabilities":[{"add":["NET_ADMIN"]}]`, privileged),
			want:   "administrator: gives administrator access: makes container `app` privileged",
		},
		"seccomp":     {change: context("", `"seccomp_profile":[{"type":"Unconfined"}]`), want: "private: turns off seccomp for container `app`"},
		"a host port": {change: edit(`{"name":"a","port":[{"host_port":0}]}`, `{"name":"a","port":[{"host_port":80}]}`), want: "private: opens the node's port `80` for container `a`"},
		"a second privileged container": {
			change: edit(secured("app", privileged), secured("log", privileged)+","+secured("app", privileged)),
			want:   "administrator: gives administrator access: makes container `log` privileged",
		},
		"an unknown setting": {
			change: context("", "").withUnknown(deployment(`{"container":[{"security_context":[{"privileged":true}]}]}`)),
			want:   "unknown: changes `privileged` to a value that is not known yet",
		},
		"an unknown setting of a sidecar": {
			change: edit(`{"name":"app"}`, secured("log", "")+`,{"name":"app"}`).withUnknown(deployment(`{"container":[{"security_context":[{"privileged":true}]}]}`)),
			want:   "unknown: changes `privileged` to a value that is not known yet",
		},
		"a user in place of non-root": {change: context(nonRoot, `"run_as_user":"1000"`)},
		"a renamed container":         {change: edit(secured("app", privileged), secured("web", privileged))},
		"a plain sidecar":             {change: edit(secured("app", nonRoot), `{"name":"log"},`+secured("app", nonRoot))},
	})
}

func TestPodPrivileges(t *testing.T) {
	edit := func(before, after string) change {
		return update("kubernetes_deployment", deployment(before), deployment(after))
	}
	mounting := func(path string) string { return `{"volume":[{"host_path":[{"path":"` + path + `"}]}]}` }
	ofPod := func(container string) string {
		return `{"security_context":[{"run_as_non_root":true}],"container":[` + container + `]}`
	}
	const sharesPID = "private: shares the node's processes"
	check(t, map[string]row{
		"the node's namespaces": {
			change: edit(`{"host_network":false}`, `{"host_network":true,"host_ipc":true}`),
			want:   "private: shares the node's network\nprivate: shares the node's IPC",
		},
		"a wider host path": {change: edit(mounting("/var/log/app"), mounting("/var/log/")), want: "private: mounts the node's `/var/log/`"},
		"the runtime's socket": {
			change: edit("{}", mounting("/var/run/docker.sock")), want: "administrator: gives administrator access: mounts the node's `/var/run/docker.sock`",
		},
		"the pod's user": {
			change: edit(`{"container":[{"name":"a"}]}`, `{"security_context":[{"run_as_user":"0"}],"container":[{"name":"a"}],"init_container":[{"name":"b"}]}`),
			want:   "private: runs containers `a`, `b` as root",
		},
		"a pod": {change: update("kubernetes_pod_v1", `{"spec":[{}]}`, `{"spec":[{"host_pid":true}]}`), want: sharesPID},
		"a cron job": {
			change: update("kubernetes_cron_job_v1", `{"spec":[]}`, `{"spec":[{"job_template":[`+deployment(`{"host_pid":true}`)+`]}]}`), want: sharesPID,
		},
		"non-root that moves to the pod":     {change: edit(`{"container":[`+secured("a", `"run_as_non_root":true`)+`]}`, ofPod(`{"name":"a"}`))},
		"an unset switch read back as false": {change: edit(ofPod(secured("a", "")), ofPod(secured("a", `"run_as_non_root":false`)))},
		"a new workload":                     {change: create("kubernetes_job_v1", deployment(`{"container":[{"name":"a"}]}`))},
		"a new agent":                        {change: create("kubernetes_daemonset", deployment(mounting("/var/log"))), want: "ordinary: mounts the node's `/var/log`"},
	})
}

func TestAWorkloadThatGetsAnotherTypeKeepsItsPrivileges(t *testing.T) {
	agent := deployment(`{"container":[` + secured("app", `"privileged":true`) + `]}`)
	tell(t, map[string]story{
		"the same object": {change: create("kubernetes_daemon_set_v1", agent), others: []change{remove("kubernetes_daemonset", agent)}},
		"another kind": {
			change: create("kubernetes_daemon_set_v1", agent), others: []change{remove("kubernetes_job", agent)},
			want: "administrator: gives administrator access: makes container `app` privileged",
		},
	})
}
