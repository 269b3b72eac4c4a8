package diff

import (
	"cmp"
	"slices"

	"github.com/tfwarden/tfwarden/internal/value"
)

// identityKeys name the members that say which element of a list an object is.
var identityKeys = []string{"name", "Name", "Sid", "key", "id"}

const (
	// commonMember is how many elements may share a member before it says
	// nothing about which is which. Skipping those keeps pairing near linear.
	commonMember = 32
	minSimilar   = 0.5
	// minRenamed is the similarity that two elements with different names need.
	minRenamed = 0.8
)

// matching pairs the elements of two lists. JSON does not tell a list from a
// set, so positions are only a hint.
type matching struct {
	before, after []value.Value
	source        []int  // for each element of after, its partner in before, or -1
	taken         []bool // for each element of before
}

func (c comparer) elements(a, b *value.Value) (children []*Node, reordered bool) {
	m := matching{a.Items, b.Items, slices.Repeat([]int{-1}, len(b.Items)), make([]bool, len(a.Items))}
	if len(a.Items) == 1 && len(b.Items) == 1 && !a.Items[0].IsScalar() {
		m.pair(0, 0) // a single block
	} else {
		m.cancelEqual(c)
		m.pairSimilar()
	}

	removedUpTo, last := 0, -1
	removeBefore := func(end int) {
		for ; removedUpTo < len(m.before) && (removedUpTo < end || !m.taken[removedUpTo]); removedUpTo++ {
			if !m.taken[removedUpTo] {
				children = append(children, &Node{Step: value.Index(removedUpTo), Before: &m.before[removedUpTo]})
			}
		}
	}
	removeBefore(0)
	for j, i := range m.source {
		if i < 0 {
			children = append(children, &Node{Step: value.Index(j), After: &m.after[j]})
			continue
		}
		reordered, last = reordered || i < last, i
		if child := c.node(value.Index(j), &m.before[i], &m.after[j]); child != nil {
			children = append(children, child)
		}
		removeBefore(i + 1)
	}
	removeBefore(len(m.before))
	return children, reordered
}

func (m *matching) pair(i, j int) { m.source[j], m.taken[i] = i, true }

func (m *matching) cancelEqual(c comparer) {
	start, i, j := 0, len(m.before), len(m.after)
	for ; start < min(i, j) && c.same(&m.before[start], &m.after[start]); start++ {
		m.pair(start, start)
	}
	for ; start < min(i, j) && c.same(&m.before[i-1], &m.after[j-1]); i, j = i-1, j-1 {
		m.pair(i-1, j-1)
	}
	waiting := map[uint64][]int{}
	for k := start; k < i; k++ {
		h := m.before[k].Hash()
		waiting[h] = append(waiting[h], k)
	}
	for k := start; k < j; k++ {
		h := m.after[k].Hash()
		if queue := waiting[h]; len(queue) > 0 && c.same(&m.before[queue[0]], &m.after[k]) {
			m.pair(queue[0], k)
			waiting[h] = queue[1:]
		}
	}
}

// pairSimilar pairs the remaining objects, the most similar first.
func (m *matching) pairSimilar() {
	holders := map[uint64][]int{}
	members := make([][]uint64, len(m.before))
	for i := range m.before {
		if !m.taken[i] {
			members[i] = memberHashes(&m.before[i])
			for _, h := range members[i] {
				holders[h] = append(holders[h], i)
			}
		}
	}
	type candidate struct {
		i, j  int
		score float64
	}
	var candidates []candidate
	for j := range m.after {
		if m.source[j] >= 0 {
			continue
		}
		own := memberHashes(&m.after[j])
		var others []int
		for _, h := range own {
			if len(holders[h]) <= commonMember {
				others = append(others, holders[h]...)
			}
		}
		slices.Sort(others)
		for _, i := range slices.Compact(others) {
			if score := similarity(&m.before[i], &m.after[j], members[i], own); score >= minSimilar {
				candidates = append(candidates, candidate{i, j, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range candidates {
		if !m.taken[c.i] && m.source[c.j] < 0 {
			m.pair(c.i, c.j)
		}
	}
}

// memberHashes returns the sorted hashes of an object's members, or of those
// of the JSON document that a string holds.
func memberHashes(v *value.Value) []uint64 {
	if doc := v.Document(); doc != nil {
		v = doc
	}
	var hashes []uint64
	for i := 0; v.Kind == value.Object && i < len(v.Items); i++ {
		if h := v.Items[i].MemberHash(); h != 0 {
			hashes = append(hashes, h)
		}
	}
	slices.Sort(hashes)
	return hashes
}

// similarity is the share of members that two objects have in common, and
// more than 1 if they have the same name.
func similarity(a, b *value.Value, x, y []uint64) float64 {
	shared := 0
	for _, h := range x {
		if _, ok := slices.BinarySearch(y, h); ok {
			shared++
		}
	}
	score := float64(shared) / float64(max(len(x), len(y)))
	for _, key := range identityKeys {
		if p, q := a.Get(key).Str(), b.Get(key).Str(); p != "" && q != "" {
			if p == q {
				return 1 + score
			}
			if score < minRenamed {
				return 0
			}
			break
		}
	}
	return score
}
