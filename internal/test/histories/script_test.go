package histories

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"
)

// script is a history as plain data. Any of its moves can be left out, and the rest still plays.
type script struct {
	setting setting
	moves   []move
}

// setting is what stays the same throughout a history.
type setting struct {
	honest      bool // only the moves of honest_test.go, all of which must go through
	layout      layout
	roots       int
	clone       cloneKind
	planKey     bool
	idsRepeat   bool
	protectDB   bool
	copiesFiles bool // a state is migrated by copying its file, which keeps the lineage
	hasClock    bool // each plan replaces a resource that holds the time, and that a volatile rule names
	byComment   bool // a refusal is answered with its line where it has one, and not with its inputs
}

func (s setting) String() string {
	text := fmt.Sprintf("%s, %s", s.layout, s.clone)
	if s.planKey {
		text += ", plan-key"
	}
	if s.idsRepeat {
		text += ", ids repeat"
	}
	if s.copiesFiles {
		text += ", copies state files"
	}
	if s.protectDB {
		text += ", db is protected"
	}
	if s.hasClock {
		text += ", a volatile value"
	}
	if s.byComment {
		text += ", answers by comment"
	}
	return text
}

// move is one event, or a usual run of them. Each kind reads only the fields that it needs, and does nothing if it has
// nothing to act on. The zero value of each field is the plainest choice.
type move struct {
	kind   *moveKind
	pick   int // which pull request, job or commit, counted from the newest
	edits  []edit
	second edit // of a second pull request
	style  mergeStyle
	mishap mishap
	late   bool // the job that it starts waits in the queue
	unruly bool // it takes the less proper way: an admin merges a red check, a stranger approves
}

type moveKind struct {
	weight int
	play   func(*world, move)
}

// evenly draws one of the choices with equal odds. rapid's own SampledFrom favours the first, which would undo the weights.
func evenly[T any](t *rapid.T, label string, choices ...T) T {
	n := 0
	for range 12 {
		n *= 2
		if coin.Draw(t, label) {
			n++
		}
	}
	return choices[n%len(choices)]
}

var coin = rapid.Bool()

func weighted(kinds []moveKind) []*moveKind {
	var choices []*moveKind
	for i := range kinds {
		choices = append(choices, slices.Repeat([]*moveKind{&kinds[i]}, kinds[i].weight)...)
	}
	return choices
}

// Each of these adds to what the one before draws from the same seed.
var (
	plainScripts = rapid.Custom(drawScript)
	teamScripts  = rapid.Custom(drawTeamScript)
	scripts      = rapid.Custom(drawWholeScript)
)

func drawWholeScript(t *rapid.T) script {
	s := drawTeamScript(t)
	s.setting.hasClock = evenly(t, "clock", false, false, false, true)
	if !s.setting.honest {
		s = withInserts(t, s, weighted(lockInserts), evenly(t, "inserts", 0, 0, 1, 2))
	}
	s.setting.copiesFiles = coin.Draw(t, "copies files")
	return s
}

func drawTeamScript(t *rapid.T) script {
	s := drawScript(t)
	s.setting.byComment = coin.Draw(t, "by comment")
	kinds := weighted(anyInserts)
	count := evenly(t, "inserts", 0, 1, 2, 3)
	if s.setting.honest {
		kinds = weighted(honestInserts)
		count = min(count, 1)
	}
	return withInserts(t, s, kinds, count)
}

func withInserts(t *rapid.T, s script, kinds []*moveKind, count int) script {
	for range count {
		at := evenly(t, "quarter", 1, 2, 3, 4) * len(s.moves) / 4
		s.moves = slices.Insert(s.moves, at, drawMove(t, kinds, s.setting))
	}
	return s
}

func drawScript(t *rapid.T) script {
	s := script{setting: drawSetting(t)}
	kinds := weighted(anyMoves)
	count := evenly(t, "moves", 8, 10, 12)
	if s.setting.honest {
		kinds = weighted(honestMoves)
		count = evenly(t, "moves", 2, 3, 4)
	}
	for range count {
		s.moves = append(s.moves, drawMove(t, kinds, s.setting))
	}
	return s
}

