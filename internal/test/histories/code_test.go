package histories

import (
	"maps"
	"slices"
)

// code is what a commit holds, as the model sees it. A root keeps its id wherever its directory and its state move.
type code struct {
	dirs      map[string]string // by root
	states    map[string]string // the name of each root's state in the backend
	resources map[resourceID]spec
	rules     map[rule]bool
	consents  map[consent]bool
}

type resourceID struct{ root, name string }

// spec is a terraform_data resource. A new input updates it, and a new trigger replaces it.
type spec struct{ input, trigger string }

// rule is an entry of guard.protect or guard.disposable, for a resource of that name in any root.
type rule struct{ list, name string }

const (
	protect    = "protect"
	disposable = "disposable"
)

// consent is an entry of allow, as a denial printed it.
type consent struct {
	file    string // that the denial named
	text    string
	root    string // its name, not its id
	address string // "" for a removed root
	owner   int    // the pull request that it was pasted into; for a direct push, a negative number of its own
}

func newCode() code {
	return code{
		dirs:      map[string]string{},
		states:    map[string]string{},
		resources: map[resourceID]spec{},
		rules:     map[rule]bool{},
		consents:  map[consent]bool{},
	}
}

func (c code) clone() code {
	return code{
		dirs:      maps.Clone(c.dirs),
		states:    maps.Clone(c.states),
		resources: maps.Clone(c.resources),
		rules:     maps.Clone(c.rules),
		consents:  maps.Clone(c.consents),
	}
}

func (c code) roots() []string { return slices.Sorted(maps.Keys(c.dirs)) }

func (c code) specsOf(root string) map[string]spec {
	specs := map[string]spec{}
	for id, resource := range c.resources {
		if id.root == root {
			specs[id.name] = resource
		}
	}
	return specs
}

// rootAt returns the root whose state this is, or "".
func (c code) rootAt(state string) string {
	for root, own := range c.states {
		if own == state {
			return root
		}
	}
	return ""
}

// sameRoot reports whether two commits want the same resources for a root, in the same state.
func sameRoot(a, b code, root string) bool {
	return a.states[root] == b.states[root] && maps.Equal(a.specsOf(root), b.specsOf(root))
}

// mergeCode is a three-way merge. It reports false for a conflict.
func mergeCode(base, ours, theirs code) (code, bool) {
	merged := ours.clone()
	clean := takeChanges(merged.dirs, base.dirs, theirs.dirs) &&
		takeChanges(merged.states, base.states, theirs.states) &&
		takeChanges(merged.resources, base.resources, theirs.resources) &&
		takeChanges(merged.rules, base.rules, theirs.rules) &&
		takeChanges(merged.consents, base.consents, theirs.consents)
	return merged, clean && merged.isWhole()
}

// takeChanges does to ours what theirs did to base, unless ours has changed the same key in another way.
func takeChanges[K, V comparable](ours, base, theirs map[K]V) bool {
	var absent V
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(base)), maps.Keys(theirs)) {
		switch {
		case theirs[key] == base[key], theirs[key] == ours[key]:
		case ours[key] != base[key]:
			return false
		case theirs[key] == absent:
			delete(ours, key)
		default:
			ours[key] = theirs[key]
		}
	}
	return true
}

// isWhole is false after one side has added to a root that the other deleted.
func (c code) isWhole() bool {
	for id := range c.resources {
		if c.dirs[id.root] == "" {
			return false
		}
	}
	return slices.Equal(c.roots(), slices.Sorted(maps.Keys(c.states)))
}
