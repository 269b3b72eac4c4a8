package access

import "github.com/tfwarden/tfwarden/internal/result"

// postureType is for settings that mean something only together, and that only the resource's own past can cover.
type postureType struct {
	types string
	// guardsNamespace says that the resource is for the pods of its namespace, and not for itself.
	guardsNamespace bool
	judge           judge
}

var postureTypes = newTable(func(t postureType) string { return t.types }, []postureType{
	{types: podTypes, judge: judgeOf(readPodAt("spec"), wording.podPrivileges)},
	{types: workloadTypes, judge: judgeOf(readPodAt("spec.template.spec"), wording.podPrivileges)},
	{types: cronJobTypes, judge: judgeOf(readPodAt("spec.job_template.spec.template.spec"), wording.podPrivileges)},
	{types: "kubernetes_namespace kubernetes_namespace_v1 kubernetes_labels", judge: judgeOf(readPodSecurity, wording.podSecurity)},
	{types: "kubernetes_service kubernetes_service_v1", judge: judgeOf(readExposure, wording.exposure)},
	{types: "kubernetes_network_policy*", guardsNamespace: true, judge: judgeOf(readNetworkPolicy, wording.networkPolicy)},
	{types: "vault_policy", judge: judgeOf(readVaultPolicy, wording.vaultPolicy)},
}, boundPostures())

// posture is what one row reads of a change.
type posture struct {
	postureType
	reading reading
	object  objectName
}

func readPostures(c Change) []posture {
	var postures []posture
	for row, t := range postureTypes.rowsFor(c.Type) {
		postures = append(postures, posture{postureType: t, reading: t.judge(c), object: c.objectName(row)})
	}
	return postures
}

func (e *Entry) loosenedPostures(w wording) []result.Widening {
	var all []result.Widening
	for _, p := range e.postures {
		if e.delete && e.leavesNothingOpen(p) {
			continue
		}
		predecessor := e.survey.turnover.deleted[p.object]
		if e.create {
			p.reading = p.reading.following(predecessor)
		}
		widenings := p.reading.widenings(w)
		isOnWhatIsNew := e.create && predecessor == nil && (!p.guardsNamespace || e.survey.fates.isNew(p.object.namespace, e.provider))
		for i := range widenings {
			widenings[i].Ordinary = isOnWhatIsNew && !widenings[i].Level.IsBroad()
		}
		all = append(all, widenings...)
	}
	return all
}

// leavesNothingOpen reports whether a deleted object comes back under another address, or goes with its namespace.
func (e *Entry) leavesNothingOpen(p posture) bool {
	return e.survey.turnover.created[p.object] || e.survey.fates.befalls(gone, p.object.namespace, scope{provider: e.provider})
}
