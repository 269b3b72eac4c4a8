package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// rootTable lists the roots that need a look, and names the rest in one line.
func rootTable(roots []*result.Root) []section {
	s := section{style: table, columns: []string{"", "Root", "Result", "Add", "Change", "Destroy"}, noun: "root"}
	var quiet []string
	for _, root := range roots {
		state := root.State()
		if state == result.StateNoChanges && root.Partial == "" && !root.LeavesObjectsOpen() {
			quiet = append(quiet, root.Name)
			continue
		}
		c := result.Count(root.Changes)
		e := entry{rank: rankRoots, cells: []string{
			rootIcon(root), prose.Code(root.Name), rootOutcome(root), prose.Number(c.Add), prose.Number(c.Change), prose.Number(c.Destroy),
		}}
		if root.Drift != nil {
			s.columns = s.columns[:3] // the counts are those of a plan
		}
		if state < result.StateDestroy {
			e.rank = rankWarnings
		}
		s.entries = append(s.entries, e)
	}
	for i := range s.entries {
		s.entries[i].cells = s.entries[i].cells[:len(s.columns)]
	}
	if len(quiet) == 0 {
		return []section{s}
	}
	return []section{s, textSection("✅", rankOthers, "note", []string{"Unchanged: " + prose.Codes(quiet, 50)})}
}

// maxDependencies is how many of a root's dependencies its row names.
const maxDependencies = 8

// listedRootsTable is the answer of command: roots. It leaves out a column that would say nothing.
func listedRootsTable(run *result.Run) section {
	hasPaths := slices.ContainsFunc(run.Listed, func(root result.Listed) bool { return !isNamedByPath(root) })
	hasReasons := slices.ContainsFunc(run.Listed, func(root result.Listed) bool { return root.Why != "" })
	row := func(layer, name, path, dependencies, why string) []string {
		cells := []string{layer, name}
		if hasPaths {
			cells = append(cells, path)
		}
		cells = append(cells, dependencies)
		if hasReasons {
			cells = append(cells, why)
		}
		return cells
	}
	s := section{style: table, isGrid: true, columns: row("Layer", "Root", "Path", "Depends on", "Affected by"), noun: "root"}
	for _, root := range run.Listed {
		dependencies := cmp.Or(prose.Codes(root.DependsOn, maxDependencies), "none")
		cells := row(prose.Number(root.Layer), prose.Code(root.Name), prose.Code(root.Path), dependencies, root.Why)
		s.entries = append(s.entries, entry{rank: rankOthers, cells: cells})
	}
	return s
}

func isNamedByPath(root result.Listed) bool {
	return root.Name == root.Path || strings.HasPrefix(root.Name, root.Path+":")
}
