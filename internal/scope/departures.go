package scope

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/roots"
)

// Departure is a state that a root is taken away from.
type Departure struct {
	From  State
	Since string // the newest of the compared commits that had the root there
	// NextSince is the Since of the state that the root had next, if it has left that one too.
	NextSince string
	// Newcomers are, for a root that is gone, those that came meanwhile with a state of their own.
	Newcomers []roots.Root
}

// Move is a root that the change points at another state.
type Move struct {
	Departure
	To      roots.Root
	Differs []string // the names of the settings
}

// Departures are the states that a change takes its roots away from. One root can
// have several, if it was moved more than once since the last green run.
type Departures struct {
	Removed []Departure // the root is gone, and no other has its state
	Moves   []Move
	// Renames have another name or directory, and settings that look the same. The state may follow the name all the same.
	Renames []Move
}

// MovesOf returns the states that a root is taken away from.
func (d Departures) MovesOf(root roots.Root) []Move { return leadingTo(root, d.Moves) }

// RenamesOf returns what a root was before.
func (d Departures) RenamesOf(root roots.Root) []Move { return leadingTo(root, d.Renames) }

func leadingTo(root roots.Root, moves []Move) []Move {
	return slices.DeleteFunc(slices.Clone(moves), func(move Move) bool { return !move.To.SameEnvironment(root) })
}

// isSame reports whether both leave one state. The root may have been renamed in between.
func (d Departure) isSame(other Departure) bool {
	comparable := d.From.Root.Name == other.From.Root.Name || d.From.NamesItself()
	return comparable && len(differences(d.From, other.From)) == 0
}

// findDepartures decides what became of each state in before. now holds every
// root that could have taken one over.
func findDepartures(before, now []State) Departures {
	var (
		found    Departures
		vanished []State
	)
	arrived := slices.Clone(now)
	for _, old := range before {
		i := slices.IndexFunc(arrived, func(s State) bool { return s.Root.Name == old.Root.Name })
		if i < 0 {
			vanished = append(vanished, old)
			continue
		}
		found.addMove(old, arrived[i])
		if !getsItsFirstBackend(old, arrived[i]) { // that may be a vanished root's
			arrived = slices.Delete(arrived, i, i+1)
		}
	}
	vanished, arrived = found.takeRenames(vanished, arrived)
	for _, old := range vanished {
		// A default name holds the workspace, so one root can leave and come back under another.
		leaving := inDirectory(vanished, old.Root.Path)
		coming := inDirectory(arrived, old.Root.Path)
		if len(leaving) == 1 && len(coming) == 1 {
			found.addMove(old, coming[0])
		} else {
			found.Removed = append(found.Removed, Departure{From: old, Newcomers: rootsOf(arrived)})
		}
	}
	return found
}

func getsItsFirstBackend(old, now State) bool {
	return old.Backend.Type == "" && now.Backend.Type != ""
}

func (d *Departures) addMove(old, now State) {
	move := Move{Departure: Departure{From: old}, To: now.Root, Differs: differences(old, now)}
	switch {
	case getsItsFirstBackend(old, now): // the state was a file on a runner, which nothing kept
	case len(move.Differs) > 0:
		d.Moves = append(d.Moves, move)
	case !isNamedAlike(old.Root, now.Root):
		d.Renames = append(d.Renames, move)
	}
}

func isNamedAlike(a, b roots.Root) bool { return a.Name == b.Name && a.Path == b.Path }

// takeRenames adds the pairs that look like one state under two names, and returns the rest.
func (d *Departures) takeRenames(vanished, arrived []State) (stillVanished, stillArrived []State) {
	for _, old := range vanished {
		i := slices.IndexFunc(arrived, old.looksLike)
		if i < 0 {
			stillVanished = append(stillVanished, old)
		} else {
			d.addMove(old, arrived[i])
			arrived = slices.Delete(arrived, i, i+1)
		}
	}
	// Where several new roots look like an old one, any of them may be it.
	for _, now := range arrived {
		if i := slices.IndexFunc(vanished, func(old State) bool { return old.looksLike(now) }); i >= 0 {
			d.addMove(vanished[i], now)
		}
	}
	return stillVanished, arrived
}

func (s State) looksLike(now State) bool {
	comparable := s.Root.Path == now.Root.Path || s.NamesItself()
	return comparable && len(differences(s, now)) == 0
}

func rootsOf(states []State) []roots.Root {
	var all []roots.Root
	for _, state := range states {
		all = append(all, state.Root)
	}
	return all
}

func inDirectory(states []State, dir string) []State {
	return slices.DeleteFunc(slices.Clone(states), func(s State) bool { return s.Root.Path != dir })
}