func drawSetting(t *rapid.T) setting {
	s := setting{
		honest:    evenly(t, "honest", false, false, false, true),
		layout:    evenly(t, "layout", singleRoot, discoveredRoots, listedRoots),
		roots:     evenly(t, "roots", 2, 2, 3),
		clone:     evenly(t, "clone", shallowClone, fullClone, reusedClone),
		planKey:   coin.Draw(t, "plan-key"),
		idsRepeat: coin.Draw(t, "ids repeat"),
		protectDB: coin.Draw(t, "protect"),
	}
	if s.layout == singleRoot {
		s.roots = 1
	}
	return s
}

func drawMove(t *rapid.T, kinds []*moveKind, s setting) move {
	m := move{
		kind:   evenly(t, "kind", kinds...),
		pick:   evenly(t, "pick", 0, 0, 0, 1, 1, 2, 3),
		second: drawEdit(t, resourceEdits),
		style:  evenly(t, "style", mergeCommit, mergeCommit, squash, squash, mergeQueue),
		mishap: evenly(t, "mishap", earlierStepFails, laterStepFails, lastResourceFails, lastResourceFails, stateRewritten),
		late:   evenly(t, "late", false, false, false, true),
		unruly: evenly(t, "unruly", false, false, true),
	}
	for range evenly(t, "edits", 1, 1, 2) {
		m.edits = append(m.edits, drawEdit(t, editsFor(s.layout)))
	}
	return m
}

// drawEdit favours one root and few values, so that changes meet and undo each other.
func drawEdit(t *rapid.T, kinds []editKind) edit {
	return edit{
		kind:     evenly(t, "edit", kinds...),
		root:     evenly(t, "root", 0, 0, 0, 1, 2),
		resource: evenly(t, "resource", 0, 0, 1, 1, 2),
		variant:  evenly(t, "variant", 0, 0, 1),
	}
}

// shrink returns a script that still fails, and from which no single step of simpler leads to another that does.
func shrink(s script, fails func(script) bool) script {
	for {
		candidates := simpler(s)
		at := slices.IndexFunc(candidates, fails)
		if at < 0 {
			return s
		}
		s = candidates[at]
	}
}

func simpler(s script) []script {
	var found []script
	for i := range slices.Backward(s.moves) {
		found = append(found, script{setting: s.setting, moves: slices.Delete(slices.Clone(s.moves), i, i+1)})
	}
	for i, m := range s.moves {
		for _, plainer := range plainerMoves(m) {
			found = append(found, script{setting: s.setting, moves: slices.Replace(slices.Clone(s.moves), i, i+1, plainer)})
		}
	}
	for _, simplify := range settingSimplifiers {
		plainer := s.setting
		simplify(&plainer)
		if plainer != s.setting {
			found = append(found, script{setting: plainer, moves: s.moves})
		}
	}
	return found
}

var settingSimplifiers = []func(*setting){
	func(s *setting) { s.clone = shallowClone },
	func(s *setting) { s.planKey = false },
	func(s *setting) { s.idsRepeat = false },
	func(s *setting) { s.copiesFiles = false },
	func(s *setting) { s.protectDB = false },
	func(s *setting) { s.byComment = false },
	func(s *setting) { s.hasClock = false },
}

func plainerMoves(m move) []move {
	var found []move
	offer := func(applies bool, simplify func(*move)) {
		if applies {
			plainer := m
			simplify(&plainer)
			found = append(found, plainer)
		}
	}
	offer(len(m.edits) > 1, func(m *move) { m.edits = m.edits[:1] })
	offer(len(m.edits) > 1, func(m *move) { m.edits = m.edits[1:] })
	offer(m.pick > 0, func(m *move) { m.pick-- })
	offer(m.style != mergeCommit, func(m *move) { m.style = mergeCommit })
	offer(m.late, func(m *move) { m.late = false })
	offer(m.unruly, func(m *move) { m.unruly = false })
	return found
}
