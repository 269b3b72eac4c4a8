package roots

import (
	"slices"
)

// orderByReads adds the reads to each root's Needs and Layer, and sorts the roots.
func orderByReads(all []Root) {
	byName := map[string]*Root{}
	for i := range all {
		byName[all[i].Name] = &all[i]
	}
	direct := map[string][]string{}
	for i := range all {
		direct[all[i].Name] = slices.Clone(all[i].DependsOn)
	}
	for i := range all {
		r := &all[i]
		found := r.Reads
		r.Reads = nil
		r.CircularReads = nil
		for _, read := range found {
			switch {
			case byName[read.From] == nil:
			case leadsTo(direct, read.From, r.Name):
				r.CircularReads = append(r.CircularReads, read)
			default:
				r.Reads = append(r.Reads, read)
				direct[r.Name] = append(direct[r.Name], read.From)
			}
		}
	}
	isDone := map[string]bool{}
	var settle func(r *Root)
	settle = func(r *Root) {
		if isDone[r.Name] {
			return
		}
		isDone[r.Name] = true
		needs := slices.Clone(r.Needs)
		for _, name := range direct[r.Name] {
			if needed := byName[name]; needed != nil {
				settle(needed)
				r.Layer = max(r.Layer, needed.Layer+1)
				needs = append(append(needs, needed.Needs...), name)
			}
		}
		slices.Sort(needs)
		r.Needs = slices.Compact(needs)
	}
	for i := range all {
		settle(&all[i])
	}
	Sort(all)
}

// leadsTo reports whether one root depends on another, at any depth.
func leadsTo(direct map[string][]string, from, to string) bool {
	isSeen := map[string]bool{from: true}
	for pending := []string{from}; len(pending) > 0; pending = pending[1:] {
		for _, next := range direct[pending[0]] {
			if !isSeen[next] {
				isSeen[next] = true
				pending = append(pending, next)
			}
		}
	}
	return isSeen[to]
}

// Readers returns the roots among all, which are in order, that read one of the named ones at any depth and are not named themselves.
func Readers(all []Root, names []string) []Root {
	isReached := map[string]bool{}
	for _, name := range names {
		isReached[name] = true
	}
	var readers []Root
	for _, root := range all {
		if !isReached[root.Name] && slices.ContainsFunc(root.Reads, func(read Read) bool { return isReached[read.From] }) {
			isReached[root.Name] = true
			readers = append(readers, root)
		}
	}
	return readers
}

// WithSources returns a root, followed by those among all that it reads at any depth.
func WithSources(root Root, all []Root) []Root {
	found := []Root{root}
	for i := 0; i < len(found); i++ {
		for _, read := range found[i].Reads {
			isSource := func(other Root) bool { return other.Name == read.From }
			if at := slices.IndexFunc(all, isSource); at >= 0 && !slices.ContainsFunc(found, isSource) {
				found = append(found, all[at])
			}
		}
	}
	return found
}
