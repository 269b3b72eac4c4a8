package histories

import "testing"

var oneRoot = setting{layout: singleRoot, roots: 1, clone: shallowClone}

// rareScripts are histories that few seeds draw. Unlike a seed's, they stay the same when the moves change.
var rareScripts = map[string]script{
	"a pull request leaves the state that a denied push chose": {
		setting: oneRoot,
		moves: []move{
			{kind: &moveKind{play: (*world).pushDirectly}, edits: []edit{{kind: moveBackend}}},
			{kind: &moveKind{play: (*world).ship}, edits: []edit{{kind: moveBackend, variant: 1}}},
		},
	},
	"a dismissed approval follows one that a red run used, for the same id": {
		setting: setting{layout: singleRoot, roots: 1, clone: shallowClone, idsRepeat: true, protectDB: true},
		moves: []move{
			{kind: &moveKind{play: (*world).fail}, edits: []edit{{kind: setTrigger}}, mishap: laterStepFails},
			{kind: &moveKind{play: (*world).dismiss}, unruly: true},
		},
	},
	"a dismissed approval follows one that half an apply used, for the same id": {
		setting: setting{layout: singleRoot, roots: 1, clone: shallowClone, idsRepeat: true, protectDB: true},
		moves: []move{
			{kind: &moveKind{play: (*world).fail}, edits: []edit{{kind: setTrigger}, {resource: 1}}, mishap: lastResourceFails},
			{kind: &moveKind{play: (*world).dismiss}, unruly: true},
		},
	},
	"a slow job has a state that a run in progress has left": {
		setting: oneRoot,
		moves:   []move{{kind: &moveKind{play: (*world).overlap}, edits: []edit{{kind: moveBackend, variant: 1}}}},
	},
	"a slow job has a state that a revert of the config has left": {
		setting: setting{layout: listedRoots, roots: 2, clone: shallowClone},
		moves:   []move{{kind: &moveKind{play: (*world).overlap}, edits: []edit{{kind: moveBackend}}, pick: 2}},
	},
	"a root moves with its state, whose ids a deleted root has too": {
		setting: setting{layout: discoveredRoots, roots: 2, clone: shallowClone, idsRepeat: true, copiesFiles: true},
		moves: []move{
			{kind: &moveKind{play: (*world).pushDirectly}, edits: []edit{{kind: deleteRoot}}},
			{kind: &moveKind{play: (*world).ship}, edits: []edit{{kind: moveDirectory}}},
			{kind: &moveKind{play: (*world).ship}, edits: []edit{{kind: migrateBackend}}},
		},
	},
	"a denied pull request is merged into a root whose plan is never empty": {
		setting: setting{layout: singleRoot, roots: 1, clone: shallowClone, hasClock: true},
		moves:   []move{{kind: &moveKind{play: (*world).mergeUnread}, edits: []edit{{kind: setTrigger}}}},
	},
	"a direct push replaces what is protected": {
		setting: setting{layout: singleRoot, roots: 1, clone: shallowClone, protectDB: true},
		moves:   []move{{kind: &moveKind{play: (*world).pushDirectly}, edits: []edit{{kind: setTrigger}}}},
	},
}

func TestRareHistories(t *testing.T) {
	for name, s := range rareScripts {
		t.Run(name, func(t *testing.T) {
			w := inMemory(t)(s)
			if w.broken != nil {
				t.Errorf("It breaks the promise that %s. %s", w.broken.promise, w)
			}
		})
	}
}
