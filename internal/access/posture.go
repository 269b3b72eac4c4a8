package access

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// postureType is for settings that mean something only together, and that only the resource's own past can cover.
type postureType struct {
	types string
	// guardsNamespace says that the resource is for the pods of its namespace, and not for itself.
	guardsNamespace bool
	judge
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

// judge reads each side of a change, and compares the two. A side that does not exist is nil.
type judge struct {
	read    func(resource place) any
	compare func(w wording, before, after any) []result.Widening
}

func judgeOf[T any](read func(place) *T, compare func(w wording, before, after *T) []result.Widening) judge {
	return judge{
		read: func(resource place) any { return read(resource) },
		compare: func(w wording, before, after any) []result.Widening {
			old, _ := before.(*T)
			now, _ := after.(*T)
			return compare(w, old, now)
		},
	}
}

// posture is what one row reads of both sides of a change.
type posture struct {
	postureType
	before, after any
	object        objectName
}

// objectName stays the same when an object gets another address or another version of its type.
type objectName struct {
	kind, name, provider string
	namespace            owner
	row                  int
}

// typeSpellings make one of the types for the same kind of object.
var typeSpellings = strings.NewReplacer("_v1", "", "daemonset", "daemon_set")

func readPostures(c Change) []posture {
	var postures []posture
	for i, t := range postureTypes.rowsFor(c.Type) {
		p := posture{postureType: t}
		if c.Before.Is(value.Object) {
			p.before = t.read(placeOf(c.Before))
			p.object = c.objectName(c.Before, i)
		}
		if c.After.Is(value.Object) {
			p.after = t.read(placeOf(c.After))
			p.object = c.objectName(c.After, i)
		}
		postures = append(postures, p)
	}
	return postures
}

func (c Change) objectName(side *value.Value, row int) objectName {
	return objectName{
		kind:      typeSpellings.Replace(c.Type),
		name:      ownName(c.Type, side),
		provider:  c.provider().Key,
		namespace: ownerOf(placeOf(side), "metadata.namespace"),
		row:       row,
	}
}

// turnover has the postures that a plan deletes and creates. An object in both only moves.
type turnover struct {
	deleted map[objectName]any
	created map[objectName]bool
}

func (t *turnover) note(e *Entry) {
	if t.deleted == nil {
		*t = turnover{deleted: map[objectName]any{}, created: map[objectName]bool{}}
	}
	for _, p := range e.postures {
		switch {
		case p.object.name == "":
		case e.delete:
			t.deleted[p.object] = p.before
		case e.create:
			t.created[p.object] = true
		}
	}
}

func (e *Entry) loosenedPostures(w wording) []result.Widening {
	var all []result.Widening
	for _, p := range e.postures {
		if e.delete && e.leavesNothingOpen(p) {
			continue
		}
		if e.create {
			p.before = e.survey.turnover.deleted[p.object]
		}
		widenings := p.compare(w, p.before, p.after)
		isOnWhatIsNew := p.before == nil && (!p.guardsNamespace || e.survey.fates.isNew(p.object.namespace, e.provider))
		for i := range widenings {
			widenings[i].Ordinary = isOnWhatIsNew && !widenings[i].Level.IsBroad()
		}
		all = slices.Concat(all, widenings)
	}
	return all
}

// leavesNothingOpen reports whether a deleted object comes back under another address, or goes with its namespace.
func (e *Entry) leavesNothingOpen(p posture) bool {
	return e.survey.turnover.created[p.object] || e.survey.fates.befalls(gone, p.object.namespace, scope{provider: e.provider})
}

func line(level result.AccessLevel, text string) result.Widening {
	if level == result.AccessAdmin {
		text = givesAdmin + text
	}
	return result.Widening{Level: level, Text: text}
}

func becomesUnknown(attribute string) result.Widening {
	return line(result.AccessUnknown, "changes "+prose.Code(attribute)+" to a value that is not known yet")
}

// uncoveredTerms returns the known terms that none of the others includes.
func uncoveredTerms(terms, others []term, includes func(broad, narrow string) bool) []term {
	isAmongOthers := map[string]bool{}
	for _, other := range others {
		isAmongOthers[other.key] = !other.unknown
	}
	return filter(terms, func(t term) bool {
		if t.unknown || isAmongOthers[t.key] {
			return false
		}
		return includes == nil || !slices.ContainsFunc(others, func(other term) bool { return !other.unknown && includes(other.key, t.key) })
	})
}
