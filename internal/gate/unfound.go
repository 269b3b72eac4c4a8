package gate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/sarif"
)

// whyCannotJudge takes the changed resources whose block was not found. A result in a block of the same name, in any
// directory, might be theirs, and it is an error if that would deny.
func (s Scanners) whyCannotJudge(rootDir string, unfound []changedResource) error {
	for _, dir := range slices.Sorted(maps.Keys(s.ByDir)) {
		for _, resource := range unfound {
			found, isSuspect := s.denialIn(dir, s.namesakes(dir, resource))
			if isSuspect {
				return fmt.Errorf("`sarif-deny` cannot tell whether %s in %s is about %s",
					prose.Code(found.Rule), prose.Code(found.URI), describeUnfound(rootDir, []changedResource{resource}))
			}
		}
	}
	return nil
}

// namesakes returns the blocks in dir that are named like those missing from a resource's trail, and their data sources.
func (s Scanners) namesakes(dir string, resource changedResource) []roots.Block {
	var blocks []roots.Block
	for _, name := range resource.Missing {
		blocks = append(blocks, s.withDataSources(s.Tree.Blocks().Named(dir, name))...)
	}
	return blocks
}

// denialIn returns the first result of a directory that is in one of the blocks, and of a level that denies.
func (s Scanners) denialIn(dir string, blocks []roots.Block) (sarif.Result, bool) {
	for _, block := range blocks {
		for _, found := range s.ByDir[dir] {
			if s.Denies(found.Level) && block.Holds(found.URI, found.Line) {
				return found, true
			}
		}
	}
	return sarif.Result{}, false
}

func describeUnfound(rootDir string, unfound []changedResource) string {
	const maxNamed = 5
	var addresses []string
	for _, resource := range unfound {
		addresses = append(addresses, resource.address)
	}
	remedy := "Set `working-directory` to the directory of the root's `.tf` files"
	if slices.ContainsFunc(unfound, func(r changedResource) bool { return len(r.Steps) > 0 }) {
		remedy += ", and with `plan-json` write each module's `source` as a literal"
	}
	return prose.Codes(addresses, maxNamed) + ", whose code was not found from " + prose.Code(rootDir) + ". " + remedy
}
