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
