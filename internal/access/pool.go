package access

import (
	"slices"
	"strings"
)

// pool is grants, each once, filed so that finding those that could cover another does not take a look at all of them.
type pool struct {
	rules       map[shelf][]*rule
	permissions map[shelf][]*permission
	drawers     map[drawer][]int // positions on the shelf

	seenRules       map[rule]bool
	seenPermissions map[string]bool
}

// shelf holds the grants of one effect and one kind, of one owner.
type shelf struct {
	slot, owner string
	denies      bool
}

// drawer holds the permissions of a shelf that have a term with that anchor.
type drawer struct {
	shelf
	isOfWho bool // or else of on
	anchor  string
}

// shelving says where a pool has the grants of a home, if it has them at all.
type shelving func(h home, denies bool) (s shelf, isShelved bool)

// byOwner is for a whole plan, in which only its owner's name can say whose a grant is.
func byOwner(h home, denies bool) (shelf, bool) {
	return shelf{slot: h.slot, owner: h.owner.name, denies: denies}, h.owner.name != ""
}

// bySlot is for one resource, whose owner may be about to get a new id.
func bySlot(h home, denies bool) (shelf, bool) { return shelf{slot: h.slot, denies: denies}, true }

func (p *pool) add(g grants, shelve shelving) {
	if p.rules == nil {
		*p = pool{
			rules: map[shelf][]*rule{}, permissions: map[shelf][]*permission{}, drawers: map[drawer][]int{},
			seenRules: map[rule]bool{}, seenPermissions: map[string]bool{},
		}
	}
	for i, r := range g.rules {
		if s, isShelved := shelve(r.home, r.denies); isShelved && !p.seenRules[r] {
			p.seenRules[r] = true
			p.rules[s] = append(p.rules[s], &g.rules[i])
		}
	}
	for i, granted := range g.permissions {
		if s, isShelved := shelve(granted.home, granted.denies); isShelved {
			p.addPermission(&g.permissions[i], s)
		}
	}
}

func (p *pool) addPermission(granted *permission, s shelf) {
	id := granted.identity()
	if p.seenPermissions[id] {
		return
	}
	p.seenPermissions[id] = true
	p.file(drawer{shelf: s, isOfWho: true}, granted.who)
	p.file(drawer{shelf: s}, granted.on)
	p.permissions[s] = append(p.permissions[s], granted)
}

// file notes the permission that is about to be added.
func (p *pool) file(d drawer, s set) {
	for _, t := range s.terms {
		if !s.except {
			d.anchor = anchorOf(t.key)
		}
		p.drawers[d] = append(p.drawers[d], len(p.permissions[d.shelf]))
	}
}

const separators = "/:"

// anchorOf returns a plain key whole. Of a pattern it returns the segments with which all of its matches start.
func anchorOf(key string) string {
	start, _, isPattern := strings.Cut(key, "*")
	if !isPattern {
		return key
	}
	return start[:strings.LastIndexAny(start, separators)+1]
}

// anchorsOver returns those of all the keys that could cover a term of the set.
func anchorsOver(s set) []string {
	anchors := []string{""}
	for _, t := range s.terms {
		anchors = append(anchors, t.key)
		for i, letter := range t.key {
			if strings.ContainsRune(separators, letter) {
				anchors = append(anchors, t.key[:i+1])
			}
		}
	}
	slices.Sort(anchors)
	return slices.Compact(anchors)
}

// open returns what is in the drawers that could cover a term of the set, and how much that is.
func (p *pool) open(d drawer, s set) (contents [][]int, count int) {
	for _, d.anchor = range anchorsOver(s) {
		contents = append(contents, p.drawers[d])
		count += len(p.drawers[d])
	}
	return contents, count
}

// permissionsOver returns at least those of a shelf that cover a part of granted, in the order in which they came.
func (p *pool) permissionsOver(granted permission, s shelf) []*permission {
	contents, whoCount := p.open(drawer{shelf: s, isOfWho: true}, granted.who)
	onContents, onCount := p.open(drawer{shelf: s}, granted.on)
	if onCount < whoCount {
		contents = onContents
	}
	positions := slices.Concat(contents...)
	slices.Sort(positions)
	var found []*permission
	for _, position := range slices.Compact(positions) {
		found = append(found, p.permissions[s][position])
	}
	return found
}
