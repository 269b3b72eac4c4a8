package scope

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/roots"
)

// linked adds to a selection which roots read which, and orders it by that.
func linked(repo Repository, request Request, selection Selection) Selection {
	selection.Linked = repo.Tree.Linker().Link(together(selection.Chosen, selection.Known, request), request.Vars)
	isChosen := map[string]bool{}
	for _, root := range selection.Chosen {
		isChosen[root.Name] = true
	}
	selection.Chosen = slices.DeleteFunc(slices.Clone(selection.Linked), func(root roots.Root) bool { return !isChosen[root.Name] })
	return selection
}

// together returns the chosen roots and the other known ones, all with the step's settings and under the names that those give.
func together(chosen, known []roots.Root, request Request) []roots.Root {
	settings := request.Settings
	settings.Name = "" // it is the chosen root's alone
	chosenIn := map[string][]roots.Root{}
	isTaken := map[string]bool{}
	for _, root := range chosen {
		isTaken[root.Name] = true
		chosenIn[root.Path] = append(chosenIn[root.Path], root)
	}
	all := slices.Clone(chosen)
	renamed := map[string]string{}
	for _, entry := range known {
		root := entry.With(settings)
		if at := slices.IndexFunc(chosenIn[root.Path], root.SameEnvironment); at >= 0 {
			root = chosenIn[root.Path][at]
		} else if !isTaken[root.Name] {
			all = append(all, root)
		}
		renamed[entry.Name] = root.Name
	}
	for i := range all {
		all[i].DependsOn = renameAll(all[i].DependsOn, renamed)
		all[i].Needs = renameAll(all[i].Needs, renamed)
	}
	roots.Sort(all)
	return all
}

func renameAll(names []string, renamed map[string]string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		if renamed[name] != "" {
			names[i] = renamed[name]
		}
	}
	return names
}

// Everything returns all the repository's roots, linked, for a run that named its directories and so has not looked for others.
func Everything(repo Repository, request Request, selection Selection) []roots.Root {
	if len(request.Roots) > 0 {
		return selection.Linked
	}
	request.Roots = []string{All}
	known, _ := Known(repo, request) // what cannot be found reads nothing
	return repo.Tree.Linker().Link(together(selection.Chosen, known, request), request.Vars)
}

// FollowsReaders reports whether the run may take in a root because it reads one that the change affects.
func (r Request) FollowsReaders() bool { return r.isOnly(Changed) }
