package roots

import (
	"cmp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Read says that a root takes outputs from the state of another.
type Read struct {
	Site
	Unit    string   // in place of Site: the directory that a Terragrunt dependency names
	From    string   // the other root's name
	Outputs []string // those that it uses, unless UsesAll
	UsesAll bool
	// Obstacle says why the root cannot be planned against the other's planned outputs, or is "".
	Obstacle string
}

// Uses returns those of the outputs that it may use.
func (r Read) Uses(outputs []string) []string {
	return slices.DeleteFunc(slices.Clone(outputs), func(name string) bool { return !r.UsesAll && !slices.Contains(r.Outputs, name) })
}

// Linker tells which roots read the outputs of which.
type Linker struct{ tree *Tree }

// Linker returns that of the tree.
func (t *Tree) Linker() Linker { return Linker{tree: t} }

// Link finds which of the roots read which, and puts each after those. A read that would close a circle is set apart.
func (l Linker) Link(all []Root, vars []Var) []Root {
	states := make([][]remoteState, len(all))
	eachAtOnce(len(all), func(i int) { states[i] = l.remoteStates(all[i], vars) })
	if l.tree.units == nil && !slices.ContainsFunc(states, func(read []remoteState) bool { return len(read) > 0 }) {
		return all
	}
	index := l.indexStores(all, vars)
	linked := slices.Clone(all)
	namesByDir := map[string][]string{}
	for _, root := range all {
		namesByDir[root.Path] = append(namesByDir[root.Path], root.Name)
	}
	eachAtOnce(len(all), func(i int) {
		linked[i].Reads = slices.Concat(l.readsOf(all[i], states[i], index), l.unitReads(all[i], namesByDir))
	})
	orderByReads(linked)
	return linked
}

func eachAtOnce(count int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error {
			work(i)
			return nil
		})
	}
	_ = group.Wait() // they return none
}

// owner is a root with where its own state is.
type owner struct {
	name  string
	store store
}

// storeIndex has the owners by their stores' names.
type storeIndex map[string][]owner

func (l Linker) indexStores(all []Root, vars []Var) storeIndex {
	owners := make([]owner, len(all))
	eachAtOnce(len(all), func(i int) {
		backend := l.tree.Evaluator().Backend(all[i], vars)
		owners[i] = owner{name: all[i].Name, store: storeOf(cmp.Or(backend.Type, "local"), backend.Settings, all[i].Workspace, all[i].Path)}
	})
	index := storeIndex{}
	for _, o := range owners {
		if o.store.name != "" {
			index[o.store.name] = append(index[o.store.name], o)
		}
	}
	return index
}

// ownersOf names the roots whose state a store is most likely to be.
func (index storeIndex) ownersOf(s store) []string {
	var names []string
	best := 0
	for _, o := range index[s.name] {
		switch agreement := s.agreement(o.store); {
		case agreement > best:
			names = []string{o.name}
			best = agreement
		case agreement == best:
			names = append(names, o.name)
		}
	}
	return names
}

func (l Linker) readsOf(root Root, states []remoteState, index storeIndex) []Read {
	var reads []Read
	for _, state := range states {
		read := Read{Site: state.Site}
		read.Outputs, read.UsesAll = l.usedOutputs(state.Site)
		owners := index.ownersOf(state.store)
		readsOthersToo := func(other remoteState) bool {
			return other.Dir == state.Dir && other.Name == state.Name && other.Key == state.Key && !slices.Equal(index.ownersOf(other.store), owners)
		}
		switch {
		case state.store.name == "":
			owners = root.DependsOn
			read.Obstacle = "the code alone does not say which state its `terraform_remote_state` reads"
		case l.tree.Module(root.Path).Unit != nil:
			read.Obstacle = "a unit is previewed only through `dependency`, and this one has `terraform_remote_state`"
		case len(owners) > 1:
			read.Obstacle = "several roots have a backend that matches its `terraform_remote_state`"
		case slices.ContainsFunc(states, readsOthersToo):
			read.Obstacle = "the module with its `terraform_remote_state` is called for other states too"
		}
		for _, name := range owners {
			read.From = name
			if name != root.Name {
				reads = append(reads, read)
			}
		}
	}
	return reads
}
