package gate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// changedBlock is a block that leads to a resource which the plan changes, or that gives it values.
type changedBlock struct {
	addresses []string // of that resource, of all its instances, or of the module that the block calls
}

// changedFile has a file's changed blocks under each of their lines. In JSON, several may share one.
type changedFile map[int][]*changedBlock

func (f changedFile) add(block roots.Block) *changedBlock {
	changed := &changedBlock{}
	for line := block.Line; line <= block.EndLine; line++ {
		f[line] = append(f[line], changed)
	}
	return changed
}

// at returns the addresses of the blocks that hold a line.
func (f changedFile) at(line int) []string {
	var addresses []string
	for _, block := range f[line] {
		addresses = append(addresses, block.addresses...)
	}
	return addresses
}

// exempt are the actions for which a finding is no reason to stop the plan. A move or an import alone is a no-op.
var exempt = []result.Action{result.NoOp, result.Read, result.Delete, result.Forget}

// changedResource is a resource that the plan changes, with all of its instances that it changes.
type changedResource struct {
	roots.Trail
	address string
}

func (s Scanners) changedResources(subject Subject) []changedResource {
	instances := map[string][]string{}
	for i := range subject.Changes {
		c := &subject.Changes[i]
		if !slices.Contains(exempt, c.Action) {
			group := cmp.Or(c.Group, c.Address)
			instances[group] = append(instances[group], c.Address)
		}
	}
	var resources []changedResource
	for _, group := range slices.Sorted(maps.Keys(instances)) {
		name := group
		if len(instances[group]) == 1 {
			name = instances[group][0]
		}
		resources = append(resources, changedResource{s.Tree.Blocks().Trail(subject.Dir, name, subject.Installed), name})
	}
	return resources
}

// changedFiles returns them by path.
func (s Scanners) changedFiles(resources []changedResource) map[string]changedFile {
	files := map[string]changedFile{}
	blocks := map[roots.Block]*changedBlock{}
	for _, use := range s.uses(resources) {
		if files[use.File] == nil {
			files[use.File] = changedFile{}
		}
		if blocks[use.Block] == nil {
			blocks[use.Block] = files[use.File].add(use.Block)
		}
		blocks[use.Block].addresses = append(blocks[use.Block].addresses, use.address)
	}
	return files
}

// use is a block with one of the addresses under which it is changed.
type use struct {
	roots.Block
	address string
}

// uses returns each once.
func (s Scanners) uses(resources []changedResource) []use {
	var uses []use
	seen := map[use]bool{}
	for _, resource := range resources {
		for depth, definitions := range resource.Steps {
			name := resource.address
			if definitions[0].IsCall {
				name = address.Module(name, depth+1)
			}
			for _, block := range s.withDataSources(definitions) {
				used := use{block, name}
				used.File = s.Resolve(block.File)
				if !seen[used] {
					seen[used] = true
					uses = append(uses, used)
				}
			}
		}
	}
	return uses
}

// withDataSources adds the data blocks that a block takes values from, as a policy does from its document.
func (s Scanners) withDataSources(definitions []roots.Block) []roots.Block {
	if len(definitions) == 0 {
		return nil
	}
	return slices.Concat(definitions, s.Tree.Blocks().DataSources(definitions[0]))
}
