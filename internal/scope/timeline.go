package scope

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/roots"
)

// timeline gathers the departures since several commits, which it is given newest first.
type timeline struct {
	Departures
	stays map[string]stay // by root name, the oldest so far
}

// stay is a run of commits that have a root at one state.
type stay struct {
	left  *Departure // nil if that is the state which the root has now
	since string     // the newest of those commits
}

// add takes in what has left since a commit that is older than those before.
func (t *timeline) add(more Departures, commit string) {
	present := map[string]bool{}
	for _, removal := range more.Removed {
		present[removal.From.Root.Name] = true
		t.addRemoval(t.dated(removal, commit))
	}
	for _, move := range more.Moves {
		present[move.From.Root.Name] = true
		move.Departure = t.dated(move.Departure, commit)
		if !slices.ContainsFunc(t.MovesOf(move.To), func(known Move) bool { return move.isSame(known.Departure) }) {
			t.Moves = append(t.Moves, move)
		}
	}
	for _, rename := range more.Renames {
		t.addRename(rename, commit)
	}
	for name, newer := range t.stays {
		if !present[name] && newer.left != nil { // the root has been at today's state before
			t.stays[name] = stay{since: commit}
		}
	}
}

// dated gives a departure its commits, and notes the stay that it ends.
func (t *timeline) dated(left Departure, commit string) Departure {
	newer := t.stays[left.From.Root.Name]
	left.Since = commit
	left.NextSince = newer.since
	if t.stays == nil {
		t.stays = map[string]stay{}
	}
	if newer.left == nil || !left.isSame(*newer.left) {
		t.stays[left.From.Root.Name] = stay{left: &left, since: commit}
	}
	return left
}

// addRename dates each of a root's earlier names, since each may stand for a state of its own.
func (t *timeline) addRename(rename Move, commit string) {
	rename.Since = commit
	for _, newer := range t.RenamesOf(rename.To) {
		if isNamedAlike(newer.From.Root, rename.From.Root) {
			return
		}
		rename.NextSince = newer.Since
	}
	t.Renames = append(t.Renames, rename)
}

// addRemoval keeps as newcomers only the roots that never stood beside the removed one: any other has a state of its own.
func (t *timeline) addRemoval(removal Departure) {
	at := slices.IndexFunc(t.Removed, removal.isSame)
	if at < 0 {
		t.Removed = append(t.Removed, removal)
		return
	}
	stoodBeside := func(root roots.Root) bool { return !slices.ContainsFunc(removal.Newcomers, root.SameEnvironment) }
	t.Removed[at].Newcomers = slices.DeleteFunc(t.Removed[at].Newcomers, stoodBeside)
}
