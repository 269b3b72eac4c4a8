package scope

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/roots"
)

// Move is a root that the change points at another state.
type Move struct {
	From    State
	To      roots.Root
	Differs []string // the names of the settings
	Since   string   // a commit that had the root at From
}

// Departures are the states that a change takes its roots away from.
type Departures struct {
	Removed []roots.Root // the base had them, and nothing now has their state
	Moves   []Move
}

// MovesOf returns the states that a root is taken away from.
func (d Departures) MovesOf(root roots.Root) []Move {
	return slices.DeleteFunc(slices.Clone(d.Moves), func(move Move) bool { return !move.To.SameEnvironment(root) })
}

// add takes in what left since another commit.
func (d *Departures) add(more Departures, since string) {
	for _, root := range more.Removed {
		if !slices.Contains(roots.Names(d.Removed), root.Name) {
			d.Removed = append(d.Removed, root)
		}
	}
	for _, move := range more.Moves {
		move.Since = since
		isSame := func(known Move) bool {
			return known.To.SameEnvironment(move.To) && len(differences(known.From, move.From)) == 0
		}
		if !slices.ContainsFunc(d.Moves, isSame) {
			d.Moves = append(d.Moves, move)
		}
	}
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
		arrived = slices.Delete(arrived, i, i+1)
	}
	vanished, arrived = withoutRenamed(vanished, arrived)
	for _, old := range vanished {
		// A default name holds the workspace, so one root can leave and come back under another.
		leaving := inDirectory(vanished, old.Root.Path)
		coming := inDirectory(arrived, old.Root.Path)
		if len(leaving) == 1 && len(coming) == 1 {
			found.addMove(old, coming[0])
		} else {
			found.Removed = append(found.Removed, old.Root)
		}
	}
	return found
}

func (d *Departures) addMove(old, now State) {
	// Without a backend the state was a file on a runner, which nothing kept.
	getsItsFirstBackend := old.Backend.Type == "" && now.Backend.Type != ""
	if differs := differences(old, now); len(differs) > 0 && !getsItsFirstBackend {
		d.Moves = append(d.Moves, Move{From: old, To: now.Root, Differs: differs})
	}
}

// withoutRenamed drops the pairs that are one state under two names.
func withoutRenamed(vanished, arrived []State) (stillVanished, stillArrived []State) {
	for _, old := range vanished {
		i := slices.IndexFunc(arrived, func(now State) bool {
			comparable := old.Root.Path == now.Root.Path || old.NamesItself()
			return comparable && len(differences(old, now)) == 0
		})
		if i < 0 {
			stillVanished = append(stillVanished, old)
		} else {
			arrived = slices.Delete(arrived, i, i+1)
		}
	}
	return stillVanished, arrived
}

func inDirectory(states []State, dir string) []State {
	return slices.DeleteFunc(slices.Clone(states), func(s State) bool { return s.Root.Path != dir })
}
