package command

import (
	"slices"
	"strings"
	"sync"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/scope"
)

// dependents knows which roots read the run's own, and how far the run may follow them.
type dependents struct {
	// others read a chosen root, at any depth, and may join the run.
	others []roots.Root
	// whyNoOthers says why no root may join, and whyNoPreviews why not even a chosen one gets a preview.
	whyNoOthers, whyNoPreviews string

	chosen     []roots.Root
	everything func() []roots.Root
}

func newDependents(s *setup, selection scope.Selection) dependents {
	o := s.options
	request := newRequest(s)
	d := dependents{
		chosen:     selection.Chosen,
		everything: sync.OnceValue(func() []roots.Root { return scope.Everything(newRepository(s), request, selection) }),
	}
	switch input := singleRootInput(o); {
	case o.Destroy || len(o.Targets)+len(o.Replace) > 0:
		d.whyNoPreviews = "this run has `destroy`, `target` or `replace`"
		d.whyNoOthers = d.whyNoPreviews
	case input != "":
		d.whyNoOthers = "with " + prose.Code(input) + " a run has one root"
	case !request.FollowsReaders():
		d.whyNoOthers = "this job names its roots, where one with `roots: changed` would follow the change"
	default:
		d.others = roots.Readers(selection.Linked, roots.Names(selection.Chosen))
	}
	return d
}

// all returns the roots that the run may work on, in order.
func (d dependents) all() []roots.Root {
	all := slices.Concat(d.chosen, d.others)
	roots.Sort(all)
	return all
}

func (d dependents) isOther(root roots.Root) bool {
	return slices.ContainsFunc(d.others, func(other roots.Root) bool { return other.Name == root.Name })
}

// warnOfOutsiders tells each root whose outputs change of the readers that cannot join the run, or cannot come after it.
func (d dependents) warnOfOutsiders(runs []*rootRun, verb string) {
	if !slices.ContainsFunc(runs, func(r *rootRun) bool { return len(r.changedOutputs) > 0 }) {
		return
	}
	for _, reader := range d.everything() {
		if d.whyNoOthers != "" && !slices.Contains(roots.Names(d.chosen), reader.Name) {
			warnOfReader(reader, runs, verb, d.whyNoOthers)
		}
		reader.Reads = reader.CircularReads
		warnOfReader(reader, runs, verb, "the roots depend on each other in a circle, in which it comes first")
	}
}

// maxReadersNamed is how many of its readers one root's report warns of.
const maxReadersNamed = 20

// warnOfReader says, with each root whose changing outputs a reader uses, what was not done with that reader.
func warnOfReader(reader roots.Root, runs []*rootRun, verb, why string) {
	for _, source := range runs {
		used := changedOutputsRead(reader, source)
		if len(used) == 0 {
			continue
		}
		source.readersLeftOut++
		switch {
		case source.readersLeftOut <= maxReadersNamed:
			source.warn(prose.Code(reader.Name) + " reads " + prose.Codes(used, 10) + ", which this plan changes. It was not " + verb +
				" with that, because " + strings.TrimSuffix(why, ".") + ".")
		case source.readersLeftOut == maxReadersNamed+1:
			source.warn("More roots read this one's changing outputs, and were not " + verb + " with them.")
		}
	}
}

// changedOutputsRead names the source's changing outputs that the reader uses.
func changedOutputsRead(reader roots.Root, source *rootRun) []string {
	var used []string
	for _, read := range reader.Reads {
		if read.From == source.root.Name {
			used = append(used, read.Uses(source.changedOutputs)...)
		}
	}
	slices.Sort(used)
	return slices.Compact(used)
}
