package gate

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/sarif"
)

// Scanners is the check of the sarif input. It ties each result to the resources that a plan changes.
type Scanners struct {
	Tree   *roots.Tree
	DenyAt result.Level // "" denies nothing
	// ByDir has the results by the directory of their file. Their URI is that file, from the run's directory.
	ByDir map[string][]sarif.Result
}

// Stage implements Check.
func (Scanners) Stage() Stage { return AfterPlan }

// Run implements Check.
func (s Scanners) Run(_ context.Context, subject Subject) (Findings, error) {
	changed := s.changedBlocks(subject)
	var violations []result.Violation
	dirs := s.Tree.Closure(subject.Dir)
	if subject.IsAlone { // so that none goes uncounted
		dirs = slices.Sorted(maps.Keys(s.ByDir))
	}
	for _, dir := range dirs {
		for _, found := range s.ByDir[dir] {
			violations = append(violations, s.violations(found, changed[found.URI], subject)...)
		}
	}
	slices.SortStableFunc(violations, func(a, b result.Violation) int { return b.Level.Rank() - a.Level.Rank() })
	return Findings{Violations: violations}, nil
}

// changedBlock is a block that leads to a resource which the plan changes.
type changedBlock struct {
	roots.Block
	address string // of that resource, or of all its instances
}

// changedBlocks returns them by file. A finding on what is only deleted or moved is no reason to stop the change.
func (s Scanners) changedBlocks(subject Subject) map[string][]changedBlock {
	instances := map[string][]string{}
	for i := range subject.Changes {
		c := &subject.Changes[i]
		if c.Action != result.NoOp && c.Action != result.Delete && c.Action != result.Forget {
			group := cmp.Or(c.Group, c.Address)
			instances[group] = append(instances[group], c.Address)
		}
	}
	byFile := map[string][]changedBlock{}
	for _, group := range slices.Sorted(maps.Keys(instances)) {
		address := group
		if len(instances[group]) == 1 {
			address = instances[group][0]
		}
		for _, block := range s.Tree.Blocks(subject.Dir, address) {
			byFile[block.File] = append(byFile[block.File], changedBlock{block, address})
		}
	}
	return byFile
}

// violations has one for each resource whose own block holds the result, one for a module's call, or else one that is aside.
func (s Scanners) violations(found sarif.Result, inFile []changedBlock, subject Subject) []result.Violation {
	v := result.Violation{
		Tool:    found.Tool,
		Rule:    found.Rule,
		Level:   found.Level,
		Message: found.Message,
		Source:  subject.Source(found.URI, found.Line, found.EndLine),
	}
	var violations []result.Violation
	for _, block := range inFile {
		if !block.Holds(found.URI, found.Line) {
			continue
		}
		v.Address = block.address
		v.Deny = s.DenyAt != "" && found.Level.Rank() >= s.DenyAt.Rank()
		if block.IsCall {
			v.Address = callOf(s.Tree, subject.Dir, block)
			return []result.Violation{v}
		}
		violations = append(violations, v)
	}
	if len(violations) == 0 {
		v.Aside = true
		return []result.Violation{v}
	}
	return violations
}

// callOf returns the address of the module that a block calls.
func callOf(tree *roots.Tree, dir string, call changedBlock) string {
	depth := slices.Index(tree.Blocks(dir, call.address), call.Block) + 1
	return address.Module(call.address, depth)
}
