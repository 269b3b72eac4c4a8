package result

import (
	"slices"
	"strings"
)

// mergeUnmanaged does for the roots of several jobs what one job does for its own: an object that any of them
// manages is managed, and each object counts under one root.
func (r *Run) mergeUnmanaged() {
	var (
		listers []*Root
		failed  []string
	)
	for i := range r.Roots {
		switch root := &r.Roots[i]; {
		case root.Failure != nil:
			failed = append(failed, root.Name)
		case root.inventory() != nil:
			listers = append(listers, root)
		}
	}
	slices.SortFunc(listers, func(a, b *Root) int { return strings.Compare(a.Name, b.Name) })
	if len(failed) > 0 {
		for _, root := range listers {
			root.Drift.withdrawObjects(UnknownStates(failed))
		}
		return
	}
	countManagedOnce(listers)
	held := heldByAny(listers)
	owners := ownersOf(listers)
	compared := map[string]bool{}
	for _, root := range listers {
		compared[root.Name] = true
	}
	for _, root := range listers {
		inventory := root.Drift.Unmanaged
		root.Drift.AddFindings(inventory.Deferred)
		inventory.Deferred = nil
		inventory.IsShare = false
		root.Drift.dropObjects(func(object Object) bool { return held.Has(object.Key) || isAnothers(owners, object.Key, root) })
		inventory.Uncompared = slices.DeleteFunc(inventory.Uncompared, func(name string) bool { return compared[name] })
	}
}

// countManagedOnce puts each managed object under the first root that has listed it.
func countManagedOnce(roots []*Root) {
	var managed ObjectIndex[bool]
	for _, root := range roots {
		for _, key := range root.Drift.Unmanaged.Managed {
			managed.Add(key, true)
		}
	}
	var counters ObjectIndex[*Root]
	for _, root := range roots {
		inventory := root.Drift.Unmanaged
		for _, object := range inventory.Objects {
			if managed.Has(object.Key) {
				inventory.Managed = append(inventory.Managed, object.Key)
			}
		}
		inventory.Managed = slices.DeleteFunc(inventory.Managed, func(key ObjectKey) bool {
			counters.Add(key, root)
			return isAnothers(&counters, key, root)
		})
	}
}

func isAnothers(owners *ObjectIndex[*Root], key ObjectKey, root *Root) bool {
	owner, found := owners.Find(key)
	return found && owner != root
}

func heldByAny(roots []*Root) *ObjectIndex[bool] {
	held := &ObjectIndex[bool]{}
	for _, root := range roots {
		inventory := root.Drift.Unmanaged
		for _, key := range slices.Concat(inventory.Held, inventory.Managed) {
			held.Add(key, true)
		}
	}
	return held
}

// ownersOf gives each object to the root for which it is a high finding, and else to the first that has it.
func ownersOf(roots []*Root) *ObjectIndex[*Root] {
	owners := &ObjectIndex[*Root]{}
	for _, root := range roots {
		isHigh := map[string]bool{}
		for _, finding := range root.Drift.Findings {
			isHigh[finding.Address] = finding.Severity == High
		}
		for _, object := range root.Drift.Unmanaged.Objects {
			if isHigh[object.Address] {
				owners.Add(object.Key, root)
			}
		}
	}
	for _, root := range roots {
		for _, object := range root.Drift.Unmanaged.Objects {
			owners.Add(object.Key, root)
		}
	}
	return owners
}

// withdrawObjects puts a gap in the place of all that was listed.
func (d *Drift) withdrawObjects(why Gap) {
	if d.Unmanaged.Types == 0 {
		return
	}
	d.dropObjects(func(Object) bool { return true })
	d.Unmanaged = &Unmanaged{Gaps: []Gap{why}}
}

// dropObjects takes objects out of the inventory, with their findings.
func (d *Drift) dropObjects(isDropped func(Object) bool) {
	dropped := map[string]bool{}
	d.Unmanaged.Objects = slices.DeleteFunc(d.Unmanaged.Objects, func(object Object) bool {
		dropped[object.Address] = isDropped(object)
		return dropped[object.Address]
	})
	d.Findings = slices.DeleteFunc(d.Findings, func(finding Finding) bool { return dropped[finding.Address] })
}
